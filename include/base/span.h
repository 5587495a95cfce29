/* Bytes that someone else owns, and that are not terminated. A zeroed span is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct span {
    const char *start;
    size_t length;
};

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline struct span span_of(const char *text)
{
    return (struct span){ text, strlen(text) };
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){ start, (size_t)(end - start) };
}

static inline struct span span_skip(struct span span, size_t count)
{
    count = count < span.length ? count : span.length;
    return count > 0 ? (struct span){ span.start + count, span.length - count } : span;
}

struct span span_trim(struct span span);

/* Joining files that were saved on Windows leaves such marks at the start of any line. */
struct span span_skip_byte_order_mark(struct span span);

static inline const char *span_end(struct span span)
{
    return span.length > 0 ? span.start + span.length : span.start;
}

/* A terminated copy, which the caller frees. */
char *span_copy(struct span span);

/* Readers compare each line with literals, which is a few instructions once inlined. */
static inline bool span_starts_with(struct span span, const char *prefix)
{
    size_t length = strlen(prefix);
    return length == 0 || (span.length >= length && memcmp(span.start, prefix, length) == 0);
}

static inline bool span_equals(struct span span, const char *text)
{
    return span.length == strlen(text) && span_starts_with(span, text);
}

bool span_equals_in_any_case(struct span span, const char *text);
bool span_ends_with(struct span span, const char *suffix);
bool span_contains(struct span span, const char *part);

/* Each list ends with NULL. */
bool span_is_listed(struct span span, const char *const *texts);
bool span_is_listed_in_any_case(struct span span, const char *const *texts);
bool span_starts_with_any(struct span span, const char *const *prefixes);

/* These remove the text from the span, if it is there. */
static inline bool span_take_prefix(struct span *span, const char *prefix)
{
    bool is_there = span_starts_with(*span, prefix);
    if (is_there)
        *span = span_skip(*span, strlen(prefix));
    return is_there;
}

bool span_take_suffix(struct span *span, const char *suffix);

/* Splits at the first mark, which goes into neither part. Without one, `before` is everything. */
bool span_split(struct span span, char mark, struct span *before, struct span *after);

/* Takes the first line off the text, and gives it without LF or CRLF. False when none is left. */
bool span_next_line(struct span *text, struct span *line);
