#include "base/units.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct unit UNIT_BYTES = { .name = "bytes" };
const struct unit UNIT_COUNT = { .name = "count" };
const struct unit UNIT_NANOSECONDS = { .name = "nanoseconds" };

struct prefix {
    const char *symbol;
    double factor;
    double below; /* the next prefix takes over here, where rounding would give a fourth digit */
};

static const struct prefix byte_prefixes[] = {
    { " B", 1, 999.5 },        { " kB", 1e3, 999.5 },  { " MB", 1e6, 999.5 },
    { " GB", 1e9, 999.5 },     { " TB", 1e12, 999.5 }, { " PB", 1e15, 999.5 },
    { " EB", 1e18, INFINITY },
};

static const struct prefix time_prefixes[] = {
    { " ns", 1, 999.5 }, { " us", 1e3, 999.5 }, { " ms", 1e6, 999.5 },
    { " s", 1e9, 600 },  { " min", 6e10, 180 }, { " h", 3.6e12, INFINITY },
};

static const struct prefix count_prefixes[] = {
    { " M", 1e6, 999.5 },  { " G", 1e9, 999.5 },     { " T", 1e12, 999.5 },
    { " P", 1e15, 999.5 }, { " E", 1e18, INFINITY },
};

struct unit unit_named(const char *name, int decimals)
{
    struct unit unit = { .decimals = decimals };
    snprintf(unit.name, sizeof unit.name, "%s", name);
    return unit;
}

struct unit unit_spelt(const char *text, int decimals)
{
    static const char *const spellings[][4] = {
        { "count", "", "#" },
        { "bytes", "byte", "b" },
        { "nanoseconds", "nanosecond", "nsec", "ns" },
        { "microseconds", "microsecond", "usec", "us" },
        { "milliseconds", "millisecond", "msec", "ms" },
        { "seconds", "second", "sec", "s" },
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        for (size_t k = 0; k < COUNT_OF(spellings[i]) && spellings[i][k]; k++)
            if (span_equals_in_any_case(span_of(text), spellings[i][k]))
                return unit_named(spellings[i][0], decimals);
    return unit_named(text, decimals);
}

double unit_nanoseconds(const struct unit *unit)
{
    static const char *const names[] = { "nanoseconds", "microseconds", "milliseconds", "seconds" };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(unit->name, names[i]) == 0)
            return pow(1000, (double)i);
    return 0;
}

bool unit_is_bytes(const struct unit *unit)
{
    return strcmp(unit->name, UNIT_BYTES.name) == 0;
}

bool unit_is_time(const struct unit *unit)
{
    return unit_nanoseconds(unit) > 0;
}

/* Three significant digits. */
static struct amount_text format_prefixed(const struct prefix *prefix, double quantity)
{
    while (isfinite(prefix->below) && fabs(quantity) / prefix->factor >= prefix->below)
        prefix++;

    double scaled = quantity / prefix->factor;
    int decimals = (fabs(scaled) < 9.995) + (fabs(scaled) < 99.95);
    if (prefix->factor == 1 && scaled == round(scaled))
        decimals = 0;

    struct amount_text result;
    snprintf(result.text, sizeof result.text, "%.*f%s", decimals, scaled, prefix->symbol);
    return result;
}

struct amount_text format_quantity(const struct unit *unit, double quantity)
{
    if (unit_is_bytes(unit))
        return format_prefixed(byte_prefixes, quantity);
    if (unit_is_time(unit) && quantity == 0)
        return (struct amount_text){ "0 s" };
    if (unit_is_time(unit))
        return format_prefixed(time_prefixes, quantity * unit_nanoseconds(unit));
    if (!(fabs(quantity) < 999999.5))
        return format_prefixed(count_prefixes, quantity);
    if (fabs(quantity) >= 999.5 || quantity == round(quantity))
        return format_count(llround(quantity));

    struct amount_text result;
    snprintf(result.text, sizeof result.text, "%.*g", fabs(quantity) < 1 ? 3 : 4, quantity);
    return result;
}

struct amount_text format_amount(const struct unit *unit, int64_t amount)
{
    return format_quantity(unit, (double)amount / pow(10, unit->decimals));
}

struct amount_text format_with_unit(const struct unit *unit, int64_t amount)
{
    struct amount_text result = format_amount(unit, amount);
    size_t length = strlen(result.text);
    struct span name = span_of(unit->name);
    if (text_equals(result.text, "1"))
        span_take_suffix(&name, "s");
    if (!unit_is_time(unit) && !unit_is_bytes(unit))
        snprintf(result.text + length, sizeof result.text - length, " %.*s", (int)name.length,
                 name.start);
    return result;
}

struct amount_text format_change(const struct unit *unit, int64_t amount)
{
    struct amount_text result;
    snprintf(result.text, sizeof result.text, "%s%.38s", amount > 0 ? "+" : "",
             format_amount(unit, amount).text);
    return result;
}

struct amount_text format_exact(const struct unit *unit, int64_t amount)
{
    uint64_t magnitude = amount < 0 ? -(uint64_t)amount : (uint64_t)amount;
    uint64_t scale = 1;
    for (int i = 0; i < unit->decimals; i++)
        scale *= 10;

    struct amount_text result;
    char *end = result.text;
    end += sprintf(end, "%s%" PRIu64, amount < 0 ? "-" : "", magnitude / scale);
    if (magnitude % scale != 0)
        *end++ = '.';
    for (magnitude %= scale; magnitude != 0; magnitude %= scale) {
        scale /= 10;
        *end++ = (char)('0' + magnitude / scale);
    }
    *end = '\0';
    return result;
}

/* Seventeen digits always read back the same; fifteen usually do, and look as typed. */
struct amount_text format_real(double value)
{
    struct amount_text result;
    snprintf(result.text, sizeof result.text, "%.15g", value);
    if (strtod(result.text, NULL) != value)
        snprintf(result.text, sizeof result.text, "%.17g", value);
    return result;
}

struct amount_text format_bytes(int64_t bytes)
{
    return format_amount(&UNIT_BYTES, bytes);
}

struct amount_text format_duration(int64_t nanoseconds)
{
    return format_amount(&UNIT_NANOSECONDS, nanoseconds);
}

struct amount_text format_count(int64_t count)
{
    struct amount_text plain = format_exact(&UNIT_COUNT, count);
    struct amount_text result;
    char *end = result.text;
    for (const char *digit = plain.text; *digit; digit++) {
        size_t remaining = strlen(digit + 1);
        *end++ = *digit;
        if (*digit != '-' && remaining > 0 && remaining % 3 == 0)
            *end++ = ',';
    }
    *end = '\0';
    return result;
}

struct amount_text format_percent(int64_t part, int64_t whole)
{
    if (whole == 0)
        return (struct amount_text){ "-" };

    double percent = 100.0 * (double)part / fabs((double)whole);
    if (fabs(percent) >= 9999.5)
        return percent > 0 ? (struct amount_text){ ">9999%" } : (struct amount_text){ "<-999%" };

    if (fabs(percent) < 0.05)
        return (struct amount_text){ "0.0%" }; /* never with a minus sign */

    struct amount_text result;
    snprintf(result.text, sizeof result.text, "%.*f%%", fabs(percent) < 99.95, percent);
    return result;
}
