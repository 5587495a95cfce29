#include "storage.h"

#include <string.h>

struct series_scan {
    struct heap_replay *replay;
    const struct series_request *request;
    struct kind_grouping grouping;
    int64_t *live;   /* by group, at the scan's position */
    int64_t *bucket; /* by group, the result for the current bucket */
};

typedef void bucket_function(struct series_scan *scan, log_position from, log_position to);

struct kind_grouping heap_log_grouping(const struct heap_log *log,
                                       const struct series_request *request)
{
    return (struct kind_grouping){ log->size_of_kind.items, log->site_of_kind.items,
                                   request->group_of_site,
                                   request->group_of_site ? (uint32_t)request->group_count : 0 };
}

static inline void add_blocks(struct kind_grouping grouping, kind_id id, int64_t blocks,
                              int64_t *levels)
{
    struct grouped_kind kind = group_kind(grouping, id);
    levels[kind.group] += blocks * kind.size;
}

/* From the checkpoint before the position or from the log's end, whichever is nearer. */
void replay_group_levels(struct heap_replay *replay, log_position position,
                         struct kind_grouping grouping, int64_t *levels)
{
    const struct heap_log *log = replay->log;
    struct heap_checkpoint before = { 0 };
    ARRAY_EACH (checkpoint, log->checkpoints)
        if (checkpoint->position <= position)
            before = *checkpoint;

    bool is_late = log->length - position < position - before.position;
    if (is_late)
        ARRAY_EACH (survivor, log->survivors)
            add_blocks(grouping, survivor->kind, survivor->blocks, levels);
    else
        for (kind_id kind = 0; kind < before.kind_count; kind++)
            add_blocks(grouping, kind, tally_live_blocks(&before.tallies[kind]), levels);

    log_position from = is_late ? position : before.position;
    log_position to = is_late ? log->length : position;
    for (struct word_run run; replay_next(replay, &from, to, &run);)
        for (const uint32_t *word = run.first; word != run.end; word++)
            if (word_event(*word) != HEAP_CLOCK)
                add_blocks(grouping, word_operand(*word), word_change(*word, is_late ? -1 : 1),
                           levels);
}

static void scan_highest(struct series_scan *scan, log_position from, log_position to)
{
    struct kind_grouping grouping = scan->grouping;
    size_t snapshot_size = scan->request->group_count * sizeof *scan->live;
    int64_t sum = 0; /* since the bucket's start */
    int64_t highest = 0;
    bool is_at_highest = true; /* the snapshot waits until the sum stops rising */

    for (struct word_run run; replay_next(scan->replay, &from, to, &run);) {
        for (const uint32_t *word = run.first; word != run.end; word++) {
            if (word_event(*word) == HEAP_CLOCK)
                continue;

            struct grouped_kind kind = group_kind(grouping, word_operand(*word));
            int64_t change = word_change(*word, kind.size);
            if (is_at_highest && change < 0) {
                memcpy(scan->bucket, scan->live, snapshot_size);
                is_at_highest = false;
            }
            scan->live[kind.group] += change;
            sum += change;
            if (sum > highest) {
                highest = sum;
                is_at_highest = true;
            }
        }
    }
    if (is_at_highest)
        memcpy(scan->bucket, scan->live, snapshot_size);
}

static void scan_sum(struct series_scan *scan, log_position from, log_position to)
{
    struct kind_grouping grouping = scan->grouping;
    struct heap_metrics metrics = scan->replay->log->metrics;
    metric_id metric = scan->request->metric;
    enum heap_event counted = metric == metrics.temporary ? HEAP_FREE_TEMPORARY : HEAP_ALLOCATE;

    memset(scan->bucket, 0, (scan->request->group_count + 1) * sizeof *scan->bucket);
    for (struct word_run run; replay_next(scan->replay, &from, to, &run);) {
        for (const uint32_t *word = run.first; word != run.end; word++) {
            if (word_event(*word) != counted)
                continue;
            struct grouped_kind kind = group_kind(grouping, word_operand(*word));
            scan->bucket[kind.group] += metric == metrics.allocated ? kind.size : 1;
        }
    }
}

static bucket_function *choose_scan(const struct heap_log *log,
                                    const struct series_request *request)
{
    struct heap_metrics metrics = log->metrics;
    metric_id metric = request->metric;
    if (metric == metrics.live || metric == metrics.peak)
        return scan_highest;
    if (metric == metrics.allocations || metric == metrics.temporary || metric == metrics.allocated)
        return scan_sum;
    return NULL;
}

bool heap_log_add_series(const struct event_log *base, const struct series_request *request,
                         struct progress *progress)
{
    const struct heap_log *log = (const struct heap_log *)base;
    bucket_function *scan_bucket = choose_scan(log, request);
    if (!scan_bucket)
        return true;
    if (scan_bucket == scan_highest && request->lowest)
        return heap_log_add_extremes(log, request, progress);
    if (scan_bucket == scan_highest && request->group_count == 1)
        return heap_log_add_levels(log, request, progress);

    struct series_scan scan = {
        .replay = replay_new(log, progress),
        .request = request,
        .grouping = heap_log_grouping(log, request),
        .live = NEW_ARRAY(int64_t, request->group_count + 1),
        .bucket = NEW_ARRAY(int64_t, request->group_count + 1),
    };
    log_position from = replay_seek(scan.replay, request->range.from);
    if (scan_bucket == scan_highest)
        replay_group_levels(scan.replay, from, scan.grouping, scan.live);

    for (size_t bucket = 0; bucket < request->bucket_count; bucket++) {
        instant end = bucket_start(request->range, request->bucket_count, bucket + 1);
        log_position to = replay_seek(scan.replay, end);
        scan_bucket(&scan, from, to);
        if (progress_is_cancelled(progress))
            break;
        for (size_t group = 0; group < request->group_count; group++)
            request->values[bucket * request->group_count + group] += scan.bucket[group];
        from = to;
    }

    free(scan.live);
    free(scan.bucket);
    return replay_finish(scan.replay);
}
