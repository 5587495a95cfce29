#include "gecko_location.h"

#include <ctype.h>
#include <string.h>

/* Splits text at the last occurrence of a separator, which goes into neither part. */
static bool split_at_last(struct span text, const char *separator, struct span *before,
                          struct span *after)
{
    for (size_t length = text.length; length-- > 0;) {
        if (text.start[length] == *separator &&
            span_starts_with(span_skip(text, length), separator)) {
            *before = (struct span){ text.start, length };
            *after = span_skip(text, length + strlen(separator));
            return true;
        }
    }
    return false;
}

/* Takes a separator and the digits after it off the end of the text. */
static bool drop_number(struct span *text, const char *separator, uint32_t *number)
{
    struct span rest = *text;
    while (rest.length > 0 && isdigit((unsigned char)rest.start[rest.length - 1]))
        rest.length--;
    const char *digits = span_end(rest);
    if (rest.length == text->length || !span_take_suffix(&rest, separator))
        return false;

    unsigned long long value = strtoull(digits, NULL, 10);
    *number = value <= UINT32_MAX ? (uint32_t)value : 0;
    *text = rest;
    return true;
}

/* NAME (in LIBRARY), then nothing, " + OFFSET" or " (FILE:LINE)". */
static bool split_native(struct span text, struct named_frame *frame)
{
    uint32_t offset;
    struct span library, place;
    drop_number(&text, " + ", &offset);
    if (!span_take_suffix(&text, ")") ||
        !split_at_last(text, " (in ", &frame->name, &frame->module))
        return false;

    if (split_at_last(frame->module, ") (", &library, &place)) {
        drop_number(&place, ":", &frame->line);
        frame->module = library;
        frame->file = place;
    } else if (memchr(frame->module.start, ')', frame->module.length)) {
        return false;
    }
    span_take_prefix(&frame->name, "non-virtual thunk to ");
    return true;
}

/* NAME (URL:LINE:COLUMN)[SOURCE], where only the URL and the line are always there. */
static bool split_script(struct span text, struct named_frame *frame)
{
    uint32_t source;
    struct span bare = text, loader;
    if (span_take_suffix(&bare, "]") && drop_number(&bare, "[", &source))
        text = bare;

    bool has_name = span_take_suffix(&text, ")");
    if (!drop_number(&text, ":", &frame->line))
        return false;
    drop_number(&text, ":", &frame->line);
    if (has_name && !split_at_last(text, " (", &frame->name, &text))
        return false;

    split_at_last(text, " -> ", &loader, &text);
    frame->module = frame->file = text;
    return text.length > 0;
}

struct named_frame gecko_location_split(struct span location)
{
    struct named_frame native = { 0 }, script = { 0 };
    if (split_native(location, &native))
        return native;
    if (split_script(location, &script))
        return script;
    return (struct named_frame){ .name = location };
}
