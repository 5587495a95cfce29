#include "analysis/tracks/tracks.h"

#include "../engine/stages.h"

#include <inttypes.h>
#include <string.h>

static size_t count_newer_tracks(const struct trace *trace)
{
    return trace->tracks.count - trace_subject(trace)->first_track;
}

char *track_name(const struct trace *trace, track_id id)
{
    const struct track *track = &trace->tracks.items[id];
    const char *label = trace_text(trace, track->label);
    return string_format("%" PRId64 ".%" PRId64 "%s%s%s", track_process(track), track->thread,
                         *label ? " " : "", label,
                         id < trace_subject(trace)->first_track ? " (base)" : "");
}

char *tracks_describe(const struct result *result)
{
    struct amount_text all = format_count((int64_t)count_newer_tracks(result->trace));
    if (track_filter_is_empty(&result->query.tracks))
        return string_copy(all.text);
    return string_format("%s of %s", format_count((int64_t)result->tracks.of_row.count).text,
                         all.text);
}

static bool has_kept_track(const struct result *result, const struct recording *recording)
{
    return !recording->is_base &&
           memchr(result->tracks.is_kept + recording->first_track, true, recording->track_count);
}

int64_t tracks_peak_rss(const struct result *result)
{
    if (trace_merged_count(result->trace) == 1)
        return trace_peak_rss(result->trace);

    int64_t sum = 0;
    ARRAY_EACH (recording, result->trace->recordings)
        if (has_kept_track(result, recording))
            sum += CLAMP(recording->peak_rss, 0, INT64_MAX - sum);
    return sum;
}

int64_t *tracks_weigh(const struct result *result, node_id node)
{
    const struct trace *trace = result->trace;
    const struct stages *stages = result->stages;
    const slot_id *slot_of_site = result->tree->shape->slot_of_site;
    struct site_column column = result_column(result, result->metric);

    int64_t *costs = NEW_ARRAY(int64_t, trace->tracks.count);
    for (site_id site = 0; site < result->sites->count; site++)
        if (column.costs[site] != 0 && slot_of_site[site] != NO_ID &&
            !(stages->verdicts[stages->matches->class_of_site[site]] & column.mask) &&
            (node == ROOT_NODE || tree_holds_slot(result->tree, node, slot_of_site[site])))
            costs[result->sites->items[site].track] += column.costs[site];
    return costs;
}

struct spread spread_of_node(const struct result *result, node_id node)
{
    const id_list *kept = &result->tracks.of_row;
    struct spread spread = { 0 };
    int64_t *costs = tracks_weigh(result, node);
    for (uint32_t row = 0; row < kept->count; row++) {
        int64_t cost = costs[kept->items[row]];
        ARRAY_PUSH(spread.tracks, (struct track_cost){ kept->items[row], row, cost });
        spread.total += cost;
        spread.magnitude += amount_magnitude(cost);
        spread.minimum = row == 0 ? cost : MIN(spread.minimum, cost);
        spread.maximum = row == 0 ? cost : MAX(spread.maximum, cost);
    }
    free(costs);

    int64_t count = (int64_t)MAX(kept->count, 1);
    spread.mean = (spread.total + (spread.total < 0 ? -count : count) / 2) / count;
    return spread;
}

static int compare_costs(const void *left_cost, const void *right_cost)
{
    const struct track_cost *left = left_cost;
    const struct track_cost *right = right_cost;
    int order = COMPARE(amount_magnitude(right->cost), amount_magnitude(left->cost));
    return order != 0 ? order : COMPARE(left->row, right->row);
}

void spread_sort_by_cost(struct spread *spread)
{
    ARRAY_SORT(spread->tracks, compare_costs);
}

void spread_free(struct spread *spread)
{
    ARRAY_FREE(spread->tracks);
}
