#include "base/span.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

static bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

struct span span_trim(struct span span)
{
    while (span.length > 0 && is_space(span.start[0]))
        span = span_skip(span, 1);
    while (span.length > 0 && is_space(span.start[span.length - 1]))
        span.length--;
    return span;
}

struct span span_skip_byte_order_mark(struct span span)
{
    span_take_prefix(&span, BYTE_ORDER_MARK);
    return span;
}

char *span_copy(struct span span)
{
    return string_copy_span(span.length > 0 ? span.start : "", span.length);
}

bool span_equals_in_any_case(struct span span, const char *text)
{
    return span.length == strlen(text) &&
           (span.length == 0 || strncasecmp(span.start, text, span.length) == 0);
}

bool span_ends_with(struct span span, const char *suffix)
{
    size_t length = strlen(suffix);
    return span.length >= length && span_starts_with(span_skip(span, span.length - length), suffix);
}

bool span_contains(struct span span, const char *part)
{
    return span.length > 0 && memmem(span.start, span.length, part, strlen(part));
}

static bool holds_for_any(bool (*holds)(struct span, const char *), struct span span,
                          const char *const *texts)
{
    while (*texts && !holds(span, *texts))
        texts++;
    return *texts != NULL;
}

bool span_is_listed(struct span span, const char *const *texts)
{
    return holds_for_any(span_equals, span, texts);
}

bool span_is_listed_in_any_case(struct span span, const char *const *texts)
{
    return holds_for_any(span_equals_in_any_case, span, texts);
}

bool span_starts_with_any(struct span span, const char *const *prefixes)
{
    return holds_for_any(span_starts_with, span, prefixes);
}

bool span_take_suffix(struct span *span, const char *suffix)
{
    bool is_there = span_ends_with(*span, suffix);
    if (is_there)
        span->length -= strlen(suffix);
    return is_there;
}

bool span_split(struct span span, char mark, struct span *before, struct span *after)
{
    const char *found = span.length > 0 ? memchr(span.start, mark, span.length) : NULL;
    *before = found ? span_between(span.start, found) : span;
    *after = span_skip(span, before->length + 1);
    return found != NULL;
}

bool span_next_line(struct span *text, struct span *line)
{
    if (text->length == 0)
        return false;
    span_split(*text, '\n', line, text);
    span_take_suffix(line, "\r");
    return true;
}
