/*
 * The retention tree as ordinary stacks: an object's path from the root, lumped and squeezed, is a
 * stack that its size weighs in METRIC_HELD. The sites of these come last in their recording.
 */
#pragma once

#include "model/trace.h"

enum object_showing {
    SHOWING_NONE,    /* what it holds hangs from its own holder */
    SHOWING_ON_PATH, /* without its size */
    SHOWING_WEIGHED,
};

/* An object_showing for each object of the tree, which is freed after use. */
typedef uint8_t *object_chooser(const void *context, const struct trace *trace,
                                const struct object_graph *graph, const struct holder_tree *tree);

/*
 * Replaces the held sites of every recording, so that all site ids change. Functions and locations
 * stay as they are. Without a chooser, every object is weighed.
 */
void held_rebuild(struct trace *trace, object_chooser *choose, const void *context);

static inline site_id recording_first_held_site(const struct recording *recording)
{
    return recording->first_site + recording->site_count - recording->held_site_count;
}

bool trace_has_objects(const struct trace *trace);

/* Whether a metric is METRIC_HELD, and all heap dumps tell when their objects were allocated. */
bool metric_has_object_times(const struct trace *trace, metric_id metric);
