/*
 * Writes the event log of allocations and frees. An event names a kind, which is a site and a size.
 * Events are counted and compressed on a thread of their own, a batch at a time.
 */
#pragma once

#include "model/building/builder.h"

typedef uint32_t kind_id;

enum {
    HEAP_KIND_LIMIT = 1 << 30
};

/* A stored word is one of these in its low two bits, under a kind or a number of ticks. */
enum heap_event {
    HEAP_ALLOCATE,
    HEAP_FREE,
    HEAP_FREE_TEMPORARY, /* a free that directly follows its allocation */
    HEAP_CLOCK,
};

/* The metrics that the log fills; NO_ID for one that the format does not offer. */
struct heap_metrics {
    metric_id live;
    metric_id peak;
    metric_id allocations;
    metric_id temporary;
    metric_id allocated;
};

/* Words go to [next, limit), which is never empty between calls. */
struct heap_writer {
    uint32_t *next;
    uint32_t *limit;
    kind_id kind_count;
    instant now;
    struct heap_packer *packer;
};

/* `tick` is the resolution of the clock, in instants. */
void heap_writer_init(struct heap_writer *writer, instant tick);

/* At most HEAP_KIND_LIMIT times, with a size from 0 to COST_LIMIT. */
kind_id heap_writer_add_kind(struct heap_writer *writer, site_id site, int64_t size);

/* Moves the clock forward. */
void heap_writer_set_time(struct heap_writer *writer, instant time);

/* Hands over a full batch and starts the next. */
void heap_writer_flush(struct heap_writer *writer);

static inline uint32_t heap_word(uint32_t operand, enum heap_event event)
{
    return operand << 2 | event;
}

static inline enum heap_event word_event(uint32_t word)
{
    return (enum heap_event)(word & 3);
}

static inline uint32_t word_operand(uint32_t word)
{
    return word >> 2;
}

static inline void heap_writer_add(struct heap_writer *writer, kind_id kind, enum heap_event event)
{
    *writer->next++ = heap_word(kind, event);
    if (writer->next == writer->limit)
        heap_writer_flush(writer);
}

/* Adds the whole-run costs and the log to the trace. One of these two must end every writer. */
void heap_writer_finish(struct heap_writer *writer, struct heap_metrics metrics,
                        struct builder *builder);
void heap_writer_abandon(struct heap_writer *writer);

/* As heap_writer_finish, for a fork of the builder. The writer goes on, and shares its chunks. */
void heap_writer_snapshot(struct heap_writer *writer, struct heap_metrics metrics,
                          struct builder *fork);
