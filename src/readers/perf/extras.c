/* What `perf script -F` can add after a sample's frames. None of it is a cost or a frame. */
#include "../words.h"
#include "syntax.h"

#include <string.h>

enum {
    PHYSICAL_ADDRESS_WIDTH = 16,
    LINE_NUMBER_WIDTH = 8,
};

/* FROM/TO/PREDICTION/TRANSACTION/ABORT/CYCLES */
static bool is_branch(struct span word)
{
    return memchr(word.start, '/', word.length) &&
           (span_contains(word, "/-/-/") || span_contains(word, "/X/-/") ||
            span_contains(word, "/-/A/") || span_contains(word, "/X/A/"));
}

/* Registers, instructions and branches run on for any number of words. */
static bool opens_list(struct span word)
{
    return span_equals(word, "insn:") || span_equals(word, "ilen:") || span_equals(word, "IPC:") ||
           span_equals(word, "ABI:1") || span_equals(word, "ABI:2") || is_branch(word);
}

struct span perf_before_lists(struct span text)
{
    struct span rest = text;
    for (struct span word; (word = take_first_word(&rest)).length > 0;)
        if (opens_list(word))
            return span_between(text.start, word.start);
    return text;
}

static bool is_page_size(struct span word)
{
    int64_t number;
    return span_equals(word, "N/A") ||
           (word.length > 0 && strchr("KMG", span_end(word)[-1]) &&
            word_to_number((struct span){ word.start, word.length - 1 }, &number));
}

struct span perf_without_extras(struct span text)
{
    text = perf_before_lists(text);
    struct span before = text;
    struct span last;
    while (is_page_size(last = take_last_word(&before)))
        text = before;

    uint64_t address;
    const char *column = span_end(before);
    while (column > before.start && is_blank(column[-1]))
        column--;
    bool is_physical_address =
        span_end(last) - column == PHYSICAL_ADDRESS_WIDTH && word_to_unsigned(last, 16, &address);
    return span_trim(is_physical_address ? before : text);
}

bool perf_is_quoted_source(struct span line)
{
    if (line.length == 0 || line.start[0] != '|')
        return false;
    struct span column = { line.start + 1, MIN(line.length - 1, LINE_NUMBER_WIDTH + 1) };
    int64_t number;
    return word_to_number(span_trim(column), &number) && is_decimal_digit(column.start[0]);
}

bool perf_is_branch_listing(struct span line)
{
    return span_starts_with(line, "\t") &&
           (span_ends_with(line, ":") || perf_before_lists(line).length < line.length);
}
