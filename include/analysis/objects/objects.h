/*
 * What keeps memory alive. An object retains itself and all that can be reached only through it.
 * Objects that the root does not reach are left out everywhere. One whose path the rules suppress
 * has no size, and the lists of types and their instances have only the interesting ones.
 */
#pragma once

#include "analysis/engine/result.h"
#include "model/site_table.h"

#define UNREACHED INT64_C(-1)

struct type_amounts {
    int64_t count;
    int64_t self;
    int64_t retained; /* an instance that another one retains is not counted again */
};

/* One recording's objects. */
struct dump {
    const struct recording *recording;
    const struct object_graph *graph;
    const struct dominators *dominators;
    bool *is_listed;            /* by object */
    int64_t *retained;          /* by object, or UNREACHED */
    struct type_amounts *types; /* by label */
};

/* What is retained in the dumps of a trace. A query changes the sums, but never the dominators. */
struct retention {
    ARRAY(struct dump) dumps;
    size_t label_count;
};

/* NULL when cancelled. Only a source's first takes long, and the functions below need that done. */
const struct retention *retention_of(const struct result *result, const struct progress *progress);

/* Whether the first has been done. */
bool retention_is_quick(const struct result *result);

struct type_row {
    label_id label;
    struct type_amounts amounts; /* in a diff, changes */
    int64_t before;              /* what the type retained in the base */
};

typedef ARRAY(struct type_row) type_rows;

enum type_order {
    TYPES_BY_RETAINED,
    TYPES_BY_SELF,
    TYPES_BY_COUNT,
    TYPES_BY_NAME,
};

/* The types that have listed objects; in a diff, those that changed. The caller frees them. */
type_rows types_list(const struct result *result, enum type_order order);

/* Where in the query's subtree the type costs most; NO_ID if it is not there. */
node_id type_heaviest_node(const struct result *result, label_id type,
                           const struct progress *progress);

/*
 * The field or variable through which more than half of a top-down row of the retention tree is
 * held, or in a diff more than half of its change; otherwise "". It needs no retention.
 */
const char *node_field(const struct result *result, node_id node);

/* An object as a list shows it. */
struct instance {
    int64_t retained;
    uint32_t dump; /* in the retention */
    object_id object;
    uint32_t field;   /* the name of the reference that put it on the list, or NO_STRING */
    uint32_t repeats; /* on a path, how many like steps came straight before this one */
};

typedef ARRAY(struct instance) instance_list;

label_id instance_type(const struct result *result, struct instance instance);

/* "@7" or "0x1f40", and "2:@7" in the second of several dumps; "" for a pseudo-object. */
struct amount_text instance_format(const struct result *result, struct instance instance);

/* Reads that back. */
bool instance_find(const struct result *result, const char *name, struct instance *instance,
                   struct error *error);

/* "next", "[3]" or "". The caller frees it. */
char *field_format(const struct trace *trace, uint32_t field);

/* Each of these appends to a list; all but the path put first what retains most. */

/* The `limit` largest outside a base. Returns how many there are in all. */
size_t instances_of_type(const struct result *result, label_id type, size_t limit,
                         instance_list *list);

/* The shortest path, from below the root to the instance. A run of like steps is its last one. */
void instance_path(const struct result *result, struct instance instance, instance_list *list);

/* One item for each reference to the instance, and for each one from it. */
void instance_holders(const struct result *result, struct instance instance, instance_list *list);
void instance_held(const struct result *result, struct instance instance, instance_list *list);
