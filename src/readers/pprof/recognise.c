/* Telling a profile, which has no magic number, and naming pprof's older formats. */
#include "pprof.h"

#include <string.h>

bool pprof_field_fits(const struct wire_field *field)
{
    if (field->number >= PROFILE_FIELDS)
        return true;
    if (field->number <= PROFILE_STRING || field->number == PROFILE_PERIOD_TYPE)
        return field->type == WIRE_BYTES;
    return field->type == WIRE_VARINT ||
           (field->number == PROFILE_COMMENT && field->type == WIRE_BYTES);
}

/* It starts with a control character, so no text passes for one. */
static bool is_value_type(struct span message)
{
    struct wire wire = wire_open(message);
    struct wire_field first;
    uint64_t values[VALUE_TYPE_FIELDS];
    return wire_next(&wire, &first) && first.number < VALUE_TYPE_FIELDS &&
           wire_read_record(message, values, VALUE_TYPE_FIELDS);
}

/*
 * A sound beginning up to a sample type settles it, and later damage is for the reader to report.
 * Where the sample types come later, all that is on offer must be sound, and mostly messages.
 */
enum certainty pprof_recognise(struct span start)
{
    enum {
        CONVINCING_MESSAGES = 16
    };
    size_t message_count = 0;
    bool has_strings = false;
    struct wire wire = wire_open(start);
    for (struct wire_field field; wire_next(&wire, &field);) {
        if (!pprof_field_fits(&field))
            return CERTAINTY_NONE;
        if (field.number == PROFILE_SAMPLE_TYPE)
            return certain_if(is_value_type(field.bytes), CERTAINTY_STRUCTURE);
        if (field.number == PROFILE_STRING && !has_strings && field.bytes.length > 0)
            return CERTAINTY_NONE;
        has_strings |= field.number == PROFILE_STRING;
        message_count += field.number <= PROFILE_STRING;
    }
    return certain_if(wire.fault != WIRE_MALFORMED && message_count >= CONVINCING_MESSAGES,
                      CERTAINTY_STRUCTURE);
}

static bool is_old_text(struct span start)
{
    static const char *const headings[] = {
        "goroutine profile:", "threadcreate profile:", "--- heap",    "--- contention",
        "--- mutex",          "--- threadz",           "--- growthz", NULL,
    };
    return span_starts_with_any(span_trim(start), headings);
}

/* The machine words 0, 3 and 0, of either size and byte order. */
static bool is_old_binary(struct span start)
{
    for (size_t size = sizeof(uint32_t); size <= sizeof(uint64_t); size *= 2) {
        char little[3 * sizeof(uint64_t)] = { 0 };
        char big[3 * sizeof(uint64_t)] = { 0 };
        little[size] = big[2 * size - 1] = 3;
        if (start.length >= 3 * size &&
            (memcmp(start.start, little, 3 * size) == 0 || memcmp(start.start, big, 3 * size) == 0))
            return true;
    }
    return false;
}

static enum certainty recognise_old(struct span start)
{
    return certain_if(is_old_text(start) || is_old_binary(start), CERTAINTY_SIGNATURE);
}

static bool refuse_old(struct input *input, struct builder *builder, struct error *error)
{
    (void)builder;
    return error_set(error,
                     "this is pprof's old %s format, which stackdive does not read; convert it "
                     "with 'go tool pprof -proto PROGRAM FILE >new.pb.gz'",
                     is_old_text(input_peek(input, RECOGNITION_LENGTH)) ? "text" : "binary");
}

const struct reader old_pprof_reader = {
    .name = "pprof",
    .recognise = recognise_old,
    .read = refuse_old,
};
