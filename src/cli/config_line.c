#include "config_line.h"

#include <ctype.h>
#include <string.h>

static bool starts_with_any(struct span text, const char *characters)
{
    return text.length > 0 && strchr(characters, text.start[0]);
}

static bool starts_anew(struct span text)
{
    bool is_option =
        span_starts_with(text, "--") && text.length > 2 && isalpha((unsigned char)text.start[2]);
    return is_option || span_starts_with(text, "#");
}

static char *take_text(struct span *line, size_t length)
{
    struct span taken = span_trim((struct span){ line->start, length });
    *line = span_trim(span_skip(*line, length));
    return span_copy(taken);
}

static bool take_quoted(struct span *line, char **value, struct error *error)
{
    const char *end = memchr(line->start + 1, line->start[0], line->length - 1);
    if (!end)
        return error_set(error, "the quote is not closed");

    struct span inside = span_between(line->start + 1, end);
    *value = span_copy(inside);
    *line = span_trim(span_skip(*line, inside.length + 2));
    return line->length == 0 || starts_anew(*line) ||
           error_set(error, "text follows the closing quote; give each value its own line");
}

static char *take_unquoted(struct span *line)
{
    size_t length = 1;
    while (length < line->length && !(isblank((unsigned char)line->start[length - 1]) &&
                                      starts_anew(span_skip(*line, length))))
        length++;
    return take_text(line, length);
}

bool config_line_next(struct span *line, struct config_entry *entry, struct error *error)
{
    *entry = (struct config_entry){ 0 };
    if (memchr(line->start, '\0', line->length))
        return error_set(error, "it holds zero bytes, so it is binary or UTF-16; save it as UTF-8");
    *line = span_trim(*line);
    if (memchr(line->start, '\r', line->length))
        return error_set(error,
                         "lines end in carriage returns alone; convert them with tr '\\r' '\\n'");
    if (line->length == 0 || span_starts_with(*line, "#"))
        return true;

    size_t length = 1;
    while (length < line->length && !starts_with_any(span_skip(*line, length), " \t=:"))
        length++;
    entry->name = take_text(line, length);
    if (starts_with_any(*line, "=:"))
        *line = span_trim(span_skip(*line, 1));

    if (starts_with_any(*line, "'\""))
        return take_quoted(line, &entry->value, error);
    if (line->length > 0 && !starts_anew(*line))
        entry->value = take_unquoted(line);
    return true;
}
