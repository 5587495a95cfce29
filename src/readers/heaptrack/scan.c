/*
 * The fast path. Nearly every line is `+`, `-`, `t` or `a` with short numbers, and is read here
 * eight bytes at a time. Whatever this declines, the record functions read, with the same result.
 */
#include "heaptrack.h"

#include <endian.h>
#include <string.h>

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* Any value from here up means that the text was not a number. */
#define NOT_A_NUMBER (UINT32_C(1) << 31)

struct number {
    uint32_t value;
    const char *next; /* past the terminator */
};

struct digit_pairs *digit_pairs_new(void)
{
    static const char digits[] = "0123456789abcdef";
    struct digit_pairs *pairs = memory_resize(NULL, 1, sizeof *pairs);
    memset(pairs, 0xff, sizeof *pairs);

    /* A zero byte stands for a leading zero that was not written. */
    pairs->values[0] = 0;
    for (int low = 0; low < 16; low++) {
        pairs->values[digits[low] << 8] = (int16_t)low;
        for (int high = 0; high < 16; high++)
            pairs->values[digits[low] << 8 | digits[high]] = (int16_t)(high << 4 | low);
    }
    return pairs;
}

/* The -1 of a pair that is not digits reaches the top bit from any place. */
static inline uint32_t pair_value(const struct digit_pairs *pairs, uint64_t bytes, unsigned place)
{
    return (uint32_t)pairs->values[(uint16_t)(bytes >> (48 - 16 * place))] << 8 * place;
}

/* One to seven lower-case hex digits and then the terminator. Input's padding allows the load. */
static inline struct number scan_number(const struct digit_pairs *pairs, const char *text,
                                        char terminator)
{
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    bytes = le64toh(bytes);

    /* Blanks, line feeds and padding are below '0', so the first of them is the first to borrow. */
    uint64_t ends = (bytes - EACH_BYTE('0')) & EACH_BYTE(0x80);
    size_t length = ends ? (unsigned)__builtin_ctzll(ends) / 8 : 0;
    if (length == 0 || text[length] != terminator)
        return (struct number){ NOT_A_NUMBER, text };

    bytes <<= 64 - 8 * length;
    uint32_t value = pair_value(pairs, bytes, 0) | pair_value(pairs, bytes, 1) |
                     pair_value(pairs, bytes, 2) | pair_value(pairs, bytes, 3);
    return (struct number){ value, text + length + 1 };
}

void scan_events_portably(const struct digit_pairs *pairs, struct event_scan *shared)
{
    struct event_scan scan = *shared;
    while (scan.word != scan.limit) {
        /* '+' and '-' are two apart. Arithmetic tells them apart, as a branch would often miss. */
        uint32_t sign = (uint32_t)(scan.cursor[0] - '+');
        if ((sign & ~2U) != 0 || scan.cursor[1] != ' ')
            break;
        struct number kind = scan_number(pairs, scan.cursor + 2, '\n');
        if (kind.value >= scan.kind_count)
            break;

        uint32_t is_free = sign / 2;
        *scan.word++ =
            heap_word(kind.value, (enum heap_event)(is_free << (kind.value == scan.last_kind)));
        scan.last_kind = kind.value & (is_free - 1);
        scan.cursor = kind.next;
    }
    *shared = scan;
}

/* Returns what follows the run of events at the cursor. */
static const char *scan_events(struct heaptrack *reader, const char *cursor)
{
    struct heap_writer *log = &reader->log;
    struct event_scan scan = { cursor, log->next, log->limit, log->kind_count, reader->last_kind };
    if (reader->scan_vector)
        reader->scan_vector(&scan);
    if (scan.cursor == cursor)
        scan_events_portably(reader->digit_pairs, &scan);

    reader->input->line += (uint64_t)(scan.word - log->next);
    reader->last_kind = scan.last_kind;
    log->next = scan.word;
    if (log->next == log->limit)
        heap_writer_flush(log);
    return scan.cursor;
}

/* Returns what follows the `t` or `a` record at the cursor, or the cursor itself. */
static const char *scan_definition(struct heaptrack *reader, const char *cursor)
{
    if (cursor[1] != ' ')
        return cursor;
    struct number first = scan_number(reader->digit_pairs, cursor + 2, ' ');
    if (first.value >= NOT_A_NUMBER)
        return cursor;
    struct number stack = scan_number(reader->digit_pairs, first.next, '\n');
    if (stack.value >= MIN(NOT_A_NUMBER, reader->trace->stacks.count))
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
