/* A builder's life, and what it is told of the recording and its costs. */
#include "model/recording_mark.h"
#include "model/resident.h"
#include "state.h"
#include "validate.h"

struct builder *builder_new(const char *path, struct progress *progress)
{
    struct trace *trace = NEW(struct trace);
    string_table_init(&trace->strings);
    trace->default_metric = NO_ID;
    ARRAY_PUSH(trace->stacks, (struct stack){ .parent = NO_ID, .location = NO_ID });
    ARRAY_PUSH(trace->recordings,
               (struct recording){ .path = string_copy(path), .axis = UNIT_NANOSECONDS });

    struct builder *builder = NEW(struct builder);
    builder->trace = trace;
    builder->recording = trace->recordings.items;
    builder->progress = progress;
    return builder;
}

struct builder *builder_fork(const struct builder *builder)
{
    struct builder *fork = NEW(struct builder);
    *fork = (struct builder){
        .trace = trace_copy(builder->trace),
        .progress = builder->progress,
        .function_index = id_table_copy(&builder->function_index),
        .location_index = id_table_copy(&builder->location_index),
        .stack_index = id_table_copy(&builder->stack_index),
        .site_index = id_table_copy(&builder->site_index),
        .has_overflowed = builder->has_overflowed,
    };
    fork->recording = fork->trace->recordings.items;
    fork->recording->is_partial = fork->recording->is_incomplete = true;
    ARRAY_EACH (log, fork->recording->logs)
        event_log_release(*log);
    fork->recording->logs.count = 0;
    return fork;
}

void builder_abandon(struct builder *builder)
{
    trace_free(builder->trace);
    id_table_free(&builder->function_index);
    id_table_free(&builder->location_index);
    id_table_free(&builder->stack_index);
    id_table_free(&builder->site_index);
    id_map_free(&builder->demangled);
    free(builder);
}

void builder_restart(struct builder *builder)
{
    struct builder *other = builder_new(builder->recording->path, builder->progress);
    struct builder fresh = *other;
    *other = *builder;
    *builder = fresh;
    builder_abandon(other);
}

static metric_id first_metric_with_costs(const struct trace *trace)
{
    for (metric_id metric = 0; metric < trace->metrics.count; metric++)
        ARRAY_EACH (cost, trace->metrics.items[metric].costs)
            if (*cost != 0)
                return metric;
    return 0;
}

static void check_resident_size(struct builder *builder)
{
    char *warning = resident_explain_excess(builder->trace);
    if (warning)
        builder_warn(builder, "%s", warning);
    free(warning);
}

struct trace *builder_finish(struct builder *builder, struct error *error)
{
    struct trace *trace = builder->trace;
    for (metric_id metric = 0; metric < trace->metrics.count; metric++) {
        builder_costs(builder, metric);
        ARRAY_PUSH(builder->recording->joined_metrics, metric);
    }
    if (trace->tracks.count == 0)
        builder_add_track(builder, (struct track){ .process = NO_PROCESS });
    builder->recording->site_count = (uint32_t)trace->sites.count;
    builder->recording->track_count = (uint32_t)trace->tracks.count;
    if (trace->default_metric == NO_ID)
        trace->default_metric = first_metric_with_costs(trace);

    bool is_valid = builder->has_overflowed ? report_overflow(error) : trace_validate(trace, error);
    if (is_valid) {
        check_resident_size(builder);
        builder->trace = NULL;
    }
    builder_abandon(builder);
    return is_valid ? trace : NULL;
}

const struct trace *builder_trace(const struct builder *builder)
{
    return builder->trace;
}

const struct recording *builder_recording(const struct builder *builder)
{
    return builder->recording;
}

struct progress *builder_progress(const struct builder *builder)
{
    return builder->progress;
}

void builder_set_format(struct builder *builder, const char *format)
{
    builder->recording->format = format;
}

