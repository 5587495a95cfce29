#include "heaptrack.h"

/* Ten years; a later clock is damage. */
#define LATEST_MILLISECOND (UINT64_C(10) * 366 * 24 * 60 * 60 * 1000)

static bool take_kind(const struct heaptrack *reader, struct span fields, kind_id *kind)
{
    uint64_t number;
    if (!take_all_hex(fields, &number, 1) || number >= reader->log.kind_count)
        return false;
    *kind = (kind_id)number;
    return true;
}

bool heaptrack_read_allocation(struct heaptrack *reader, struct span fields)
{
    if (reader->is_raw || reader->file_version == 0)
        return heaptrack_read_block_allocation(reader, fields);
    if (!take_kind(reader, fields, &reader->last_kind))
        return heaptrack_damaged(reader, "an allocation of an unreadable or undefined kind");
    heap_writer_add(&reader->log, reader->last_kind, HEAP_ALLOCATE);
    return true;
}

bool heaptrack_read_free(struct heaptrack *reader, struct span fields)
{
    if (reader->is_raw || reader->file_version == 0)
        return heaptrack_read_block_free(reader, fields);

    kind_id kind;
    if (!take_kind(reader, fields, &kind))
        return heaptrack_damaged(reader, "a free of an unreadable or undefined kind");
    heap_writer_add(&reader->log, kind,
                    kind == reader->last_kind ? HEAP_FREE_TEMPORARY : HEAP_FREE);

    /* 0 is a real kind too. heaptrack counts this way, and our figures are to equal its own. */
    reader->last_kind = 0;
    return true;
}

bool heaptrack_read_clock(struct heaptrack *reader, struct span fields)
{
    uint64_t milliseconds;
    if (!take_all_hex(fields, &milliseconds, 1) || milliseconds > LATEST_MILLISECOND)
        return heaptrack_damaged(reader, "an unreadable clock");

    instant time = (instant)milliseconds * NANOSECONDS_PER_MILLISECOND;
    if (time < reader->log.now)
        return heaptrack_damaged(reader, "the clock runs backwards");

    /* A tight loop of malloc and free packs as well as nonsense does, but its clock moves. */
    if (time > reader->log.now)
        expansion_excuse(&reader->input->expansion);
    heap_writer_set_time(&reader->log, time);
    return true;
}

bool heaptrack_read_rss(struct heaptrack *reader, struct span fields)
{
    uint64_t pages;
    int64_t bytes;
    if (!take_all_hex(fields, &pages, 1) ||
        __builtin_mul_overflow(pages, reader->page_size, &bytes))
        return heaptrack_damaged(reader, "an unreadable resident set size");
    if (reader->page_size == 0)
        return true;

    if (!reader->rss)
        reader->rss = builder_add_counter(reader->builder, COUNTER_RSS, UNIT_BYTES, COUNTER_SIGNED);
    counter_add_sample(reader->rss, reader->log.now, (union counter_value){ .as_signed = bytes });
    return true;
}
