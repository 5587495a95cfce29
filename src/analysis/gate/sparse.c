/*
 * Each process has its own snapshots, so another's many may hide that one has few in a range. All
 * that is known of it then is what it gained between the nearest ones around the range.
 */
#include "parts.h"

#include "../engine/stages.h"

struct stretch {
    size_t snapshot_count; /* in the range */
    bool is_enclosed;      /* there are some before and after it */
    instant length;

    /* Of the sites that count. */
    int64_t net;
    int64_t gains; /* of those that grew */
    int64_t largest_gain;
};

static void add_up(const struct result *result, const struct recording *recording, metric_id metric,
                   const level_steps *steps, struct time_range between, struct stretch *stretch)
{
    struct site_column column = result_column(result, metric);
    struct id_map rows = { 0 };
    ARRAY(int64_t) gains = { 0 };
    ARRAY_EACH (step, *steps) {
        site_id site = recording->first_site + step->site;
        slot_id slot = result->tree->shape->slot_of_site[site];
        if (step->time <= between.from || step->time > between.to ||
            column.hidden[site] & column.mask || !tree_holds_slot(result->tree, result->top, slot))
            continue;
        uint32_t row = id_map_row(&rows, site);
        ARRAY_EXTEND(gains, (size_t)row + 1, 0);
        gains.items[row] += step->amount;
    }
    ARRAY_EACH (gain, gains) {
        stretch->net += *gain;
        stretch->gains += MAX(*gain, 0);
        stretch->largest_gain = MAX(stretch->largest_gain, *gain);
    }
    ARRAY_FREE(gains);
    id_map_free(&rows);
}

static struct stretch stretch_of(const struct result *result, const struct recording *recording,
                                 const struct event_log *log, metric_id metric)
{
    instant_list times = { 0 };
    log->ops->list_breakdown_times(log, &times);
    struct time_range range = result->range;
    struct stretch stretch = { 0 };
    instant first = times.count > 0 ? times.items[0] : 0;
    instant last = first;
    ARRAY_EACH (time, times) {
        stretch.snapshot_count += *time >= range.from && *time < range.to;
        first = *time < range.from ? *time : first;
        last = last < range.to ? *time : last;
    }
    stretch.is_enclosed = first < range.from && last >= range.to;
    stretch.length = last - first;
    ARRAY_FREE(times);

    level_steps steps = { 0 };
    if (stretch.snapshot_count < TREND_LEAST_SNAPSHOTS && first < range.to)
        log->ops->list_breakdown_steps(log, recording_own_metric(recording, metric), &steps);
    add_up(result, recording, metric, &steps, (struct time_range){ first, last }, &stretch);
    ARRAY_FREE(steps);
    return stretch;
}

typedef ARRAY(struct stretch) stretch_list;

static stretch_list list_stretches(const struct result *result, metric_id metric, bool is_base)
{
    stretch_list stretches = { 0 };
    ARRAY_EACH (recording, result->trace->recordings) {
        if (recording->is_base != is_base || recording->series.snapshot_count == 0 ||
            recording_own_metric(recording, metric) == NO_ID)
            continue;
        ARRAY_EACH (log, recording->logs)
            ARRAY_PUSH(stretches, stretch_of(result, recording, *log, metric));
    }
    return stretches;
}

int64_t sparse_unseen_gain(const struct result *result, metric_id metric, bool is_base)
{
    stretch_list stretches = list_stretches(result, metric, is_base);
    int64_t gain = 0;
    ARRAY_EACH (stretch, stretches)
        if (stretch->snapshot_count == 0 && stretch->is_enclosed)
            gain += MIN(stretch->gains, COST_LIMIT / 2 - gain);
    ARRAY_FREE(stretches);
    return gain;
}

bool sparse_may_grow_faster(const struct result *result, int64_t rate)
{
    stretch_list stretches = list_stretches(result, series_heap_metric(result->trace), false);
    bool may = false;
    ARRAY_EACH (stretch, stretches)
        may |= (double)MAX(stretch->net, stretch->largest_gain) *
                   (double)suspects_period(result->trace).length >
               (double)rate * (double)stretch->length;
    ARRAY_FREE(stretches);
    return may;
}
