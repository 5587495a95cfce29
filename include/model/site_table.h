/*
 * The sites that a query sees: the trace's own, under their own ids, and after them those that
 * stand for a heap dump's objects. An object's path from the root, lumped and squeezed, is a stack
 * that its size weighs in METRIC_HELD, so the retention tree is an ordinary call tree.
 *
 *     root ─▶ List 8 ─▶ Node 4 ─▶ Node 4 ───┐        List 8        List;Node 8
 *       └───▶ Cache 16 ─────────▶ Text 100 ◀┘        Cache 16      Cache;Text 100
 *
 * The Text counts once, on its shortest path, and the second Node repeats the first.
 */
#pragma once

#include "model/trace.h"

/* What became of one recording's objects. */
struct held_objects {
    site_id *site_of_object; /* NO_ID where its size counts nowhere; NULL without a heap dump */
    int64_t size;
    int64_t unreached_size; /* of those that no root reaches */
    int64_t unreached_count;
};

/* Without a heap dump, the rows are the trace's own rather than copies. */
struct site_table {
    const struct trace *trace;
    struct site *items;
    size_t count;
    struct stack *stacks;
    size_t stack_count;
    track_id first_newer_track; /* those of a base come before it */
    int64_t **costs;            /* of the whole run, by metric and site */
    struct held_objects *held;  /* by recording; NULL if none has a heap dump */
};

enum object_showing {
    SHOWING_NONE,    /* what it holds hangs from its own holder */
    SHOWING_ON_PATH, /* without its size */
    SHOWING_WEIGHED,
};

/* An object_showing for each object of the tree, which is freed after use. */
typedef uint8_t *object_chooser(const void *context, const struct trace *trace,
                                const struct object_graph *graph, const struct holder_tree *tree);

/* Without a chooser, every object is weighed. The table must be freed even after a failure. */
bool site_table_init(struct site_table *table, const struct trace *trace, object_chooser *choose,
                     const void *context, const struct progress *progress, struct error *error);
void site_table_free(struct site_table *table);

static inline bool site_is_held(const struct trace *trace, site_id site)
{
    return site >= trace->sites.count;
}

static inline bool site_is_base(const struct site_table *table, site_id site)
{
    return table->items[site].track < table->first_newer_track;
}

static inline struct frame_walk site_walk_frames(const struct site_table *table, site_id site)
{
    return (struct frame_walk){ table->trace, table->stacks, table->items[site].stack, 0 };
}
