#include "model/counters/counter.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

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

void counter_list_free(counter_list *counters)
{
    ARRAY_EACH (counter, *counters)
        counter_free(counter);
    ARRAY_FREE(*counters);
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
        if (counter->type == COUNTER_REAL && isnan(summary->lowest.as_real))
            summary->lowest = summary->highest = value;
        if (is_below(counter->type, value, summary->lowest))
            summary->lowest = value;
        if (is_below(counter->type, summary->highest, value))
            summary->highest = value;
    }
    return true;
}

bool counter_summarize_starts(const struct counter *counter, struct time_range range,
                              struct counter_summary *summary)
{
    size_t run = run_before(counter, range.from);
    if (run < counter->runs.count && counter->runs.items[run].start < range.from)
        run++;
    if (run >= counter->runs.count || counter->runs.items[run].start >= range.to)
        return false;
    range.from = counter->runs.items[run].start;
    return counter_summarize(counter, range, summary);
}

union counter_value counter_extreme(const struct counter *counter,
                                    const struct counter_summary *summary)
{
    return -counter_quantity(counter, summary->lowest) > counter_quantity(counter, summary->highest)
               ? summary->lowest
               : summary->highest;
}

double counter_quantity(const struct counter *counter, union counter_value value)
{
    if (counter->type == COUNTER_REAL)
        return value.as_real;
    return counter->type == COUNTER_SIGNED ? (double)value.as_signed : (double)value.as_unsigned;
}

struct amount_text counter_format_quantity(const struct counter *counter, double quantity)
{
    struct unit unit = counter->unit;
    size_t length = strcspn(unit.name, "/");
    const char *per = counter->unit.name + length;
    unit.name[length] = '\0';

    struct amount_text result;
    snprintf(result.text, sizeof result.text, "%.35s%.4s", format_quantity(&unit, quantity).text,
             text_equals(per, "/s") || text_equals(per, "/s/s") ? per : "");
    return result;
}

struct amount_text counter_format(const struct counter *counter, union counter_value value)
{
    return counter_format_quantity(counter, counter_quantity(counter, value));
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
