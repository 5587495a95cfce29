#include "model/trace.h"

#include <assert.h>

static void unshare_recording(struct recording *recording)
{
    assert(!recording->objects);
    recording->path = string_copy(recording->path);
    recording->command = string_copy(recording->command);
    ARRAY_UNSHARE(recording->logs);
    ARRAY_EACH (log, recording->logs)
        event_log_hold(*log);
    ARRAY_UNSHARE(recording->joined_metrics);
    ARRAY_UNSHARE(recording->allocator_calls);
}

struct trace *trace_borrow(const struct trace *lender)
{
    struct trace *trace = memory_copy(lender, 1, sizeof *trace);
    trace->lender = lender;
    ARRAY_UNSHARE(trace->strings.bytes);
    ARRAY_UNSHARE(trace->strings.starts);
    trace->strings.index = id_table_copy(&lender->strings.index);
    ARRAY_UNSHARE(trace->functions);
    ARRAY_UNSHARE(trace->frames);
    ARRAY_UNSHARE(trace->locations);
    ARRAY_UNSHARE(trace->mappings);
    ARRAY_UNSHARE(trace->recordings);
    ARRAY_EACH (recording, trace->recordings)
        ARRAY_UNSHARE(recording->sites_of_new);
    trace->warnings = string_list_copy(&lender->warnings);
    return trace;
}

struct trace *trace_copy(const struct trace *original)
{
    struct trace *trace = trace_borrow(original);
    trace->lender = NULL;
    ARRAY_UNSHARE(trace->segments);
    ARRAY_UNSHARE(trace->stacks);
    ARRAY_UNSHARE(trace->tracks);
    ARRAY_UNSHARE(trace->tags);
    ARRAY_UNSHARE(trace->sites);

    ARRAY_UNSHARE(trace->metrics);
    ARRAY_EACH (metric, trace->metrics) {
        metric->name = string_copy(metric->name);
        ARRAY_UNSHARE(metric->costs);
    }
    ARRAY_UNSHARE(trace->counters);
    ARRAY_EACH (counter, trace->counters) {
        counter->name = string_copy(counter->name);
        ARRAY_UNSHARE(counter->runs);
    }
    ARRAY_EACH (recording, trace->recordings)
        unshare_recording(recording);

    trace->embedded_rules = string_list_copy(&original->embedded_rules);
    trace->builtin_rules = string_list_copy(&original->builtin_rules);
    trace->counter_files = string_list_copy(&original->counter_files);
    return trace;
}