void builder_set_command(struct builder *builder, char *command)
{
    string_replace(&builder->recording->command, command);
}

void builder_set_axis(struct builder *builder, struct unit axis)
{
    builder->recording->axis = axis;
}

void builder_set_sampling_period(struct builder *builder, int64_t bytes)
{
    builder->recording->sampling_period = bytes;
}

void builder_extend(struct builder *builder, instant duration)
{
    builder->recording->duration = MAX(builder->recording->duration, duration);
}

metric_id builder_add_metric(struct builder *builder, const char *name, struct unit unit,
                             enum metric_kind kind)
{
    ARRAY_PUSH(builder->trace->metrics,
               (struct metric){ .name = string_copy(name), .unit = unit, .kind = kind });
    return (metric_id)builder->trace->metrics.count - 1;
}

metric_id builder_metric(struct builder *builder, const char *name, struct unit unit,
                         enum metric_kind kind)
{
    metric_id metric = trace_find_metric(builder->trace, name);
    return metric != NO_ID ? metric : builder_add_metric(builder, name, unit, kind);
}

void builder_prefer_metric(struct builder *builder, metric_id metric)
{
    builder->trace->default_metric = metric;
}

void builder_time_metric(struct builder *builder, metric_id metric, enum timing timing)
{
    builder->trace->metrics.items[metric].is_timed = true;
    builder->trace->metrics.items[metric].is_snapshot = timing == TIMED_BY_SNAPSHOT;
}

void builder_mark_short(struct builder *builder, metric_id metric)
{
    builder->trace->metrics.items[metric].is_short = true;
}

int64_t *builder_costs(struct builder *builder, metric_id metric)
{
    struct metric *owner = &builder->trace->metrics.items[metric];
    size_t count = builder->trace->sites.count;

    /* Pages that stay untouched cost nothing, and few sites leak or hold anything at the peak. */
    if (!owner->costs.items && count > 0) {
        owner->costs.items = NEW_ARRAY(int64_t, count);
        owner->costs.count = owner->costs.capacity = count;
    }
    ARRAY_EXTEND(owner->costs, count, 0);
    return owner->costs.items;
}

void builder_add_cost(struct builder *builder, metric_id metric, site_id site, int64_t amount)
{
    int64_t *cost = &builder_costs(builder, metric)[site];
    builder->has_overflowed |= __builtin_add_overflow(*cost, amount, cost);
}

void builder_note_overflow(struct builder *builder)
{
    builder->has_overflowed = true;
}

struct counter *builder_add_counter(struct builder *builder, const char *name, struct unit unit,
                                    enum counter_type type)
{
    ARRAY_PUSH(builder->trace->counters,
               (struct counter){ .name = string_copy(name), .unit = unit, .type = type });
    return &ARRAY_LAST(builder->trace->counters);
}

struct counter *builder_counter(struct builder *builder, size_t index)
{
    return &builder->trace->counters.items[index];
}

void builder_add_embedded_rule(struct builder *builder, struct span line)
{
    ARRAY_PUSH(builder->trace->embedded_rules, span_copy(line));
}

void builder_add_builtin_rule(struct builder *builder, const char *line)
{
    string_list_add(&builder->trace->builtin_rules, line);
}

void builder_add_log(struct builder *builder, struct event_log *log)
{
    ARRAY_PUSH(builder->recording->logs, log);
}

void builder_warn(struct builder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(builder->trace->warnings, string_vformat(format, arguments));
    va_end(arguments);
}

void builder_warn_incomplete(struct builder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(builder->trace->warnings, string_vformat(format, arguments));
    va_end(arguments);
    builder->recording->is_incomplete = true;
}

void builder_await_workers(struct builder *builder, struct span processes)
{
    if (!builder->recording->lacks_workers)
        builder_warn(builder, WORKERS_WARNING);
    builder->recording->lacks_workers = true;
    builder->recording->workers = string_table_intern(&builder->trace->strings, processes);
}
