#include "model/joining/combine.h"

static bool check_donor(const struct trace *trace, const struct trace *donor, struct error *error)
{
    const char *name = recording_name(trace_subject(donor));
    const struct unit *axis = &trace_subject(trace)->axis;
    if (donor->counters.count == 0)
        return error_set(error, "%s has no counters; 'stackdive record' writes such files", name);
    if (!text_equals(axis->name, trace_subject(donor)->axis.name))
        return error_set(error,
                         "the counters of %s cannot be placed in a trace whose clock counts %s",
                         name, axis->name);
    return true;
}

/* heaptrack stops at an exec, and loses the end of its buffer to a fatal signal. */
static void warn_of_overhang(struct trace *trace, const struct recording *source)
{
    instant duration = trace_duration(trace);
    instant overhang = source->duration - duration;
    if (duration == 0 || overhang <= NANOSECONDS_PER_SECOND || overhang <= duration / 10)
        return;

    ARRAY_EACH (recording, trace->recordings)
        recording->is_incomplete |= !recording->is_base;
    string_list_format(&trace->warnings,
                       "the trace ends %s before its counters, as when a program is "
                       "killed or runs another by exec; open %s alone to see them all",
                       format_duration(overhang).text, recording_name(source));
}

bool trace_adopt_counters(struct trace *trace, struct trace *donor, struct error *error)
{
    bool is_fit = check_donor(trace, donor, error);
    if (is_fit) {
        const struct recording *source = trace_subject(donor);
        ARRAY_EACH (counter, donor->counters) {
            string_replace(&counter->name, trace_unused_counter_name(trace, counter->name));
            ARRAY_PUSH(trace->counters, *counter);
        }
        donor->counters.count = 0;
        ARRAY_EACH (warning, donor->warnings)
            if (!trace_is_partial(trace) || !text_equals(*warning, COUNTERS_UNFINISHED))
                string_list_format(&trace->warnings, "%s: %s", recording_name(source), *warning);
        string_list_add(&trace->counter_files, source->path);

        if (!trace_is_partial(trace))
            warn_of_overhang(trace, source);

        /* A trace without a clock takes that of the counters, so that they can be charted. */
        if (trace_duration(trace) == 0)
            ARRAY_LAST(trace->recordings).duration = source->duration;
    }
    trace_free(donor);
    return is_fit;
}
