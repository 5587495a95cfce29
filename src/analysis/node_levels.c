/* Live bytes from lists of changes, above all for the sparklines that each scroll asks for. */
#include "analysis/series.h"

#include "analysis/time_range.h"
#include "stages.h"

#include <string.h>

static bool add_recording(struct level_census *census, const struct recording *recording,
                          size_t bucket_count, struct progress *progress)
{
    size_t first = census->changes.count;
    ARRAY_EACH (log, recording->logs)
        if (!(*log)->ops->list_level_changes ||
            !(*log)->ops->list_level_changes(*log, census->range, bucket_count, &census->changes,
                                             progress))
            return false;
    for (size_t i = first; i < census->changes.count; i++)
        census->changes.items[i].site += recording->first_site;
    return census->changes.count < LEVEL_CHANGE_LIMIT;
}

static void fill_census(struct level_census *census, const struct trace *trace,
                        struct time_range range, size_t bucket_count, struct progress *progress)
{
    census->range = range;
    census->changes.count = 0;
    census->is_usable = bucket_count <= 1 << LEVEL_BUCKET_BITS;
    ARRAY_EACH (recording, trace->recordings)
        if (census->is_usable && !recording->is_base)
            census->is_usable = add_recording(census, recording, bucket_count, progress);

    census->bucket_count = progress_is_cancelled(progress) ? 0 : bucket_count;
    if (!census->is_usable)
        ARRAY_FREE(census->changes);
}

static const struct level_census *take_census(const struct analysis *analysis, size_t bucket_count,
                                              struct progress *progress)
{
    struct level_census *census = &analysis->stages->levels;
    if (census->bucket_count != bucket_count || !time_ranges_equal(census->range, analysis->range))
        fill_census(census, analysis->trace, analysis->range, bucket_count, progress);
    return census;
}

/* Fills zeroed values[bucket * groups.count + group]. */
static bool levels_of_groups(const struct analysis *analysis, size_t bucket_count,
                             struct site_groups groups, int64_t *values, struct progress *progress)
{
    const struct level_census *census = take_census(analysis, bucket_count, progress);
    if (!census->is_usable)
        return series_of_groups(analysis, series_heap_metric(analysis->trace), analysis->range,
                                bucket_count, groups, values, progress);

    ARRAY_EACH (change, census->changes)
        if (groups.of_site[change->site] != NO_ID)
            values[change->bucket * groups.count + groups.of_site[change->site]] +=
                level_change_amount(*change);
    for (size_t i = groups.count; i < bucket_count * groups.count; i++)
        values[i] += values[i - groups.count];
    return true;
}

static void sum_changes(const struct level_census *census, size_t last_bucket,
                        struct site_groups groups, int64_t *levels)
{
    memset(levels, 0, groups.count * sizeof *levels);
    ARRAY_EACH (change, census->changes)
        if (change->bucket <= last_bucket && groups.of_site[change->site] != NO_ID)
            levels[groups.of_site[change->site]] += level_change_amount(*change);
}

/* A census of one bucket stays below the limit where one of many does not. */
static void levels_in_range(const struct analysis *analysis, struct time_range range,
                            struct site_groups groups, int64_t *levels, struct progress *progress)
{
    struct level_census census = { 0 };
    fill_census(&census, analysis->trace, range, 1, progress);
    if (census.is_usable)
        sum_changes(&census, 0, groups, levels);
    else
        series_of_groups(analysis, series_heap_metric(analysis->trace), range, 1, groups, levels,
                         progress);
    ARRAY_FREE(census.changes);
}

bool series_of_bucket(const struct analysis *analysis, size_t bucket_count, size_t bucket,
                      struct site_groups groups, int64_t *levels, struct progress *progress)
{
    const struct level_census *census = take_census(analysis, bucket_count, progress);
    struct time_range range = analysis->range;
    instant from = bucket_start(range, bucket_count, bucket);
    instant to = bucket < bucket_count ? bucket_start(range, bucket_count, bucket + 1) : from + 1;
    if (census->is_usable && bucket < bucket_count)
        sum_changes(census, bucket, groups, levels);
    else
        levels_in_range(analysis, (struct time_range){ from, to }, groups, levels, progress);
    return !progress_is_cancelled(progress);
}

static bool holds_node(const struct tree *tree, node_id ancestor, node_id node)
{
    struct slot_range outer = tree_slots(tree, ancestor);
    struct slot_range inner = tree_slots(tree, node);
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

bool series_of_nodes(const struct analysis *analysis, const node_id *nodes, size_t count,
                     size_t bucket_count, int64_t *levels, struct progress *progress)
{
    /* The root goes first, to take all that lies under none of the nodes. */
    node_id *listed = NEW_ARRAY(node_id, count + 1);
    listed[0] = ROOT_NODE;
    memcpy(listed + 1, nodes, count * sizeof *nodes);
    struct site_groups groups = site_groups_of_nodes(analysis, listed, count + 1);
    int64_t *values = NEW_ARRAY(int64_t, bucket_count * groups.count);
    bool is_complete = levels_of_groups(analysis, bucket_count, groups, values, progress);

    memset(levels, 0, count * bucket_count * sizeof *levels);
    for (size_t outer = 0; outer < count; outer++) {
        for (size_t inner = outer; inner < count; inner++) {
            if (!holds_node(analysis->tree, nodes[outer], nodes[inner]))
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
