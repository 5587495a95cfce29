/* The part of a query that decides the tree's shape. */
#pragma once

#include "base/error.h"
#include "query/interest.h"

/* What a node of a tree stands for. */
enum label_kind {
    LABELS_FUNCTION,
    LABELS_LINE, /* one line of a function; its signature is the file */
    LABELS_FILE,
    LABELS_CLASS,
    LABELS_MODULE,
    LABELS_TYPE, /* of an allocated object */
    LABELS_TAG,  /* the value of a pprof label */
};

enum transform_kind {
    TRANSFORM_FOCUS,           /* re-roots at the outermost match; drops stacks that have none */
    TRANSFORM_MERGE,           /* removes matches, charging their callers */
    TRANSFORM_COLLAPSE,        /* folds a match's callees into it */
    TRANSFORM_COLLAPSE_MODULE, /* turns each run of a matching module's frames into one node */
    TRANSFORM_SQUEEZE,         /* removes repeated blocks of frames */
    TRANSFORM_GROUP,           /* changes what a node is */
    TRANSFORM_TAIL,            /* turns only the innermost run of a class or module into one node */
};

/* One step from stacks to stacks. All but a focus conserve the total. */
struct transform {
    enum transform_kind kind;
    char *pattern;            /* a regular expression; NULL for the kinds that take none */
    enum label_kind grouping; /* for TRANSFORM_GROUP and TRANSFORM_TAIL */
};

typedef ARRAY(struct transform) transform_list;

enum runtime_folding {
    FOLDING_UNSET, /* off, unless the explorer has it follow the metric */
    FOLDING_ON,
    FOLDING_OFF,
};

/*
 * Stacks are cut and allocators and the runtime are folded first, and then the transforms apply in
 * order. The interest filter acts together with the tail transform or, without one, before all
 * transforms. A zeroed shaping changes nothing.
 */
struct shaping {
    bool has_full_stacks;
    enum runtime_folding folding;
    bool folding_follows_metric; /* the engine then sets `folding`: on for memory alone */
    string_list allocators;      /* expressions; these fold even if the runtime does not */
    struct interest interest;
    transform_list transforms; /* at most one group and one tail */
    char *top_tag;             /* a key; last of all, its values become the tree's top level */
};

transform_list transforms_copy(const transform_list *transforms);
struct shaping shaping_copy(const struct shaping *shaping);
void shaping_free(struct shaping *shaping);

/* Copies the pattern. */
void shaping_add(struct shaping *shaping, enum transform_kind kind, const char *pattern,
                 enum label_kind grouping);

/* Adds a transform from its option's argument. */
bool shaping_parse(struct shaping *shaping, enum transform_kind kind, const char *argument,
                   struct error *error);

/* Adds to a list of expressions, unless this is none. */
bool shaping_parse_expression(void *list, const char *pattern, struct error *error);

/* Keeps just the first transforms. */
void shaping_truncate(struct shaping *shaping, size_t count);

/* The place of the first transform of a kind; the number of transforms if there is none. */
size_t shaping_find(const struct shaping *shaping, enum transform_kind kind);

/* Whether `longer` is `shorter` and then some more transforms, or none. */
bool shaping_continues(const struct shaping *shorter, const struct shaping *longer);

/* The option without its dashes, such as "collapse-module". */
const char *transform_name(enum transform_kind kind);

/* The option's value; NULL for a transform without one. */
const char *transform_argument(const struct transform *transform);

/* Those that TRANSFORM_GROUP or TRANSFORM_TAIL takes. The caller frees the list. */
string_list grouping_names(enum transform_kind kind);

/* An expression that matches this name alone. The caller frees it. */
char *transform_pattern_for(const char *name);
