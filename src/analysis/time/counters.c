#include "analysis/time/counters.h"

#include "../engine/stages.h"
#include "analysis/time/time_range.h"

static void free_counters(void *list)
{
    counter_list_free(list);
    free(list);
}

const struct counter *counters_get(const struct result *result, size_t index)
{
    const struct trace *trace = result->trace;
    enum counter_mode mode = result->query.counter_mode;
    if (mode == COUNTERS_AS_RECORDED)
        return &trace->counters.items[index];

    counter_list *derived = memo_find(result, MEMO_COUNTERS, mode);
    if (!derived) {
        derived = NEW(counter_list);
        ARRAY_EACH (counter, trace->counters)
            ARRAY_PUSH(*derived, mode == COUNTERS_AS_RATES
                                     ? counter_rates(counter, time_axis(trace))
                                     : counter_differences(counter));
        memo_keep(result, MEMO_COUNTERS, mode, FROM_SOURCE, derived, free_counters);
    }
    return &derived->items[index];
}

bool counters_stand_alone(const struct trace *trace)
{
    return trace_has(trace, HAS_COUNTERS) && trace->sites.count == 0 &&
           !trace_has(trace, HAS_OBJECTS | HAS_TIMES);
}

char *counters_describe(const struct result *result)
{
    const struct unit *axis = time_axis(result->trace);
    if (result->query.counter_mode == COUNTERS_AS_RATES)
        return unit_is_time(axis) ? string_copy("counters, change per second")
                                  : string_format("counters, change over %s", axis->name);
    return string_copy(result->query.counter_mode == COUNTERS_AS_DIFFERENCES
                           ? "counters, change since the start"
                           : "counters");
}
