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
    int64_t gain; /* of the sites that count */
};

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
    struct site_column column = result_column(result, metric);
    if (stretch.snapshot_count < TREND_LEAST_SNAPSHOTS && first < range.to)
        log->ops->list_breakdown_steps(log, recording_own_metric(recording, metric), &steps);
    ARRAY_EACH (step, steps) {
        site_id site = recording->first_site + step->site;
        slot_id slot = result->tree->shape->slot_of_site[site];
        if (step->time > first && step->time <= last && !(column.hidden[site] & column.mask) &&
            slot != NO_ID && tree_holds_slot(result->tree, result->top, slot))
            stretch.gain += step->amount;
    }
    ARRAY_FREE(steps);
    return stretch;
}

typedef ARRAY(struct stretch) stretch_list;

static stretch_list list_stretches(const struct result *result, metric_id metric)
{
    stretch_list stretches = { 0 };
    ARRAY_EACH (recording, result->trace->recordings) {
        if (recording->is_base || recording->series.snapshot_count == 0 ||
            recording_own_metric(recording, metric) == NO_ID)
            continue;
        ARRAY_EACH (log, recording->logs)
            ARRAY_PUSH(stretches, stretch_of(result, recording, *log, metric));
    }
    return stretches;
}

int64_t sparse_unseen_gain(const struct result *result, metric_id metric)
{
    stretch_list stretches = list_stretches(result, metric);
    int64_t gain = 0;
    ARRAY_EACH (stretch, stretches)
        if (stretch->snapshot_count == 0 && stretch->is_enclosed)
            gain += MAX(stretch->gain, 0);
    ARRAY_FREE(stretches);
    return gain;
}

bool sparse_may_grow_faster(const struct result *result, int64_t rate)
{
    stretch_list stretches = list_stretches(result, series_heap_metric(result->trace));
    bool may = false;
    ARRAY_EACH (stretch, stretches)
        may |= (double)stretch->gain * (double)suspects_period(result->trace).length >
               (double)rate * (double)stretch->length;
    ARRAY_FREE(stretches);
    return may;
}
