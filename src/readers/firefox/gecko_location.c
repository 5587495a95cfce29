/* Gecko has no table of functions: a frame is a string, whose shape tells what it is. */
#include "../words.h"
#include "import.h"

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

/* NAME (in LIBRARY), then nothing, " + OFFSET" or " (FILE:LINE)". */
static bool split_native(struct span text, struct named_frame *frame)
{
    uint32_t offset;
    struct span library, place;
    take_last_number(&text, " + ", &offset);
    if (!span_take_suffix(&text, ")") ||
        !split_at_last(text, " (in ", &frame->name, &frame->module))
        return false;

    if (split_at_last(frame->module, ") (", &library, &place)) {
        take_last_number(&place, ":", &frame->line);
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
    if (span_take_suffix(&bare, "]") && take_last_number(&bare, "[", &source))
        text = bare;

    bool has_name = span_take_suffix(&text, ")");
    if (!take_last_number(&text, ":", &frame->line))
        return false;
    take_last_number(&text, ":", &frame->line);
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
