/* Shows a watcher the trace so far, between two lines, while the reader goes on. */
#pragma once

#include "counters/growing.h"
#include "model/building/watcher.h"
#include "reader.h"

/* Does to a fork of the builder what the reader would do to its own if the input ended here. */
typedef void snapshot_finisher(void *reader, struct builder *fork);

struct snapshots {
    struct input_listener listener;
    struct trace_watcher *watcher;
    struct builder *builder;
    snapshot_finisher *finish; /* NULL until the reader offers one */
    void *reader;
    uint64_t line; /* how many the last snapshot had */
    growing_counters counters;
    uint64_t counters_edition;
    int64_t start; /* these two are on the monotonic clock */
    int64_t due;
};

void snapshots_init(struct snapshots *snapshots, struct trace_watcher *watcher,
                    struct builder *builder);
void snapshots_free(struct snapshots *snapshots);

/*
 * Whether a snapshot of a finished file is worth its price, once `share` of the file has been read
 * in `elapsed` nanoseconds and has given `rows` stacks and sites.
 */
bool early_snapshot_pays(bool is_first, double share, int64_t elapsed, size_t rows);

/* From now on any input_next_line may call `finish`. Does nothing if nobody watches. */
void snapshots_offer(struct input *input, snapshot_finisher *finish, void *reader);

/*
 * The start of a slow input, as soon as it shows a format that gives snapshots; otherwise as much
 * as recognition is offered. Other formats are not followed.
 */
struct span snapshots_await_start(struct input *input);
