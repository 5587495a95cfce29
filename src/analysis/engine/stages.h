/* What results share. Each stage keeps what it was made for, so that the engine can find it. */
#pragma once

#include "analysis/engine/result.h"
#include "object_filter.h"

/* Beside hidden_costs: the site is on a track that is filtered out, so no account includes it. */
enum {
    HIDDEN_TRACK = 4
};

struct site_stage {
    struct object_filter filter;
    struct site_table table;
    struct rule_matcher *matcher; /* remembers what each rule matches among these sites */
};

/* What each site costs within a range, before any rule. */
struct site_costs {
    struct time_range range;
    int64_t **of_metric;   /* by metric and site; NULL for a metric whose whole-run costs stand */
    struct id_set *costly; /* by metric; zeroed until asked for */
    size_t metric_count;
};

struct shape_stage {
    struct shaping shaping;
    struct call_tree *calls;
    struct tree *trees[2]; /* top-down and inverted; NULL until needed */
};

/* What is derived from a result only when asked for. */
enum memo_name {
    MEMO_WEIGHTS,      /* by metric */
    MEMO_SIGNS,        /* by metric */
    MEMO_CLASS_SUMS,   /* by metric, and then one for the stacks */
    MEMO_SIDE_WEIGHTS, /* by metric and side */
    MEMO_STACK_COUNTS, /* by side */
    MEMO_PRESENCE,     /* by hidden_costs */
    MEMO_COUNTERS,     /* by counter_mode */
    MEMO_HOLDERS,      /* by recording */
    MEMO_DOMINATORS,   /* by recording */
    MEMO_RETENTION,
    MEMO_FIELDS,
    MEMO_FRAME_FINDER,
    MEMO_SIZE_COUNTS,
    MEMO_LEVEL_CHANGES,
    MEMO_PASSAGES,
    MEMO_MODULES,
    MEMO_COUNT,
};

struct memo {
    struct origin origin;
    void *value;
    void (*free)(void *value);
};

/* One result's. What the pointers lead to is shared (base/shared.h), but for the two arrays. */
struct stages {
    struct engine *engine;
    struct origin origin; /* has every input */
    struct site_stage *sites;
    struct site_costs *costs;
    struct rule_matches *matches;
    uint8_t *verdicts; /* by class */
    uint8_t *hidden;   /* by site, a set of hidden_costs and HIDDEN_TRACK */
    struct shape_stage *shape;
    ARRAY(struct memo *) memos[MEMO_COUNT];
};

struct engine {
    ARRAY(struct stages *) living; /* of every result that has not been freed */
};

/* One input's stamp in an origin. */
#define STAMP_OF(origin, input) ((origin).stamps[__builtin_ctz(input)])

/* Replays the logs, unless the range is the whole run. NULL when cancelled. */
struct site_costs *site_costs_new(const struct site_table *sites, struct time_range range,
                                  struct progress *progress);

/* With nothing yet said of what is hidden. */
struct site_column site_costs_column(struct site_costs *costs, const struct site_table *sites,
                                     metric_id metric);

/* NULL if it has not been made. `index` tells those of one name apart. */
void *memo_find(const struct result *result, enum memo_name name, size_t index);

/*
 * Takes over a complete value and returns it. Every result with the same inputs gets it, now and
 * later, instead of any earlier one, which is freed. So it may point only into those inputs, and
 * into memos of those inputs that are never made twice.
 */
void *memo_keep(const struct result *result, enum memo_name name, size_t index, enum inputs inputs,
                void *value, void (*free_value)(void *value));
struct weights *memo_keep_weights(const struct result *result, enum memo_name name, size_t index,
                                  enum inputs inputs, struct weights *weights);

/* Gives a new result the memos of the living ones that hold for it. */
void memos_inherit(struct stages *stages);
void memos_release(struct stages *stages);

/* What the weights of a metric come from. */
enum inputs inputs_of_weights(const struct metric *metric);
