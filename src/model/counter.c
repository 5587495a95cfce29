#include "model/counter.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

void counter_add_sample(struct counter *counter, instant time, union counter_value value)
{
    if (counter->runs.count == 0 ||
        ARRAY_LAST(counter->runs).value.as_unsigned != value.as_unsigned)
        ARRAY_PUSH(counter->runs, (struct counter_run){ .start = time, .value = value });
    counter->sample_count++;
    counter->last_sample = time;
}

void counter_free(struct counter *counter)
{
    free(counter->name);
    ARRAY_FREE(counter->runs);
}

static bool is_below(enum counter_type type, union counter_value left, union counter_value right)
{
    if (type == COUNTER_REAL)
        return left.as_real < right.as_real;
    return type == COUNTER_SIGNED ? left.as_signed < right.as_signed
                                  : left.as_unsigned < right.as_unsigned;
}

/* The last run that started before the time; failing that, the first one. */
static size_t run_before(const struct counter *counter, instant time)
{
    size_t low = 0;
    for (size_t high = counter->runs.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (counter->runs.items[middle].start < time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

bool counter_summarize(const struct counter *counter, struct time_range range,
                       struct counter_summary *summary)
{
    const struct counter_run *runs = counter->runs.items;
    size_t run = run_before(counter, range.from);
    if (run + 1 < counter->runs.count && runs[run].start < range.from &&
        runs[run + 1].start == range.from)
        run++;
    if (run >= counter->runs.count || runs[run].start >= range.to)
        return false;

    union counter_value value = runs[run].value;
    *summary = (struct counter_summary){ value, value, value, value };
    for (; run < counter->runs.count && runs[run].start < range.to; run++) {
        summary->last = value = runs[run].value;
        if (is_below(counter->type, value, summary->lowest))
            summary->lowest = value;
        if (is_below(counter->type, summary->highest, value))
            summary->highest = value;
    }
    return true;
}

double counter_quantity(const struct counter *counter, union counter_value value)
{
    if (counter->type == COUNTER_REAL)
        return value.as_real;
    return counter->type == COUNTER_SIGNED ? (double)value.as_signed : (double)value.as_unsigned;
}

struct amount_text counter_format_exact(const struct counter *counter, union counter_value value)
{
    struct amount_text result = { "null" };
    if (counter->type == COUNTER_SIGNED) {
        snprintf(result.text, sizeof result.text, "%" PRId64, value.as_signed);
    } else if (counter->type == COUNTER_UNSIGNED) {
        snprintf(result.text, sizeof result.text, "%" PRIu64, value.as_unsigned);
    } else if (isfinite(value.as_real)) {
        result = format_real(value.as_real);
    }
    return result;
}
