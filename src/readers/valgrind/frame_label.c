#include "frame_label.h"

#include <string.h>

#define UNKNOWN "???"

bool take_decimal(struct span *text, int64_t *value)
{
    size_t length = 0;
    for (*value = 0;
         length < text->length && text->start[length] >= '0' && text->start[length] <= '9';
         length++) {
        if (*value >= COST_LIMIT / 10)
            return false;
        *value = *value * 10 + (text->start[length] - '0');
    }
    *text = span_skip(*text, length);
    return length > 0;
}

static struct span without_address(struct span label)
{
    const char *colon =
        span_starts_with(label, "0x") ? memchr(label.start, ':', label.length) : NULL;
    return colon ? span_trim(span_skip(label, (size_t)(colon + 1 - label.start))) : label;
}

/* The inside of a last group in round brackets that has a space before it; empty if there is none.
 */
static struct span last_group(struct span label)
{
    size_t depth = 0;
    for (size_t i = span_ends_with(label, ")") ? label.length : 0; i-- > 1;) {
        depth += label.start[i] == ')';
        if (label.start[i] == '(' && --depth == 0)
            return (struct span){ label.start + i + 1,
                                  label.start[i - 1] == ' ' ? label.length - i - 2 : 0 };
    }
    return (struct span){ label.start, 0 };
}

/* Takes `:DIGITS` off the end. */
static bool take_last_number(struct span *place, uint32_t *number)
{
    const char *colon = place->length > 0 ? memrchr(place->start, ':', place->length) : NULL;
    struct span digits =
        colon ? span_between(colon + 1, place->start + place->length) : (struct span){ 0 };
    int64_t value;
    if (!colon || !take_decimal(&digits, &value) || digits.length > 0)
        return false;
    *number = (uint32_t)MIN(value, INT32_MAX);
    *place = span_between(place->start, colon);
    return true;
}

static string_id known_text(struct builder *builder, struct span text)
{
    return span_equals(text, UNKNOWN) ? NO_STRING : builder_string(builder, text);
}

location_id frame_label_read(struct builder *builder, struct span label)
{
    struct function function = { 0 };
    struct frame frame = { 0 };
    struct span name = without_address(span_trim(label));
    struct span group = last_group(name);
    struct span place = group;

    if (span_starts_with(group, "in ")) {
        function.module = known_text(builder, span_skip(group, strlen("in ")));
        name = span_between(name.start, group.start - 1);
    } else if (take_last_number(&place, &frame.line)) {
        /* With two numbers, the first was a column. */
        take_last_number(&place, &frame.line);
        frame.file = known_text(builder, place);
        name = span_between(name.start, group.start - 1);
    }

    function.name = builder_demangle(builder, known_text(builder, span_trim(name)));
    frame.function = builder_function(builder, function);
    return builder_location(builder, frame);
}
