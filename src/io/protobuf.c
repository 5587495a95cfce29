#include "io/protobuf.h"

#include <string.h>

enum {
    TYPE_BITS = 3,
    GROUP_BITS = 7,
    MORE_GROUPS = 1 << GROUP_BITS,
};

static inline enum wire_fault read_varint(const char **cursor, const char *end, uint64_t *value)
{
    *value = 0;
    for (unsigned shift = 0; shift < 64; shift += GROUP_BITS) {
        if (*cursor == end)
            return WIRE_CUT_OFF;
        uint64_t group = (unsigned char)*(*cursor)++;
        *value |= group % MORE_GROUPS << shift;
        if (group < MORE_GROUPS)
            return WIRE_SOUND;
    }
    return WIRE_MALFORMED;
}

static enum wire_fault read_field(const char **cursor, const char *end, struct wire_field *field)
{
    uint64_t key;
    enum wire_fault fault = read_varint(cursor, end, &key);
    if (fault != WIRE_SOUND)
        return fault;
    *field = (struct wire_field){ .number = key >> TYPE_BITS,
                                  .type = (enum wire_type)(key % (1 << TYPE_BITS)) };
    if (field->number == 0)
        return WIRE_MALFORMED;

    uint64_t length;
    switch (field->type) {
    case WIRE_VARINT:
        return read_varint(cursor, end, &field->value);
    case WIRE_FIXED_64:
        length = sizeof(uint64_t);
        break;
    case WIRE_FIXED_32:
        length = sizeof(uint32_t);
        break;
    case WIRE_BYTES:
        fault = read_varint(cursor, end, &length);
        if (fault != WIRE_SOUND)
            return fault;
        break;
    default:
        return WIRE_MALFORMED;
    }
    if (length > (uint64_t)(end - *cursor))
        return WIRE_CUT_OFF;
    field->bytes = (struct span){ *cursor, (size_t)length };
    *cursor += length;
    return WIRE_SOUND;
}

bool wire_next(struct wire *wire, struct wire_field *field)
{
    if (wire->cursor == wire->end)
        return false;
    const char *next = wire->cursor;
    wire->fault = read_field(&next, wire->end, field);
    if (wire->fault == WIRE_SOUND)
        wire->cursor = next;
    return wire->fault == WIRE_SOUND;
}

bool wire_append_numbers(const struct wire_field *field, wire_numbers *numbers)
{
    if (field->type == WIRE_VARINT)
        ARRAY_PUSH(*numbers, field->value);
    if (field->type != WIRE_BYTES)
        return field->type == WIRE_VARINT;

    for (struct wire packed = wire_open(field->bytes); packed.cursor != packed.end;) {
        uint64_t value;
        if (read_varint(&packed.cursor, packed.end, &value) != WIRE_SOUND)
            return false;
        ARRAY_PUSH(*numbers, value);
    }
    return true;
}

bool wire_read_record(struct span message, uint64_t *values, size_t count)
{
    memset(values, 0, count * sizeof *values);
    struct wire wire = wire_open(message);
    for (struct wire_field field; wire_next(&wire, &field);) {
        if (field.number >= count)
            continue;
        if (field.type != WIRE_VARINT)
            return false;
        values[field.number] = field.value;
    }
    return wire.fault == WIRE_SOUND;
}

void wire_put_varint(wire_buffer *buffer, uint64_t value)
{
    for (; value >= MORE_GROUPS; value >>= GROUP_BITS)
        ARRAY_PUSH(*buffer, (char)(value | MORE_GROUPS));
    ARRAY_PUSH(*buffer, (char)value);
}

void wire_put_number(wire_buffer *buffer, uint32_t field, uint64_t value)
{
    if (value == 0)
        return;
    wire_put_varint(buffer, field << TYPE_BITS | WIRE_VARINT);
    wire_put_varint(buffer, value);
}

void wire_put_bytes(wire_buffer *buffer, uint32_t field, struct span bytes)
{
    wire_put_varint(buffer, field << TYPE_BITS | WIRE_BYTES);
    wire_put_varint(buffer, bytes.length);
    if (bytes.length == 0)
        return;
    ARRAY_RESERVE(*buffer, buffer->count + bytes.length);
    memcpy(buffer->items + buffer->count, bytes.start, bytes.length);
    buffer->count += bytes.length;
}

void wire_put_message(wire_buffer *buffer, uint32_t field, wire_buffer *inner)
{
    wire_put_bytes(buffer, field, (struct span){ inner->items, inner->count });
    inner->count = 0;
}
