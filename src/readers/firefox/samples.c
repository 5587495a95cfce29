#include "import.h"

enum {
    FRACTION_DECIMALS = 6
};

/* Threads of different weight types are never added together. The first is the default. */
static const struct weight_type {
    const char *spelling;
    const char *metric;
    const struct unit *unit;
    cell scale;
} weight_types[] = {
    { "samples", "samples", &UNIT_COUNT, 1 },
    { "tracing-ms", "time", &UNIT_NANOSECONDS, NANOSECONDS_PER_MILLISECOND },
    { "bytes", "bytes", &UNIT_BYTES, 1 },
};

/* NULL for one that is unknown. */
static const struct weight_type *weight_type_of(const struct import *import,
                                                const struct rows *samples)
{
    const char *spelling = profile_text(import->profile, samples->weight_type);
    for (size_t i = 0; i < COUNT_OF(weight_types); i++)
        if (!*spelling || text_equals(spelling, weight_types[i].spelling))
            return &weight_types[i];
    return NULL;
}

static bool has_fractions(const struct column *weights)
{
    for (size_t row = 0; weights->width != WIDTH_INT32 && row < weights->count; row++)
        if (column_get(weights, row) > floorl(column_get(weights, row)))
            return true;
    return false;
}

static struct unit unit_of_weights(struct import *import, const struct weight_type *type)
{
    struct unit unit = *type->unit;
    ARRAY_EACH (process, import->profile->processes)
        ARRAY_EACH (thread, (*process)->threads)
            if (type->scale == 1 && weight_type_of(import, &thread->samples) == type &&
                has_fractions(&thread->samples.weight))
                unit.decimals = FRACTION_DECIMALS;
    return unit;
}

void import_sample_metrics(struct import *import)
{
    struct builder *builder = import->builder;
    ARRAY_EACH (process, import->profile->processes) {
        ARRAY_EACH (thread, (*process)->threads) {
            const struct weight_type *type = weight_type_of(import, &thread->samples);
            if (type && thread->samples.count > 0 &&
                trace_find_metric(builder_trace(builder), type->metric) == NO_ID)
                builder_add_metric(builder, type->metric, unit_of_weights(import, type),
                                   METRIC_SUM);
        }
    }
}

/* How a column's numbers become costs. */
struct charge {
    const char *name;
    struct unit unit;
    cell scale;
    metric_id metric; /* NO_ID until there is something to charge */
};

static struct charge cpu_charge(const struct scope *scope)
{
    const char *unit = profile_text(scope->import->profile, scope->process->cpu_unit);
    if (text_equals(unit, "ns"))
        return (struct charge){ "cpu", UNIT_NANOSECONDS, 1, NO_ID };
    if (text_equals(unit, "µs"))
        return (struct charge){ "cpu", UNIT_NANOSECONDS, 1000, NO_ID };
    if (text_equals(unit, "variable CPU cycles"))
        return (struct charge){ "cycles", UNIT_COUNT, 1, NO_ID };
    return (struct charge){ 0 };
}

static void apply_charge(struct import *import, struct charge *charge, struct activity sample,
                         cell value)
{
    if (charge->metric == NO_ID)
        charge->metric = builder_metric(import->builder, charge->name, charge->unit, METRIC_SUM);
    sample.metric = charge->metric;
    sample.amount = import_amount(import, value * charge->scale);
    sample_log_add(import->log, import->builder, sample);
}

void import_samples(const struct scope *scope)
{
    struct import *import = scope->import;
    const struct rows *rows = &scope->thread->samples;
    if (rows->count == 0)
        return;
    const struct weight_type *type = weight_type_of(import, rows);
    if (!type) {
        scope_fail(scope, "its weights are of the unknown type '%.40s'",
                   profile_text(import->profile, rows->weight_type));
        return;
    }

    struct charge cpu = cpu_charge(scope);
    struct charge weight = { .metric =
                                 trace_find_metric(builder_trace(import->builder), type->metric) };
    int decimals = builder_trace(import->builder)->metrics.items[weight.metric].unit.decimals;
    weight.scale = type->scale * powl(10, decimals);

    for (size_t row = 0; row < rows->count && import_goes_on(import, row); row++) {
        instant time = import_time(import, scope->process, rows, row);
        struct activity sample = { .from = time, .to = time };
        sample.site = scope_site(scope, rows, row, scope->track);
        if (sample.site == NO_ID)
            continue;

        cell value = column_get(&rows->weight, row);
        apply_charge(import, &weight, sample, isnan(value) ? 1 : value);

        /* The first row's CPU time was used before the recording. */
        value = column_get(&rows->cpu, row);
        if (!cpu.name || row == 0 || !(value > 0))
            continue;

        /* When a thread's clock steps back, samply's unsigned difference comes to nearly 2^64. */
        if (value * cpu.scale < COST_LIMIT)
            apply_charge(import, &cpu, sample, value);
        else
            import->wrapped_cpu_deltas++;
    }
}
