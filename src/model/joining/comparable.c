#include "steps.h"

/* False, perhaps with some costs changed, if a log has them too or they would pass the limit. */
static bool add_decimals(struct metric *metric, int decimals)
{
    for (; metric->unit.decimals < decimals && !metric->is_timed; metric->unit.decimals++) {
        ARRAY_EACH (cost, metric->costs) {
            if (amount_magnitude(*cost) > COST_LIMIT / 10)
                return false;
            *cost *= 10;
        }
    }
    return metric->unit.decimals == decimals;
}

/* Gives both the same scale, where only the number of decimals sets them apart. */
static bool align_metrics(struct metric *ours, struct metric *theirs)
{
    int decimals = MAX(ours->unit.decimals, theirs->unit.decimals);
    return text_equals(ours->unit.name, theirs->unit.name) && ours->kind == theirs->kind &&
           add_decimals(ours, decimals) && add_decimals(theirs, decimals);
}

static const char *first_file_with(const struct trace *trace, metric_id metric)
{
    const struct recording *recording = trace->recordings.items;
    while (recording_own_metric(recording, metric) == NO_ID)
        recording++;
    return recording_name(recording);
}

static bool check_axes(const struct trace *joined, const struct recording *added,
                       struct error *error)
{
    ARRAY_EACH (known, joined->recordings)
        if (known->logs.count > 0 && added->logs.count > 0 &&
            !text_equals(known->axis.name, added->axis.name))
            return error_set(error, "%s counts time in %s, and %s in %s; record both alike",
                             recording_name(known), known->axis.name, recording_name(added),
                             added->axis.name);
    return true;
}

bool make_comparable(struct trace *joined, struct trace *part, struct error *error)
{
    const char *first = recording_name(&joined->recordings.items[0]);
    const char *second = recording_name(&part->recordings.items[0]);
    size_t most_rows =
        MAX(MAX(joined->stacks.count + part->stacks.count, joined->sites.count + part->sites.count),
            joined->frames.count + part->frames.count);
    if (most_rows >= NO_ID)
        return error_set(error, "%s and %s have too many stacks to be read together", first,
                         second);

    bool shares_metric = false;
    for (metric_id own = 0; own < part->metrics.count; own++) {
        const char *name = part->metrics.items[own].name;
        metric_id id = trace_find_metric(joined, name);
        if (id != NO_ID && !align_metrics(&joined->metrics.items[id], &part->metrics.items[own]))
            return error_set(error, "%s and %s measure '%s' in different units; record both alike",
                             first_file_with(joined, id), second, name);
        shares_metric |= id != NO_ID;
    }
    if (!shares_metric)
        return error_set(error, "%s and %s have no metric in common; record both alike", first,
                         second);
    return check_axes(joined, part->recordings.items, error);
}
