/*
 * A native allocation with an address goes into the heap log, and so does the free that matches it.
 * Everything else here merely adds up, as samples do.
 */
#include "../kind_table.h"
#include "import.h"

struct timed_event {
    instant time;
    size_t sequence;
    kind_id kind;
    enum heap_event event;
};

struct heap_events {
    ARRAY(struct timed_event) events;
    struct kind_table table;
    struct heap_metrics metrics;
};

static void charge(struct import *import, const char *metric, struct unit unit, site_id site,
                   instant time, int64_t amount)
{
    if (site == NO_ID)
        return;
    struct activity activity = { site, builder_metric(import->builder, metric, unit, METRIC_SUM),
                                 time, time, amount };
    sample_log_add(import->log, import->builder, activity);
}

static int64_t size_at(struct import *import, const struct rows *rows, size_t row)
{
    cell size = column_get(&rows->weight, row);
    return isnan(size) ? 0 : import_amount(import, size);
}

static struct heap_events *require_heap(struct import *import)
{
    if (import->heap)
        return import->heap;

    import->heap = NEW(struct heap_events);
    struct heap_metrics *metrics = &import->heap->metrics;
    metrics->live = builder_metric(import->builder, "retained", UNIT_BYTES, METRIC_LEAK);
    metrics->peak = builder_metric(import->builder, "peak", UNIT_BYTES, METRIC_PEAK);
    metrics->allocations = builder_metric(import->builder, "allocations", UNIT_COUNT, METRIC_SUM);
    metrics->allocated = builder_metric(import->builder, "allocated", UNIT_BYTES, METRIC_SUM);
    metrics->temporary = NO_ID;
    return import->heap;
}

static uint32_t add_event(struct heap_events *heap, instant time, kind_id kind,
                          enum heap_event event)
{
    size_t sequence = heap->events.count;
    ARRAY_PUSH(heap->events, (struct timed_event){ time, sequence, kind, event });
    return (uint32_t)sequence;
}

/* A free cancels its allocation whole, whatever size it claims. */
static void release(struct import *import, uint32_t allocation, instant time)
{
    struct heap_events *heap = import->heap;
    struct timed_event allocated = heap->events.items[allocation];
    struct block_kind block = heap->table.kinds.items[allocated.kind];
    time = MAX(time, allocated.time);
    add_event(heap, time, allocated.kind, HEAP_FREE);
    charge(import, "released", UNIT_BYTES, block.site, time, block.size);
}

/* `blocks` maps an address to the event that allocated it; one without a stack has none. */
static void import_native_row(const struct scope *scope, size_t row, struct id_map *blocks)
{
    struct import *import = scope->import;
    const struct rows *rows = &scope->thread->native_allocations;
    track_id track = scope_track_of(scope, column_get(&rows->acting_thread, row));
    site_id site = scope_site(scope, rows, row, track);
    instant time = import_time(import, scope->process, rows, row);
    int64_t size = size_at(import, rows, row);
    cell address = column_get(&rows->address, row);

    if (fabsl(address) < 0x1p64L) {
        struct heap_events *heap = require_heap(import);
        uint64_t key = address < 0 ? -(uint64_t)-address : (uint64_t)address;
        uint32_t earlier = id_map_get(blocks, key);
        if (size < 0 && earlier != NO_ID)
            release(import, earlier, time);
        bool is_kept = size >= 0 && site != NO_ID;
        id_map_set(blocks, key,
                   is_kept ? add_event(heap, time, kind_table_intern(&heap->table, site, size),
                                       HEAP_ALLOCATE)
                           : NO_ID);
    } else if (size >= 0) {
        charge(import, "allocations", UNIT_COUNT, site, time, 1);
        charge(import, "allocated", UNIT_BYTES, site, time, size);
    }
    if (size < 0)
        charge(import, "freed", UNIT_BYTES, site, time, -size);
}

void import_allocations(const struct scope *scope)
{
    struct import *import = scope->import;
    const struct rows *js = &scope->thread->js_allocations;
    for (size_t row = 0; row < js->count && import_goes_on(import, row); row++)
        charge(import, "js_allocated", UNIT_BYTES, scope_site(scope, js, row, scope->track),
               import_time(import, scope->process, js, row), size_at(import, js, row));

    struct id_map blocks = { 0 };
    size_t count = scope->thread->native_allocations.count;
    for (size_t row = 0; row < count && import_goes_on(import, row); row++)
        import_native_row(scope, row, &blocks);
    id_map_free(&blocks);
}

static int compare_events(const void *left_item, const void *right_item)
{
    const struct timed_event *left = left_item, *right = right_item;
    int order = COMPARE(left->time, right->time);
    return order != 0 ? order : COMPARE(left->sequence, right->sequence);
}

static void write_heap_log(struct import *import, struct heap_events *heap)
{
    enum {
        TICKS_PER_UNIT = 1000
    };
    struct heap_writer writer;
    heap_writer_init(&writer, MAX((instant)import->instants_per_unit / TICKS_PER_UNIT, 1));
    ARRAY_EACH (kind, heap->table.kinds)
        heap_writer_add_kind(&writer, kind->site, kind->size);

    ARRAY_SORT(heap->events, compare_events);
    ARRAY_EACH (event, heap->events) {
        heap_writer_set_time(&writer, event->time);
        heap_writer_add(&writer, event->kind, event->event);
    }
    heap_writer_finish(&writer, heap->metrics, import->builder);
}

void import_finish_heap(struct import *import)
{
    struct heap_events *heap = import->heap;
    if (!heap)
        return;
    if (!import->has_failed)
        write_heap_log(import, heap);
    ARRAY_FREE(heap->events);
    kind_table_free(&heap->table);
    free(heap);
}
