#include "analysis/counters.h"

#include "analysis/time_range.h"

const struct counter *counters_get(const struct analysis *analysis, size_t index)
{
    return analysis->query.counter_mode == COUNTERS_AS_RECORDED
               ? &analysis->trace->counters.items[index]
               : &analysis->derived_counters.items[index];
}

bool counters_are_charted(const struct trace *trace)
{
    return trace->counters.count > 0 && trace_duration(trace) > 0;
}

bool counters_stand_alone(const struct trace *trace)
{
    return counters_are_charted(trace) && trace->sites.count == 0 && !time_is_known(trace);
}

char *counters_describe(const struct analysis *analysis)
{
    const struct unit *axis = time_axis(analysis->trace);
    if (analysis->query.counter_mode == COUNTERS_AS_RATES)
        return unit_is_time(axis) ? string_copy("counters, change per second")
                                  : string_format("counters, change over %s", axis->name);
    return string_copy(analysis->query.counter_mode == COUNTERS_AS_DIFFERENCES
                           ? "counters, change since the start"
                           : "counters");
}

void counters_derive(struct analysis *analysis, enum counter_mode mode)
{
    if (mode == analysis->query.counter_mode)
        return;

    counter_list_free(&analysis->derived_counters);
    if (mode == COUNTERS_AS_RECORDED)
        return;
    ARRAY_EACH (counter, analysis->trace->counters)
        ARRAY_PUSH(analysis->derived_counters,
                   mode == COUNTERS_AS_RATES ? counter_rates(counter, time_axis(analysis->trace))
                                             : counter_differences(counter));
}
