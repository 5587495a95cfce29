#include "heaptrack.h"

static int hex_digit(char byte)
{
    if (byte >= '0' && byte <= '9')
        return byte - '0';
    int lower = byte | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

bool take_hex(struct span *fields, uint64_t *value)
{
    const char *cursor = fields->start;
    const char *end = cursor + fields->length;
    while (cursor < end && is_blank(*cursor))
        cursor++;
    if (cursor == end)
        return false;

    for (*value = 0; cursor < end && !is_blank(*cursor); cursor++) {
        int digit = hex_digit(*cursor);
        if (digit < 0 || *value >> 60 != 0)
            return false;
        *value = *value << 4 | (uint64_t)digit;
    }
    *fields = span_between(cursor, end);
    return true;
}

bool take_all_hex(struct span fields, uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!take_hex(&fields, &values[i]))
            return false;
    return span_trim(fields).length == 0;
}

bool heaptrack_damaged(struct heaptrack *reader, const char *cause)
{
    damage_note(&reader->damage, reader->input->line, cause);
    return true;
}
