/*
 * The fast path. Nearly every line is `+`, `-`, `t` or `a` with short numbers, and is read here
 * eight bytes at a time. Whatever this declines, the record functions read, with the same result.
 */
#include "heaptrack.h"

#include <endian.h>
#include <string.h>

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

struct number {
    uint32_t value;
    const char *next; /* past the terminator; NULL if there was no such number */
};

/* One to seven lower-case hex digits and then the terminator. Input's padding allows the load. */
static inline struct number scan_number(const char *text, char terminator)
{
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    bytes = le64toh(bytes);

    /* Digits have bit 0x10 or 0x40 set; blanks, line feeds and padding have neither. */
    uint64_t ends = ~(bytes >> 4 | bytes >> 6) & EACH_BYTE(1);
    unsigned bits = (unsigned)__builtin_ctzll(ends | UINT64_C(1) << 56);
    uint64_t wanted = (UINT64_C(1) << bits) - 1;

    /* Take each byte for a digit, then check that writing the digit gives the byte back. */
    uint64_t digits =
        ((bytes & EACH_BYTE(0x0f)) + (bytes >> 6 & EACH_BYTE(1)) * 9) & EACH_BYTE(0x0f);
    uint64_t letters = (digits + EACH_BYTE(6)) >> 4 & EACH_BYTE(1);
    uint64_t written = digits + EACH_BYTE('0') + letters * ('a' - '0' - 10);
    if (bits == 0 || ((written ^ bytes) & wanted) != 0 || text[bits / 8] != terminator)
        return (struct number){ 0 };

    /* Close the gaps between the digits: pairs, then fours, then all eight. */
    digits = __builtin_bswap64(digits << (64 - bits));
    digits = (digits | digits >> 4) & UINT64_C(0x00ff00ff00ff00ff);
    digits = (digits | digits >> 8) & UINT64_C(0x0000ffff0000ffff);
    return (struct number){ (uint32_t)(digits | digits >> 16), text + bits / 8 + 1 };
}

/* Returns what follows the run of events at the cursor. */
static const char *scan_events(struct heaptrack *reader, const char *cursor)
{
    uint32_t *word = reader->log.next;
    const uint32_t *limit = reader->log.limit;
    kind_id kind_count = reader->log.kind_count;
    kind_id last_kind = reader->last_kind;

    while (word != limit) {
        /* '+' and '-' are two apart. Arithmetic tells them apart, as a branch would often miss. */
        uint32_t sign = (uint32_t)(cursor[0] - '+');
        if ((sign & ~2U) != 0 || cursor[1] != ' ')
            break;
        struct number kind = scan_number(cursor + 2, '\n');
        if (!kind.next || kind.value >= kind_count)
            break;

        uint32_t is_free = sign / 2;
        *word++ = heap_word(kind.value, (enum heap_event)(is_free << (kind.value == last_kind)));
        last_kind = kind.value & (is_free - 1);
        cursor = kind.next;
    }

    reader->input->line += (uint64_t)(word - reader->log.next);
    reader->last_kind = last_kind;
    reader->log.next = word;
    if (word == limit)
        heap_writer_flush(&reader->log);
    return cursor;
}

/* Returns what follows the `t` or `a` record at the cursor, or the cursor itself. */
static const char *scan_definition(struct heaptrack *reader, const char *cursor)
{
    if (cursor[1] != ' ')
        return cursor;
    struct number first = scan_number(cursor + 2, ' ');
    if (!first.next)
        return cursor;
    struct number stack = scan_number(first.next, '\n');
    if (!stack.next || stack.value >= reader->builder->trace->stacks.count)
        return cursor;

    if (cursor[0] == 't' && first.value < reader->locations.count)
        heaptrack_add_stack(reader, reader->locations.items[first.value], stack.value);
    else if (cursor[0] == 'a' && reader->log.kind_count < HEAP_KIND_LIMIT)
        heap_writer_add_kind(&reader->log, heaptrack_site(reader, stack.value), first.value);
    else
        return cursor;
    reader->input->line++;
    return stack.next;
}

void heaptrack_scan(struct heaptrack *reader)
{
    const char *cursor = reader->input->cursor;
    for (const char *previous = NULL; cursor != previous;) {
        previous = cursor;
        if (*cursor == 't' || *cursor == 'a')
            cursor = scan_definition(reader, cursor);
        else
            cursor = scan_events(reader, cursor);
    }
    reader->input->cursor = cursor;
}
