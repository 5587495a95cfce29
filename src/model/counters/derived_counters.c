#include "model/counters/counter.h"

#include <math.h>

static struct counter empty_like(const struct counter *counter, enum counter_type type)
{
    return (struct counter){ .name = string_copy(counter->name),
                             .unit = counter->unit,
                             .type = type,
                             .is_points = counter->is_points };
}

/* False unless the difference is a whole number of 64 bits. */
static bool subtract_exactly(const struct counter *counter, union counter_value value,
                             union counter_value base, int64_t *difference)
{
    if (counter->type == COUNTER_SIGNED)
        return !__builtin_sub_overflow(value.as_signed, base.as_signed, difference);
    return counter->type == COUNTER_UNSIGNED &&
           !__builtin_sub_overflow(value.as_unsigned, base.as_unsigned, difference);
}

/* Rounds only after subtracting, so a small step of a huge counter survives. */
static double subtract(const struct counter *counter, union counter_value value,
                       union counter_value base)
{
    int64_t exact = 0;
    return subtract_exactly(counter, value, base, &exact)
               ? (double)exact
               : counter_quantity(counter, value) - counter_quantity(counter, base);
}

struct counter counter_differences(const struct counter *counter)
{
    const struct counter_run *first = counter->runs.items;
    union counter_value value = { 0 };
    bool is_exact = true;
    ARRAY_EACH (run, counter->runs)
        is_exact &= subtract_exactly(counter, run->value, first->value, &value.as_signed);

    struct counter result = empty_like(counter, is_exact ? COUNTER_SIGNED : COUNTER_REAL);
    ARRAY_EACH (run, counter->runs) {
        if (is_exact)
            subtract_exactly(counter, run->value, first->value, &value.as_signed);
        else
            value.as_real = subtract(counter, run->value, first->value);
        counter_add_sample(&result, run->start, value);
    }
    return result;
}

/*
 * How long before the end of a run its last reading was taken. Readings that repeated the value
 * left no times, so they are taken to have come at the counter's mean pace.
 */
static instant time_since_last_reading(const struct counter *counter, instant run_length)
{
    double span = (double)(counter->last_sample - counter->runs.items[0].start);
    double readings = round((double)run_length * (double)(counter->sample_count - 1) / span);
    double most = (double)(counter->sample_count - counter->runs.count + 1);
    return MAX(run_length / (instant)CLAMP(readings, 1, most), 1);
}

struct counter counter_rates(const struct counter *counter, const struct unit *axis)
{
    static const union counter_value still = { .as_real = 0 };
    struct counter result = empty_like(counter, COUNTER_REAL);
    char *unit = string_format("%s/%s", counter->unit.name, unit_is_time(axis) ? "s" : axis->name);
    result.unit = unit_named(unit, 0);
    free(unit);

    double scale = pow(10, axis->decimals) *
                   (unit_is_time(axis) ? NANOSECONDS_PER_SECOND / unit_nanoseconds(axis) : 1);
    const struct counter_run *before = NULL;
    ARRAY_EACH (run, counter->runs) {
        /* Of several readings at one instant, the last counts. */
        if (run != &ARRAY_LAST(counter->runs) && run[1].start == run->start)
            continue;
        if (before) {
            instant length = time_since_last_reading(counter, run->start - before->start);
            double rate = subtract(counter, run->value, before->value) * scale / (double)length;
            if (run->start - length > before->start)
                counter_add_sample(&result, before->start, still);
            counter_add_sample(&result, run->start - length,
                               (union counter_value){ .as_real = rate });
        }
        before = run;
    }
    if (before && counter->last_sample > before->start)
        counter_add_sample(&result, before->start, still);
    return result;
}
