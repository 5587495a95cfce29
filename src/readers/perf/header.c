/*
 * A sample's first line. The thread's name comes first and may hold anything, so the line is read
 * outwards from an anchor: the time, or else the event, or else the end.
 */
#include "../words.h"
#include "syntax.h"

#include <string.h>

enum {
    MICROSECOND_DECIMALS = 6,
    NANOSECOND_DECIMALS = 9,

    /* perf pads its columns, which tells a period from an id and from an address. */
    PERIOD_WIDTH = 10,
    ADDRESS_WIDTH = 16,

    LONGEST_THREAD_NAME = 15,
};

/*
 * Old simpleperf does not pad its microseconds: 7.8374 comes just after 6.999999. perf prints
 * 64 bits without a sign, so a step back in time reads as nearly 2^64 nanoseconds.
 */
static bool parse_time(struct span word, instant *time)
{
    struct span whole, decimals;
    span_split(word, '.', &whole, &decimals);
    int64_t seconds;
    int64_t fraction;
    if (decimals.length > NANOSECOND_DECIMALS || !word_to_number(whole, &seconds) ||
        !word_to_number(decimals, &fraction))
        return false;

    for (size_t i = MAX(decimals.length, MICROSECOND_DECIMALS); i < NANOSECOND_DECIMALS; i++)
        fraction *= 10;
    uint64_t nanoseconds;
    if (__builtin_mul_overflow(seconds, NANOSECONDS_PER_SECOND, &nanoseconds) ||
        __builtin_add_overflow(nanoseconds, fraction, &nanoseconds))
        return false;
    *time = (instant)nanoseconds;
    return *time > -COST_LIMIT && *time < COST_LIMIT;
}

static bool parse_id(struct span word, int64_t *id)
{
    *id = -1;
    return span_equals(word, "-1") || (word_to_number(word, id) && *id <= UINT32_MAX);
}

static bool is_processor(struct span word)
{
    int64_t number;
    return span_starts_with(word, "[") && span_take_suffix(&word, "]") &&
           (span_equals(word, "[-01") || parse_id(span_skip(word, 1), &number));
}

static bool is_flags(struct span word)
{
    for (size_t i = 0; i < word.length; i++)
        if (!strchr("KUHGgMESp", word.start[i]))
            return false;
    return true;
}

/* In the pattern, 0 stands for any digit. */
static bool starts_like(struct span word, const char *pattern)
{
    for (size_t i = 0; pattern[i]; i++)
        if (i == word.length ||
            (pattern[i] == '0' ? !is_decimal_digit(word.start[i]) : word.start[i] != pattern[i]))
            return false;
    return true;
}

/* COMM [PID/]TID [[CPU]] [FLAGS] [DATE TIME-OF-DAY] */
static bool parse_thread(struct span text, struct perf_header *header)
{
    struct span word = take_last_word(&text);
    if (starts_like(word, "00:00:00.0") && starts_like(take_last_word(&text), "0000-00-00"))
        word = take_last_word(&text);
    if (is_flags(word))
        word = take_last_word(&text);
    if (is_processor(word))
        word = take_last_word(&text);

    struct span first, second;
    bool has_both = span_split(word, '/', &first, &second);
    int64_t process = NO_PROCESS;
    int64_t thread;
    if ((has_both && !parse_id(first, &process)) || !parse_id(has_both ? second : first, &thread))
        return false;

    header->thread_name = span_trim(text);
    header->process = process;
    header->thread = thread;
    header->has_thread = true;
    return true;
}

/* [PERIOD] [EVENT:] [TAIL] */
static void parse_after_time(struct span text, struct perf_header *header)
{
    struct span after_first = text;
    struct span first = take_first_word(&after_first);
    struct span after_second = after_first;
    struct span second = take_first_word(&after_second);

    bool is_narrow = span_end(first) - text.start <= ADDRESS_WIDTH;
    header->has_period =
        (is_narrow || span_ends_with(second, ":")) && word_to_number(first, &header->period);
    struct span event = header->has_period ? second : first;
    if (span_take_suffix(&event, ":")) {
        header->event = event;
        header->tail = header->has_period ? after_second : after_first;
    } else {
        header->tail = header->has_period ? after_first : text;
    }
}

/* The thread and [PERIOD]. In `worker 1 4242` the last number is the id, as its width shows. */
static bool parse_without_time(struct span text, struct perf_header *header)
{
    struct span before_last = text;
    struct span last = take_last_word(&before_last);
    bool is_wide = span_end(last) - span_end(span_trim(before_last)) > PERIOD_WIDTH;
    struct perf_header with_period = *header;
    with_period.has_period = word_to_number(last, &with_period.period) &&
                             parse_thread(before_last, &with_period) &&
                             with_period.thread_name.length > 0;
    if (with_period.has_period && (is_wide || with_period.process != NO_PROCESS)) {
        *header = with_period;
        return true;
    }
    return parse_thread(text, header);
}

/* Finds the next word that ends in a colon, and gives it without. */
static bool take_anchor(struct span *rest, struct span *anchor)
{
    while ((*anchor = take_first_word(rest)).length > 0)
        if (span_end(*anchor)[-1] == ':' && --anchor->length > 0)
            return true;
    return false;
}

bool perf_parse_header(struct span line, struct perf_header *header)
{
    *header = (struct perf_header){ .process = NO_PROCESS };
    struct span anchor;
    for (struct span rest = line; take_anchor(&rest, &anchor);) {
        if (!parse_time(anchor, &header->time))
            continue;

        struct span before = span_between(line.start, anchor.start);
        if (!parse_thread(before, header)) {
            if (anchor.length <= MICROSECOND_DECIMALS + 1)
                continue; /* a version in a name, say */
            header->thread_name = span_trim(before);
        }
        header->has_time = true;
        parse_after_time(rest, header);
        return true;
    }

    /* Or " ilen: 2 insn: 7e dc" would be thread 2 and the event insn. */
    line = perf_before_lists(line);
    header->time = 0;
    for (struct span rest = line; take_anchor(&rest, &anchor);) {
        if (parse_without_time(span_between(line.start, anchor.start), header)) {
            header->event = anchor;
            header->tail = rest;
            return true;
        }
    }
    return parse_without_time(line, header);
}

bool perf_is_comment(struct span line)
{
    struct perf_header header;
    if (!span_starts_with(span_trim(line), "#"))
        return false;
    if (!perf_parse_header(line, &header) || span_contains(header.thread_name, " :"))
        return true;
    if (header.has_time)
        return false;

    /* "#  0 [24G]: 0-23" describes memory. perf puts a blank after a header's last number. */
    bool ends_as_header =
        header.event.length > 0 ? header.event.start[0] != '[' : is_blank(span_end(line)[-1]);
    return !ends_as_header || header.thread_name.length > LONGEST_THREAD_NAME;
}

bool perf_is_side_record(struct span line)
{
    static const char mark[] = "PERF_RECORD_";
    const char *found = memmem(line.start, line.length, mark, strlen(mark));
    return found && (found == line.start || is_blank(found[-1]));
}
