#include "base/regex.h"
#include "query/track_filter.h"

#include <string.h>

/* Both ends are included. */
struct number_range {
    int64_t min;
    int64_t max;
    int64_t stride;
};

/* A parsed pattern has a regex, or places, or neither. */
struct pattern {
    struct regex *label;
    ARRAY(struct number_range) places;
    struct number_range processes;
    struct number_range threads;
};

static const struct number_range EVERY_NUMBER = { INT64_MIN, INT64_MAX, 1 };

/* Takes what stands before the separator off the text. Its start is NULL after the last part. */
static struct span take_part(struct span *text, char separator)
{
    const char *end = memchr(text->start, separator, text->length);
    struct span part = end ? span_between(text->start, end) : *text;
    *text = end ? span_skip(*text, part.length + 1) : (struct span){ 0 };
    return span_trim(part);
}

/* An empty part leaves the number as it is. */
static bool parse_number(struct span part, int64_t *number, struct error *error)
{
    int64_t value = 0;
    for (size_t i = 0; i < part.length; i++) {
        int digit = part.start[i] - '0';
        if (digit < 0 || digit > 9)
            return error_set(error, "'%.*s' is not a number", (int)MIN(part.length, 40),
                             part.start);
        if (value > (INT64_MAX - digit) / 10)
            return error_set(error, "a number is too large");
        *number = value = 10 * value + digit;
    }
    return true;
}

static bool parse_range(struct span text, struct number_range *range, struct error *error)
{
    *range = EVERY_NUMBER;
    if (text.length == 0)
        return true;

    range->min = 0;
    int64_t *const parts[] = { &range->min, &range->max, &range->stride };
    size_t count = 0;
    for (; text.start; count++) {
        if (count == COUNT_OF(parts))
            return error_set(error, "a range has three parts at most");
        if (!parse_number(take_part(&text, ':'), parts[count], error))
            return false;
    }
    if (count == 1)
        range->max = range->min;
    return range->stride > 0 || error_set(error, "the stride is 0");
}

static bool parse_places(struct span text, struct pattern *pattern, struct error *error)
{
    while (text.start) {
        struct number_range range;
        struct span part = take_part(&text, ',');
        if (part.length == 0)
            return error_set(error, "a place is missing");
        if (!parse_range(part, &range, error))
            return false;
        ARRAY_PUSH(pattern->places, range);
    }
    return true;
}

static bool parse_numbers(struct span text, struct pattern *pattern, struct error *error)
{
    return parse_range(take_part(&text, ','), &pattern->processes, error) &&
           (!text.start || parse_range(take_part(&text, ','), &pattern->threads, error)) &&
           (!text.start || error_set(error, "it has two commas; give several patterns instead"));
}

static bool parse_regex(struct span text, struct pattern *pattern, struct error *error)
{
    if (text.length < 2 || !span_ends_with(text, "/"))
        return error_set(error, "the closing / is missing");
    char *expression = string_copy_span(text.start + 1, text.length - 2);
    pattern->label = regex_compile(expression, REGEX_MATCH_CASE, error);
    free(expression);
    return pattern->label != NULL;
}

/* The pattern must be freed even after a failure. */
static bool pattern_parse(const char *typed, struct pattern *pattern, struct error *error)
{
    struct span text = span_trim(span_of(typed));
    *pattern = (struct pattern){ .processes = EVERY_NUMBER, .threads = EVERY_NUMBER };
    if (span_starts_with(text, "/"))
        return parse_regex(text, pattern, error) || error_prefix(error, "in '%.200s'", typed);
    if (span_starts_with(text, "@") ? parse_places(span_skip(text, 1), pattern, error)
                                    : parse_numbers(text, pattern, error))
        return true;

    struct error cause = *error;
    return error_set(error,
                     "in '%.200s', %s. Write PROCESS,THREAD, each a number or MIN:MAX:STRIDE, as "
                     "in 0:7,1; or /REGEX/ for the label",
                     typed, cause.message);
}

static void pattern_free(struct pattern *pattern)
{
    regex_free(pattern->label);
    ARRAY_FREE(pattern->places);
}

bool track_filter_add(string_list *patterns, const char *typed, struct error *error)
{
    struct pattern pattern;
    bool is_good = pattern_parse(typed, &pattern, error);
    pattern_free(&pattern);
    if (is_good)
        string_list_add(patterns, typed);
    return is_good;
}

static bool range_has(struct number_range range, int64_t number)
{
    return range.min <= number && number <= range.max &&
           (range.stride <= 1 || (number - range.min) % range.stride == 0);
}

static void mark_places(struct number_range range, size_t count, bool *marks)
{
    for (uint64_t place = (uint64_t)range.min; place <= (uint64_t)range.max && place < count;
         place += (uint64_t)range.stride)
        marks[place] = true;
}

static bool matches(const struct pattern *pattern, const struct trace *trace,
                    const struct track *track)
{
    if (pattern->label)
        return regex_matches(pattern->label, trace_text(trace, track->label));
    return range_has(pattern->processes, track_process(track)) &&
           range_has(pattern->threads, track->thread);
}

bool track_pattern_mark(const char *text, const struct trace *trace, bool *marks,
                        struct error *error)
{
    struct pattern pattern;
    bool is_good = pattern_parse(text, &pattern, error);
    if (is_good && pattern.places.count > 0) {
        ARRAY_EACH (range, pattern.places)
            mark_places(*range, trace->tracks.count, marks);
    } else if (is_good) {
        for (track_id id = 0; id < trace->tracks.count; id++)
            marks[id] = marks[id] || matches(&pattern, trace, &trace->tracks.items[id]);
        is_good = !pattern.label || regex_check(pattern.label, error);
    }
    pattern_free(&pattern);
    return is_good;
}
