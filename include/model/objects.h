/*
 * A heap dump: objects and their references, in columns. Object 0 is the root. A recording may have
 * one; its type and name ids are the trace's.
 */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "model/ids.h"
#include "model/string_table.h"

typedef uint32_t object_id;
typedef uint32_t reference_id;

#define ROOT_OBJECT ((object_id)0)

/* A set of these describes an object. */
enum object_flag {
    OBJECT_PSEUDO = 1, /* stands for a kind of root: always on paths, never spreads interest */
    OBJECT_FINALIZABLE = 2,
    OBJECT_PASSING = 4, /* such as the stack's roots: paths avoid it where there is another */
};

/* What makes two objects on paths one node. */
enum lumping {
    LUMP_BY_TYPE,
    LUMP_BY_SIGNATURE, /* the type, its holder's type and the first types that it refers to */
};

/* A reference's name: a string, or an element's number with this bit set. NO_STRING for none. */
#define ELEMENT_NAME (UINT32_C(1) << 31)

struct object_graph {
    enum lumping lumping;
    bool has_ids;     /* in the place of addresses */
    bool is_all_live; /* taken after a collection, so what no root reaches is worth a warning */

    /* By object. */
    ARRAY(function_id) type; /* functions with the role FUNCTION_TYPE */
    ARRAY(int64_t) size;
    ARRAY(uint64_t) address; /* or the format's stable id; 0 for a pseudo-object */
    ARRAY(uint8_t) flags;
    ARRAY(string_id) title;      /* optional: a string's text, cut short, or a closure's name */
    ARRAY(instant) allocated_at; /* optional; -1 when unknown */
    ARRAY(reference_id) first_reference; /* one more than there are objects */

    /* By reference, only those that keep their target alive, in the file's order. */
    ARRAY(object_id) target;
    ARRAY(uint32_t) name; /* optional */

    /* By object: its frame on paths, NO_ID for the root. Readers leave this to the builder. */
    ARRAY(location_id) lump;
};

/* The name of the metric that weighs each object's path from the root by the object's size. */
#define METRIC_HELD "held"

/* Frees the columns and the graph itself, which may be NULL. */
void object_graph_free(struct object_graph *graph);

/*
 * By object, the one that reaches it first in a breadth-first search, which enters passing objects
 * only when nothing else is left. NO_ID for the root and the unreached. The caller frees it.
 */
object_id *object_graph_holders(const struct object_graph *graph);

/* The same search, with its order. */
struct holder_tree {
    object_id *holders;
    id_list order; /* the objects reached: the root first, and each after its holder */
};

/* When cancelled, a tree of the objects reached so far. */
struct holder_tree holder_tree_of(const struct object_graph *graph,
                                  const struct progress *progress);
void holder_tree_free(struct holder_tree *tree);
