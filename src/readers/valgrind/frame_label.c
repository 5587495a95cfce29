#include "frame_label.h"

#include "../words.h"

#define UNKNOWN "???"

static struct span without_address(struct span label)
{
    struct span address, rest;
    return span_starts_with(label, "0x") && span_split(label, ':', &address, &rest)
               ? span_trim(rest)
               : label;
}

static string_id known_text(struct builder *builder, struct span text)
{
    return span_equals(text, UNKNOWN) ? NO_STRING : builder_string(builder, text);
}

struct frame frame_label_parse(struct builder *builder, struct span label)
{
    struct function function = { 0 };
    struct frame frame = { 0 };
    struct span name = without_address(span_trim(label));
    struct span before_place = name;
    struct span place = span_of("");
    take_last_group(&before_place, &place);

    if (span_take_prefix(&place, "in ")) {
        function.module = known_text(builder, place);
        name = before_place;
    } else if (take_last_number(&place, ":", &frame.line)) {
        /* With two numbers, the first was a column. */
        take_last_number(&place, ":", &frame.line);
        frame.file = known_text(builder, place);
        name = before_place;
    }

    function.name = builder_demangle(builder, known_text(builder, name));
    frame.function = builder_function(builder, function);
    return frame;
}

location_id frame_label_read(struct builder *builder, struct span label)
{
    return builder_location(builder, frame_label_parse(builder, label));
}
