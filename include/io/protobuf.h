/* The wire format of protocol buffers, without a schema. */
#pragma once

#include "base/array.h"
#include "base/text.h"

enum wire_type {
    WIRE_VARINT = 0,
    WIRE_FIXED_64 = 1,
    WIRE_BYTES = 2,
    WIRE_FIXED_32 = 5,
};

enum wire_fault {
    WIRE_SOUND,
    WIRE_CUT_OFF,
    WIRE_MALFORMED,
};

/* What is left of a message. After a fault, the cursor is at the start of the faulty field. */
struct wire {
    const char *cursor;
    const char *end;
    enum wire_fault fault;
};

struct wire_field {
    uint64_t number;
    enum wire_type type;
    uint64_t value;    /* of a varint */
    struct span bytes; /* of the other types */
};

typedef ARRAY(uint64_t) wire_numbers;
typedef ARRAY(char) wire_buffer;

static inline struct wire wire_open(struct span message)
{
    return (struct wire){ .cursor = message.start, .end = message.start + message.length };
}

/* False at the end and at a fault. */
bool wire_next(struct wire *wire, struct wire_field *field);

/* Appends the integers of a repeated field, packed or not. False if it holds something else. */
bool wire_append_numbers(const struct wire_field *field, wire_numbers *numbers);

/*
 * Reads the integer fields 1 to count - 1 into `values`, by number; missing ones are 0, and higher
 * ones are skipped. False if the message is malformed or one of them is no integer.
 */
bool wire_read_record(struct span message, uint64_t *values, size_t count);

void wire_put_varint(wire_buffer *buffer, uint64_t value);

/* Writes nothing for 0, which is what a missing field means. */
void wire_put_number(wire_buffer *buffer, uint32_t field, uint64_t value);
void wire_put_bytes(wire_buffer *buffer, uint32_t field, struct span bytes);

/* Moves a finished message, or a run of packed integers, into a field. `inner` is then empty. */
void wire_put_message(wire_buffer *buffer, uint32_t field, wire_buffer *inner);
