#include "analysis/time/series.h"

#include "../engine/stages.h"

#include <string.h>

metric_id series_heap_metric(const struct trace *trace)
{
    metric_id first = NO_ID;
    for (metric_id id = 0; id < trace->metrics.count; id++) {
        const struct metric *metric = &trace->metrics.items[id];
        if (!metric->is_timed || metric->kind == METRIC_SUM)
            continue;
        if (unit_is_bytes(&metric->unit))
            return id;
        first = MIN(first, id);
    }
    return first;
}

static bool is_charted(const struct result *result, site_id site)
{
    return result->tree->shape->slot_of_site[site] != NO_ID &&
           !(result->stages->hidden[site] & HIDDEN_OTHERS);
}

struct site_groups site_groups_of_nodes(const struct result *result, const node_id *nodes,
                                        size_t count)
{
    const struct tree *tree = result->tree;
    uint32_t *group_of_slot = id_array_new(tree->shape->slot_count);
    for (uint32_t group = 0; group < count; group++) {
        struct slot_range range = tree_slots(tree, nodes[group]);
        for (uint32_t position = range.begin; position < range.end; position++)
            group_of_slot[tree_slot_at(tree, position)] = group;
    }

    struct site_groups groups = { id_array_new(tree->shape->site_count), count };
    for (site_id site = 0; site < tree->shape->site_count; site++)
        if (is_charted(result, site))
            groups.of_site[site] = group_of_slot[tree->shape->slot_of_site[site]];
    free(group_of_slot);
    return groups;
}

static bool has_grouped_site(const struct series_request *own, const struct recording *recording)
{
    for (site_id site = 0; own->group_of_site && site < recording->site_count; site++)
        if (own->group_of_site[site] != NO_ID)
            return true;
    return !own->group_of_site;
}

struct time_range series_range_until(struct time_range range, instant end)
{
    return (struct time_range){ range.from, CLAMP(end, range.from + 1, range.to) };
}

struct time_range series_bucket_range(struct time_range range, size_t count, size_t bucket)
{
    return (struct time_range){ bucket_start(range, count, bucket),
                                bucket_start(range, count, bucket + 1) };
}

size_t series_first_highest(const int64_t *values, size_t count)
{
    size_t highest = 0;
    for (size_t i = 1; i < count; i++)
        if (values[i] > values[highest])
            highest = i;
    return highest;
}

void series_of_recording(const struct recording *recording, const struct series_request *request,
                         struct progress *progress)
{
    struct series_request own = *request;
    own.metric = recording_own_metric(recording, request->metric);
    if (own.group_of_site)
        own.group_of_site += recording->first_site;
    if (own.metric == NO_ID || !has_grouped_site(&own, recording))
        return;
    ARRAY_EACH (log, recording->logs)
        (*log)->ops->add_series(*log, &own, progress);
}

bool series_of_groups(const struct result *result, metric_id metric, struct time_range range,
                      size_t bucket_count, struct site_groups groups, int64_t *values,
                      struct progress *progress)
{
    struct series_request request = {
        .metric = metric,
        .range = range,
        .bucket_count = bucket_count,
        .group_of_site = groups.of_site,
        .group_count = groups.count,
        .values = memset(values, 0, bucket_count * groups.count * sizeof *values),
    };
    ARRAY_EACH (recording, result->trace->recordings)
        if (!recording->is_base)
            series_of_recording(recording, &request, progress);
    return !progress_is_cancelled(progress);
}

bool series_of_whole(const struct result *result, metric_id metric, struct time_range range,
                     size_t bucket_count, int64_t *values, struct progress *progress)
{
    /* Without a table of groups, a log can answer from its index. */
    static const node_id root = ROOT_NODE;
    struct site_groups groups = { .count = 1 };
    for (site_id site = 0; site < result->sites->count && !groups.of_site; site++)
        if (!is_charted(result, site))
            groups = site_groups_of_nodes(result, &root, 1);

    bool is_complete =
        series_of_groups(result, metric, range, bucket_count, groups, values, progress);
    free(groups.of_site);
    return is_complete;
}
