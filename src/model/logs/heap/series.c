#include "storage.h"

#include <string.h>

struct series_scan {
    struct heap_replay *replay;
    const struct series_request *request;
    struct grouped_kind *kinds;
    int64_t *live; /* by group, at the scan's position */
    int64_t live_sum;
    int64_t *bucket; /* by group, the result for the current bucket */
};

typedef void bucket_function(struct series_scan *scan, log_position from, log_position to);

struct grouped_kind *heap_log_group_kinds(const struct heap_log *log,
                                          const struct series_request *request)
{
    const uint32_t *group_of_site = request->group_of_site;
    struct grouped_kind *kinds = memory_resize(NULL, log->size_of_kind.count, sizeof *kinds);
    for (kind_id kind = 0; kind < log->size_of_kind.count; kind++) {
        uint32_t group = group_of_site ? group_of_site[log->site_of_kind.items[kind]] : 0;
        kinds[kind] = (struct grouped_kind){
            .size = group == NO_ID ? 0 : log->size_of_kind.items[kind],
            .group = group == NO_ID ? (uint32_t)request->group_count : group,
        };
    }
    return kinds;
}

int64_t replay_group_levels(struct heap_replay *replay, log_position position,
                            const struct grouped_kind *kinds, int64_t *levels)
{
    if (position == 0)
        return 0;

    int64_t sum = 0;
    struct heap_tally *tallies = tallies_new(replay->log);
    replay_tally(replay, 0, position, 1, tallies);
    for (kind_id kind = 0; kind < replay->log->size_of_kind.count; kind++) {
        int64_t live = tally_live_blocks(&tallies[kind]) * kinds[kind].size;
        levels[kinds[kind].group] += live;
        sum += live;
    }
    free(tallies);
    return sum;
}

static void scan_highest(struct series_scan *scan, log_position from, log_position to)
{
    size_t snapshot_size = scan->request->group_count * sizeof *scan->live;
    int64_t sum = scan->live_sum;
    int64_t highest = sum;
    bool is_at_highest = true; /* the snapshot waits until the sum stops rising */

    for (struct word_run run; replay_next(scan->replay, &from, to, &run);) {
        for (const uint32_t *word = run.first; word != run.end; word++) {
            if (word_event(*word) == HEAP_CLOCK)
                continue;

            struct grouped_kind kind = scan->kinds[word_operand(*word)];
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
    scan->live_sum = sum;
}

static void scan_sum(struct series_scan *scan, log_position from, log_position to)
{
    struct heap_metrics metrics = scan->replay->log->metrics;
    metric_id metric = scan->request->metric;
    enum heap_event counted = metric == metrics.temporary ? HEAP_FREE_TEMPORARY : HEAP_ALLOCATE;

    memset(scan->bucket, 0, (scan->request->group_count + 1) * sizeof *scan->bucket);
    for (struct word_run run; replay_next(scan->replay, &from, to, &run);) {
        for (const uint32_t *word = run.first; word != run.end; word++) {
            if (word_event(*word) != counted)
                continue;
            struct grouped_kind kind = scan->kinds[word_operand(*word)];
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
        .live = NEW_ARRAY(int64_t, request->group_count + 1),
        .bucket = NEW_ARRAY(int64_t, request->group_count + 1),
    };
    log_position from = replay_seek(scan.replay, request->range.from);
    scan.kinds = heap_log_group_kinds(log, request);
    if (scan_bucket == scan_highest)
        scan.live_sum = replay_group_levels(scan.replay, from, scan.kinds, scan.live);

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

    free(scan.kinds);
    free(scan.live);
    free(scan.bucket);
    return replay_finish(scan.replay);
}
