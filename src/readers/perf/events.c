#include "events.h"

static bool is_off_cpu(const char *event)
{
    return text_starts_with(event, "offcpu-time");
}

static bool counts_nanoseconds(const char *event)
{
    return text_starts_with(event, "cpu-clock") || text_starts_with(event, "task-clock") ||
           is_off_cpu(event);
}

/* The period comes first, since perf's own reports rank by it. */
static struct event_metrics metrics_of(struct builder *builder, const char *event, bool has_period)
{
    struct event_metrics metrics = { .period = NO_ID };
    if (has_period)
        metrics.period =
            builder_metric(builder, *event ? event : "period",
                           counts_nanoseconds(event) ? UNIT_NANOSECONDS : UNIT_COUNT, METRIC_SUM);
    char *samples = string_format("%s%ssamples", event, *event ? "-" : "");
    metrics.samples = builder_metric(builder, samples, UNIT_COUNT, METRIC_SUM);
    free(samples);
    return metrics;
}

/* Intel's cpu_core and cpu_atom, Arm's armv8_cortex_a53, Apple's apple_icestorm_pmu. */
static bool is_kind_of_core(struct span counter)
{
    return span_starts_with(counter, "cpu_") || span_starts_with(counter, "armv") ||
           span_starts_with(counter, "apple_");
}

/* cycles:P for cpu_atom/cycles/P, which the caller frees; NULL if no kind of core is named. */
static char *name_on_all_cores(struct span name)
{
    struct span counter, rest, event, modifiers;
    if (!span_split(name, '/', &counter, &rest) || !is_kind_of_core(counter) ||
        !span_split(rest, '/', &event, &modifiers) || event.length == 0)
        return NULL;
    span_take_prefix(&modifiers, ":");
    if (modifiers.length == 0)
        return span_copy(event);
    return string_format("%.*s:%.*s", (int)event.length, event.start, (int)modifiers.length,
                         modifiers.start);
}

/* The sum over all cores comes first, so that it is what is shown. */
static struct event add_event(struct builder *builder, const char *name, bool has_period)
{
    struct event event = { .all_cores = { NO_ID, NO_ID }, .is_off_cpu = is_off_cpu(name) };
    char *common_name = name_on_all_cores(span_of(name));
    if (common_name)
        event.all_cores = metrics_of(builder, common_name, has_period);
    free(common_name);
    event.own = metrics_of(builder, name, has_period);
    return event;
}

struct event event_table_intern(struct event_table *table, struct builder *builder,
                                struct span name, bool has_period)
{
    string_id key = name.length > 0 ? builder_string(builder, name) : NO_STRING;
    uint32_t index = id_map_row(&table->event_of_name, key);
    if (index == table->events.count)
        ARRAY_PUSH(table->events, add_event(builder, builder_text(builder, key), has_period));
    return table->events.items[index];
}

void event_table_free(struct event_table *table)
{
    ARRAY_FREE(table->events);
    id_map_free(&table->event_of_name);
}
