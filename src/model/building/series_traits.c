/* What a builder is told of snapshots, and of a series of them. */
#include "state.h"

void builder_set_moment(struct builder *builder, struct heap_moment moment)
{
    builder->recording->moment = moment;
}

void builder_take_traits(struct builder *builder, const struct trace *snapshot)
{
    struct recording *recording = builder->recording;
    const struct recording *own = trace_subject(snapshot);
    struct trace *trace = builder->trace;

    ARRAY_EACH (metric, snapshot->metrics)
        builder_metric(builder, metric->name, metric->unit, metric->kind);
    if (!recording->format) {
        recording->format = own->format;
        recording->command = string_copy(own->command);
        trace->builtin_rules = string_list_copy(&snapshot->builtin_rules);
        trace->default_metric =
            trace_find_metric(trace, snapshot->metrics.items[snapshot->default_metric].name);
    }
    recording->lacks_names |= own->lacks_names;
    recording->sampling_period = MAX(recording->sampling_period, own->sampling_period);
}

void builder_set_series(struct builder *builder, const char *path, struct series_facts facts)
{
    string_replace(&builder->recording->path, string_copy(path));
    builder->recording->series = facts;
}

void builder_settle(struct builder *fork)
{
    fork->recording->is_partial = fork->recording->is_incomplete = false;
}

void builder_set_share_read(struct builder *fork, double share)
{
    fork->recording->share_read = share;
}
