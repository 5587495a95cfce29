/* Live bytes from lists of changes, above all for the sparklines that each scroll asks for. */
#include "analysis/time/series.h"

#include "../engine/stages.h"
#include "model/logs/level_changes.h"

#include <string.h>

/* Every site's live bytes over a range, from which any row's sparkline is a quick sum. */
struct level_history {
    struct time_range range;
    size_t bucket_count;
    bool is_usable; /* otherwise the logs have to be replayed */
    struct level_changes changes;
};

static bool add_recording(struct level_history *history, const struct recording *recording,
                          size_t bucket_count, struct progress *progress)
{
    size_t first = history->changes.runs.count;
    ARRAY_EACH (log, recording->logs)
        if (!(*log)->ops->list_level_changes ||
            !(*log)->ops->list_level_changes(*log, history->range, bucket_count, &history->changes,
                                             progress))
            return false;
    for (size_t i = first; i < history->changes.runs.count; i++)
        history->changes.runs.items[i].first_site = recording->first_site;
    return history->changes.bytes.count < LEVEL_CHANGE_BYTES;
}

static void fill_history(struct level_history *history, const struct trace *trace,
                         struct time_range range, size_t bucket_count, struct progress *progress)
{
    history->range = range;
    history->bucket_count = bucket_count;
    history->is_usable = true;
    ARRAY_EACH (recording, trace->recordings)
        if (history->is_usable && !recording->is_base)
            history->is_usable = add_recording(history, recording, bucket_count, progress);

    if (!history->is_usable)
        level_changes_free(&history->changes);
}

static void free_history(void *value)
{
    struct level_history *history = value;
    level_changes_free(&history->changes);
    free(history);
}

/* NULL when cancelled. */
static const struct level_history *history_of(const struct result *result, size_t bucket_count,
                                              struct progress *progress)
{
    struct level_history *history = memo_find(result, MEMO_LEVEL_CHANGES, 0);
    if (history && history->bucket_count == bucket_count)
        return history;

    history = NEW(struct level_history);
    fill_history(history, result->trace, result->range, bucket_count, progress);
    if (!progress_is_cancelled(progress))
        return memo_keep(result, MEMO_LEVEL_CHANGES, 0, FROM_COSTS, history, free_history);
    free_history(history);
    return NULL;
}

/* Fills zeroed values[bucket * groups.count + group]. */
static bool levels_of_groups(const struct result *result, size_t bucket_count,
                             struct site_groups groups, int64_t *values, struct progress *progress)
{
    const struct level_history *history = history_of(result, bucket_count, progress);
    if (!history)
        return false;
    if (!history->is_usable)
        return series_of_groups(result, series_heap_metric(result->trace), result->range,
                                bucket_count, groups, values, progress);

    ARRAY_EACH (run, history->changes.runs)
        level_changes_apply(&history->changes, run, groups.of_site,
                            values + run->bucket * groups.count);
    for (size_t i = groups.count; i < bucket_count * groups.count; i++)
        values[i] += values[i - groups.count];
    return true;
}

static void sum_changes(const struct level_history *history, size_t last_bucket,
                        struct site_groups groups, int64_t *levels)
{
    memset(levels, 0, groups.count * sizeof *levels);
    ARRAY_EACH (run, history->changes.runs)
        if (run->bucket <= last_bucket)
            level_changes_apply(&history->changes, run, groups.of_site, levels);
}

/* A history of one bucket stays below the limit where one of many does not. */
static void levels_in_range(const struct result *result, struct time_range range,
                            struct site_groups groups, int64_t *levels, struct progress *progress)
{
    struct level_history history = { 0 };
    fill_history(&history, result->trace, range, 1, progress);
    if (history.is_usable)
        sum_changes(&history, 0, groups, levels);
    else
        series_of_groups(result, series_heap_metric(result->trace), range, 1, groups, levels,
                         progress);
    level_changes_free(&history.changes);
}

bool series_of_bucket(const struct result *result, size_t bucket_count, size_t bucket,
                      struct site_groups groups, int64_t *levels, struct progress *progress)
{
    const struct level_history *history = history_of(result, bucket_count, progress);
    if (!history)
        return false;
    struct time_range range = result->range;
    instant from = bucket_start(range, bucket_count, bucket);
    instant to = bucket < bucket_count ? bucket_start(range, bucket_count, bucket + 1) : from + 1;
    if (history->is_usable && bucket < bucket_count)
        sum_changes(history, bucket, groups, levels);
    else
        levels_in_range(result, (struct time_range){ from, to }, groups, levels, progress);
    return !progress_is_cancelled(progress);
}

static bool holds_node(const struct tree *tree, node_id ancestor, node_id node)
{
    struct slot_range outer = tree_slots(tree, ancestor);
    struct slot_range inner = tree_slots(tree, node);
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

bool series_of_nodes(const struct result *result, const node_id *nodes, size_t count,
                     size_t bucket_count, int64_t *levels, struct progress *progress)
{
    /* The root goes first, to take all that lies under none of the nodes. */
    node_id *listed = NEW_ARRAY(node_id, count + 1);
    listed[0] = ROOT_NODE;
    memcpy(listed + 1, nodes, count * sizeof *nodes);
    struct site_groups groups = site_groups_of_nodes(result, listed, count + 1);
    int64_t *values = NEW_ARRAY(int64_t, bucket_count * groups.count);
    bool is_complete = levels_of_groups(result, bucket_count, groups, values, progress);

    memset(levels, 0, count * bucket_count * sizeof *levels);
    for (size_t outer = 0; outer < count; outer++) {
        for (size_t inner = outer; inner < count; inner++) {
            if (!holds_node(result->tree, nodes[outer], nodes[inner]))
                continue;
            for (size_t bucket = 0; bucket < bucket_count; bucket++)
                levels[outer * bucket_count + bucket] += values[bucket * groups.count + inner + 1];
        }
    }
    free(values);
    free(groups.of_site);
    free(listed);
    return is_complete;
}
