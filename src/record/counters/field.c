#include "field.h"

#include <inttypes.h>
#include <string.h>

static union counter_value decode_binary(const struct counter_definition *definition,
                                         const char *bytes)
{
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float single;
        double real;
    } field = { .u64 = 0 };
    memcpy(&field, bytes, definition->width);
    if (definition->type == COUNTER_REAL)
        return (union counter_value){ .as_real = definition->width == sizeof(float) ? field.single
                                                                                    : field.real };

    const uint64_t by_width[] = {
        [1] = field.u8, [2] = field.u16, [4] = field.u32, [8] = field.u64
    };
    uint64_t sign =
        definition->type == COUNTER_SIGNED ? UINT64_C(1) << (8 * definition->width - 1) : 0;
    return (union counter_value){ .as_unsigned = (by_width[definition->width] ^ sign) - sign };
}

static bool starts_with_key(struct span line, const char *key)
{
    size_t length = strlen(key);
    return span_starts_with(line, key) && line.length > length &&
           strchr(":= \t", line.start[length]);
}

static bool find_line(const struct counter_definition *definition, struct span content,
                      struct span *line, struct error *error)
{
    uint64_t number = 0;
    for (; span_next_line(&content, line); number++)
        if (definition->key ? starts_with_key(span_trim(*line), definition->key)
                            : number == definition->line)
            return true;

    if (definition->key)
        return error_set(error, "no line starts with %s", definition->key);
    return error_set(error, "there is no line %" PRIu64 ": it has %" PRIu64 ", counted from 0",
                     definition->line, number);
}

/* The plugin does not take a tab for a blank. Lines chosen by key are ours, and have tabs. */
static bool is_separator(const struct counter_definition *definition, char byte)
{
    return byte == definition->separator ||
           (byte == '\t' && definition->key && definition->separator == ' ');
}

static bool find_column(const struct counter_definition *definition, struct span line,
                        struct span *field, struct error *error)
{
    if (definition->key && !definition->has_column) {
        *field = span_trim(span_skip(span_trim(line), strlen(definition->key)));
        *field = span_skip(*field, span_starts_with(*field, ":") || span_starts_with(*field, "="));
        return true;
    }

    uint64_t column = 0;
    for (size_t end = 0; end < line.length; end++) {
        size_t start = end;
        while (end < line.length && !is_separator(definition, line.start[end]))
            end++;
        *field = (struct span){ line.start + start, end - start };
        if (end > start && column++ == definition->column)
            return true;
    }
    return error_set(
        error, "there is no column %" PRIu64 " in '%.*s': it has %" PRIu64 ", counted from 0%s",
        definition->column, (int)MIN(line.length, 80), line.start, column,
        span_contains(line, "\t") ? ", and a tab is no blank" : "");
}

/* The longest numeric start counts, so `12kB` is 12. */
static bool decode_text(const struct counter_definition *definition, struct span field,
                        union counter_value *value, struct error *error)
{
    char *text = span_copy(field);
    char *end;
    int base = definition->encoding == FIELD_HEX ? 16 : 0;
    if (definition->type == COUNTER_REAL)
        value->as_real = strtod(text, &end);
    else if (definition->type == COUNTER_SIGNED)
        value->as_signed = strtoll(text, &end, base);
    else
        value->as_unsigned = strtoull(text, &end, base);

    bool is_number = end != text ||
                     error_set(error, "'%.80s' is no number; choose another line or column", text);
    free(text);
    return is_number;
}

bool field_read(const struct counter_definition *definition, struct span content,
                union counter_value *value, struct error *error)
{
    struct span line;
    struct span field;
    if (definition->encoding != FIELD_BINARY) {
        if (!find_line(definition, content, &line, error) ||
            !find_column(definition, line, &field, error) ||
            !decode_text(definition, field, value, error))
            return false;
    } else if (content.length >= definition->width) {
        *value = decode_binary(definition, content.start);
    } else {
        return error_set(error, "it ends before byte %" PRIu64,
                         definition->offset + definition->width);
    }

    if (definition->bytes_per_unit > 1 && definition->type == COUNTER_REAL)
        value->as_real *= (double)definition->bytes_per_unit;
    else if (definition->bytes_per_unit > 1)
        value->as_unsigned *= (uint64_t)definition->bytes_per_unit;
    return true;
}
