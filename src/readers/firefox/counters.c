/* A file has each counter's changes. Memory is shown as their running sum, the rest as rates. */
#include "import.h"

struct display {
    bool is_sum;
    struct unit unit;
    double scale; /* from the change in a second to the unit */
};

static struct display display_of(const struct profile *profile, const struct process *process,
                                 const struct profile_counter *counter)
{
    const char *category = profile_text(profile, counter->category);
    const char *graph = profile_text(profile, counter->graph_type);
    const char *unit = profile_text(profile, counter->unit);
    const char *cpu_unit = profile_text(profile, process->cpu_unit);
    bool is_memory = text_equals(category, "Memory");
    bool is_bytes = is_memory || text_equals(category, "Bandwidth") || text_equals(unit, "bytes");

    if (*graph ? text_equals(graph, "line-accumulated") : is_memory)
        return (struct display){ .is_sum = true, .unit = is_bytes ? UNIT_BYTES : UNIT_COUNT };
    if (is_bytes)
        return (struct display){ .unit = unit_named("bytes/s", 0), .scale = 1 };
    if (text_equals(category, "power")) /* counted in picowatt-hours */
        return (struct display){ .unit = unit_named("watts", 0), .scale = 3600e-12 };
    if (text_equals(category, "CPU") && text_equals(cpu_unit, "ns"))
        return (struct display){ .unit = unit_named("cores", 0), .scale = 1e-9 };
    if (text_equals(category, "CPU") && text_equals(cpu_unit, "µs"))
        return (struct display){ .unit = unit_named("cores", 0), .scale = 1e-6 };
    return (struct display){ .unit = unit_named("per second", 0), .scale = 1 };
}

/* Every process has a `malloc`, so the name says whose it is. */
static char *name_of(const struct profile *profile, const struct process *process,
                     const struct profile_counter *counter)
{
    text_id pid = counter->pid;
    if (pid == NO_STRING && profile->is_gecko && process->threads.count > 0)
        pid = process->threads.items[0].pid;
    return string_format("%s%s%s", profile_text(profile, counter->name),
                         pid != NO_STRING ? ":" : "", profile_text(profile, pid));
}

/* The first row holds all that happened before the recording, so it counts as no change. */
static void add_readings(struct import *import, const struct process *process,
                         const struct rows *rows, struct display display, struct counter *counter)
{
    cell sum = 0;
    union counter_value value = { 0 };
    instant previous = import_time(import, process, rows, 0);
    for (size_t row = 0; row < rows->count && import_goes_on(import, row); row++) {
        instant time = import_time(import, process, rows, row);
        cell change = column_get(&rows->weight, row);
        sum += row > 0 && !isnan(change) ? change : 0;
        if (display.is_sum) {
            value.as_signed = import_amount(import, sum);
        } else if (time > previous) {
            value.as_real =
                (double)(sum * display.scale * NANOSECONDS_PER_SECOND / (cell)(time - previous));
            sum = 0;
        }
        previous = MAX(previous, time);
        counter_add_sample(counter, previous, value);
    }
}

void import_counters(struct import *import, const struct process *process)
{
    ARRAY_EACH (source, process->counters) {
        if (source->readings.count == 0)
            continue;
        struct display display = display_of(import->profile, process, source);
        char *name = name_of(import->profile, process, source);
        struct counter *counter = builder_add_counter(
            import->builder, name, display.unit, display.is_sum ? COUNTER_SIGNED : COUNTER_REAL);
        add_readings(import, process, &source->readings, display, counter);
        free(name);
    }
}
