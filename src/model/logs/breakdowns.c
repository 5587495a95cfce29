#include "model/logs/breakdowns.h"

static int compare_instants(const void *left, const void *right)
{
    return COMPARE(*(const instant *)left, *(const instant *)right);
}

instant_list breakdown_times(const struct recording *recording)
{
    instant_list times = { 0 };
    ARRAY_EACH (log, recording->logs)
        if ((*log)->ops->list_breakdown_times)
            (*log)->ops->list_breakdown_times(*log, &times);
    ARRAY_SORT(times, compare_instants);

    size_t kept = 0;
    ARRAY_EACH (time, times)
        if (kept == 0 || times.items[kept - 1] != *time)
            times.items[kept++] = *time;
    times.count = kept;
    return times;
}

static int compare_steps(const void *left, const void *right)
{
    return COMPARE(((const struct level_step *)left)->time,
                   ((const struct level_step *)right)->time);
}

level_steps breakdown_steps(const struct recording *recording, metric_id metric)
{
    level_steps steps = { 0 };
    metric_id own = recording_own_metric(recording, metric);
    ARRAY_EACH (log, recording->logs)
        if (own != NO_ID && (*log)->ops->list_breakdown_steps)
            (*log)->ops->list_breakdown_steps(*log, own, &steps);
    ARRAY_EACH (step, steps)
        step->site += recording->first_site;
    if (recording->logs.count > 1)
        ARRAY_SORT(steps, compare_steps);
    return steps;
}

size_t breakdown_count(const struct recording *recording, struct time_range range)
{
    size_t most = SIZE_MAX;
    ARRAY_EACH (log, recording->logs) {
        if (!(*log)->ops->list_breakdown_times)
            continue;
        instant_list times = { 0 };
        (*log)->ops->list_breakdown_times(*log, &times);
        size_t count = 0;
        ARRAY_EACH (time, times)
            count += *time >= range.from && *time < range.to;
        ARRAY_FREE(times);
        most = most == SIZE_MAX ? count : MAX(most, count);
    }
    return most;
}
