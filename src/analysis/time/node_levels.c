/* Live bytes from lists of changes, above all for the sparklines that each scroll asks for. */
#include "analysis/time/series.h"

#include "../engine/stages.h"
#include "analysis/time/time_range.h"

#include <string.h>

/* Every site's live bytes over a range, from which any row's sparkline is a quick sum. */
struct level_ledger {
    struct time_range range;
    size_t bucket_count;
    bool is_usable; /* otherwise the logs have to be replayed */
    level_changes changes;
};

static bool add_recording(struct level_ledger *ledger, const struct recording *recording,
                          size_t bucket_count, struct progress *progress)
{
    size_t first = ledger->changes.count;
    ARRAY_EACH (log, recording->logs)
        if (!(*log)->ops->list_level_changes ||
            !(*log)->ops->list_level_changes(*log, ledger->range, bucket_count, &ledger->changes,
                                             progress))
            return false;
    for (size_t i = first; i < ledger->changes.count; i++)
        ledger->changes.items[i].site += recording->first_site;
    return ledger->changes.count < LEVEL_CHANGE_LIMIT;
}

static void fill_ledger(struct level_ledger *ledger, const struct trace *trace,
                        struct time_range range, size_t bucket_count, struct progress *progress)
{
    ledger->range = range;
    ledger->bucket_count = bucket_count;
    ledger->is_usable = bucket_count <= 1 << LEVEL_BUCKET_BITS;
    ARRAY_EACH (recording, trace->recordings)
        if (ledger->is_usable && !recording->is_base)
            ledger->is_usable = add_recording(ledger, recording, bucket_count, progress);

    if (!ledger->is_usable)
        ARRAY_FREE(ledger->changes);
}

static void free_ledger(void *value)
{
    struct level_ledger *ledger = value;
    ARRAY_FREE(ledger->changes);
    free(ledger);
}

/* NULL when cancelled. */
static const struct level_ledger *ledger_of(const struct result *result, size_t bucket_count,
                                            struct progress *progress)
{
    struct level_ledger *ledger = memo_find(result, MEMO_LEVEL_CHANGES, 0);
    if (ledger && ledger->bucket_count == bucket_count)
        return ledger;

    ledger = NEW(struct level_ledger);
    fill_ledger(ledger, result->trace, result->range, bucket_count, progress);
    if (!progress_is_cancelled(progress))
        return memo_keep(result, MEMO_LEVEL_CHANGES, 0, FROM_COSTS, ledger, free_ledger);
    free_ledger(ledger);
    return NULL;
}

/* Fills zeroed values[bucket * groups.count + group]. */
static bool levels_of_groups(const struct result *result, size_t bucket_count,
                             struct site_groups groups, int64_t *values, struct progress *progress)
{
    const struct level_ledger *ledger = ledger_of(result, bucket_count, progress);
    if (!ledger)
        return false;
    if (!ledger->is_usable)
        return series_of_groups(result, series_heap_metric(result->trace), result->range,
                                bucket_count, groups, values, progress);

    ARRAY_EACH (change, ledger->changes)
        if (groups.of_site[change->site] != NO_ID)
            values[change->bucket * groups.count + groups.of_site[change->site]] +=
                level_change_amount(*change);
    for (size_t i = groups.count; i < bucket_count * groups.count; i++)
        values[i] += values[i - groups.count];
    return true;
}

static void sum_changes(const struct level_ledger *ledger, size_t last_bucket,
                        struct site_groups groups, int64_t *levels)
{
    memset(levels, 0, groups.count * sizeof *levels);
    ARRAY_EACH (change, ledger->changes)
        if (change->bucket <= last_bucket && groups.of_site[change->site] != NO_ID)
            levels[groups.of_site[change->site]] += level_change_amount(*change);
}

/* A ledger of one bucket stays below the limit where one of many does not. */
static void levels_in_range(const struct result *result, struct time_range range,
                            struct site_groups groups, int64_t *levels, struct progress *progress)
{
    struct level_ledger ledger = { 0 };
    fill_ledger(&ledger, result->trace, range, 1, progress);
    if (ledger.is_usable)
        sum_changes(&ledger, 0, groups, levels);
    else
        series_of_groups(result, series_heap_metric(result->trace), range, 1, groups, levels,
                         progress);
    ARRAY_FREE(ledger.changes);
}

bool series_of_bucket(const struct result *result, size_t bucket_count, size_t bucket,
                      struct site_groups groups, int64_t *levels, struct progress *progress)
{
    const struct level_ledger *ledger = ledger_of(result, bucket_count, progress);
    if (!ledger)
        return false;
    struct time_range range = result->range;
    instant from = bucket_start(range, bucket_count, bucket);
    instant to = bucket < bucket_count ? bucket_start(range, bucket_count, bucket + 1) : from + 1;
    if (ledger->is_usable && bucket < bucket_count)
        sum_changes(ledger, bucket, groups, levels);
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
