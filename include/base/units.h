/* Amounts as people read them, and exactly, as programs do. 1 kB is 1000 B. */
#pragma once

#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>

#define NANOSECONDS_PER_MICROSECOND INT64_C(1000)
#define NANOSECONDS_PER_MILLISECOND INT64_C(1000000)
#define NANOSECONDS_PER_SECOND INT64_C(1000000000)

enum {
    MOST_DECIMALS = 18
};

/* A stored amount of v means v / 10^decimals of the named unit. */
struct unit {
    /* "bytes", "seconds", "milliseconds", "microseconds" and "nanoseconds" are shown with the
     * prefix that suits the amount; any other name is shown as a plain number. */
    char name[32];
    int decimals; /* 0 to MOST_DECIMALS */
};

extern const struct unit UNIT_BYTES;
extern const struct unit UNIT_COUNT;
extern const struct unit UNIT_NANOSECONDS;

struct unit unit_named(const char *name, int decimals);

/* The same for a name that a profiler may have abbreviated, such as "ms" or "B". */
struct unit unit_spelt(const char *text, int decimals);

bool unit_is_bytes(const struct unit *unit);
bool unit_is_time(const struct unit *unit);

/* 0 for a unit that is no time. */
double unit_nanoseconds(const struct unit *unit);

/* Returned by value, so that a call can stand in an argument list: format_count(n).text */
struct amount_text {
    char text[40];
};

/* For people, in about eight columns: "3.44 MB", "7,511", "1.42 s". */
struct amount_text format_amount(const struct unit *unit, int64_t amount);

/* The same where no heading names the unit, so a plain number gets it: "9.32 M instructions". */
struct amount_text format_with_unit(const struct unit *unit, int64_t amount);

/* As format_amount, with a plus sign on what is above zero. */
struct amount_text format_change(const struct unit *unit, int64_t amount);

/* For people, of a quantity that is already in the unit, without its decimals. */
struct amount_text format_quantity(const struct unit *unit, double quantity);

/* For programs: "3437730", "274.321". */
struct amount_text format_exact(const struct unit *unit, int64_t amount);

/* A finite number, so that it reads back the same. */
struct amount_text format_real(double value);

struct amount_text format_bytes(int64_t bytes);
struct amount_text format_duration(int64_t nanoseconds);

/* Every digit, grouped: "1,234,567". */
struct amount_text format_count(int64_t count);

/* "12.5%", or "-" where there is no whole. */
struct amount_text format_percent(int64_t part, int64_t whole);

/*
 * Reads "1.5", "250ms", "2 min", "4k", "1.5MB" or "2GiB", as suits the unit; a bare time is in
 * seconds. It rounds up to what the unit can store, and stops at INT64_MAX.
 */
bool parse_amount(const struct unit *unit, struct span text, int64_t *amount);

/* As parse_amount reads it back exactly: "700ms", "3.21s". */
struct amount_text format_typed(const struct unit *unit, int64_t amount);

/* For people, with the digits to tell it from another place on an axis that is `step` away. */
struct amount_text format_position(const struct unit *unit, int64_t amount, int64_t step);

static inline int64_t amount_magnitude(int64_t amount)
{
    return amount < 0 ? -amount : amount;
}
