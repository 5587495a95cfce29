#include "journal.h"

#include "../kind_table.h"
#include "model/logs/sample_log.h"

enum {
    MOST_EVENTS_PER_READING = 20 * 1000
};

static const struct {
    enum clr_event_type type;
    const char *name;
    const struct unit *unit;
} summed_metrics[] = {
    { CLR_CALL, "calls", &UNIT_COUNT },
    { CLR_COMPILATION, "code", &UNIT_BYTES },
    { CLR_HANDLE, "handles", &UNIT_COUNT },
    { CLR_ASSEMBLY, "assemblies", &UNIT_COUNT },
    { CLR_FINALIZATION, "finalized", &UNIT_COUNT },
};

size_t journal_add(struct journal *journal, struct clr_event event)
{
    journal->has_type[event.type] = true;
    ARRAY_PUSH(journal->events, event);
    return journal->events.count - 1;
}

bool journal_set_clock(struct journal *journal, uint32_t ticks)
{
    const int64_t period = INT64_C(1) << 32;
    int64_t last = journal->readings.count > 0 ? ARRAY_LAST(journal->readings).milliseconds : 0;
    int64_t step = ticks - last % period;
    if (step < -period / 2)
        step += period;
    if (last + step >= COST_LIMIT / NANOSECONDS_PER_MILLISECOND)
        return false;

    if (step > 0 || journal->readings.count == 0)
        ARRAY_PUSH(journal->readings, (struct clock_reading){ journal->events.count, last + step });
    return true;
}

static bool is_clocked(const struct journal *journal)
{
    return journal->readings.count > 1 &&
           journal->events.count / journal->readings.count <= MOST_EVENTS_PER_READING;
}

instant journal_instant(const struct journal *journal, size_t event)
{
    if (!is_clocked(journal))
        return (instant)event;

    size_t earlier = 0;
    for (size_t limit = journal->readings.count; earlier < limit;) {
        size_t middle = earlier + (limit - earlier) / 2;
        if (journal->readings.items[middle].first_event <= event)
            earlier = middle + 1;
        else
            limit = middle;
    }
    return earlier == 0
               ? 0
               : journal->readings.items[earlier - 1].milliseconds * NANOSECONDS_PER_MILLISECOND;
}

static void write_heap(const struct journal *journal, struct builder *builder)
{
    struct heap_metrics metrics = { .temporary = NO_ID };
    metrics.allocated = builder_add_metric(builder, "allocated", UNIT_BYTES, METRIC_SUM);
    metrics.allocations = builder_add_metric(builder, "allocations", UNIT_COUNT, METRIC_SUM);
    metrics.live = builder_add_metric(builder, "leaked", UNIT_BYTES, METRIC_LEAK);
    metrics.peak = builder_add_metric(builder, "peak", UNIT_BYTES, METRIC_PEAK);

    struct kind_table kinds = { 0 };
    struct heap_writer writer;
    heap_writer_init(&writer, is_clocked(journal) ? NANOSECONDS_PER_MILLISECOND : 1);
    for (size_t i = 0; i < journal->events.count; i++) {
        struct clr_event event = journal->events.items[i];
        if (event.type != CLR_ALLOCATION && event.type != CLR_DEATH)
            continue;
        heap_writer_set_time(&writer, journal_instant(journal, i));
        heap_writer_add(&writer, kind_table_write(&kinds, &writer, event.site, event.amount),
                        event.type == CLR_DEATH ? HEAP_FREE : HEAP_ALLOCATE);
    }
    heap_writer_finish(&writer, metrics, builder);
    kind_table_free(&kinds);
}

static void write_sums(const struct journal *journal, struct builder *builder)
{
    struct sample_log *log = NULL;
    for (size_t row = 0; row < COUNT_OF(summed_metrics); row++) {
        if (!journal->has_type[summed_metrics[row].type])
            continue;

        log = log ? log : sample_log_new(builder);
        metric_id metric = builder_add_metric(builder, summed_metrics[row].name,
                                              *summed_metrics[row].unit, METRIC_SUM);
        for (size_t i = 0; i < journal->events.count; i++) {
            struct clr_event event = journal->events.items[i];
            if (event.type != summed_metrics[row].type)
                continue;
            instant time = journal_instant(journal, i);
            sample_log_add(log, builder,
                           (struct activity){ event.site, metric, time, time, event.amount });
        }
    }
    if (log)
        sample_log_finish(log, builder, 0);
}

static void count_collections(const struct journal *journal, struct builder *builder)
{
    struct counter *counter =
        builder_add_counter(builder, "collections", UNIT_COUNT, COUNTER_SIGNED);
    union counter_value count = { .as_signed = 0 };
    counter_add_sample(counter, 0, count);
    for (size_t i = 0; i < journal->events.count; i++) {
        if (journal->events.items[i].type != CLR_COLLECTION)
            continue;
        count.as_signed++;
        counter_add_sample(counter, journal_instant(journal, i), count);
    }
}

void journal_write(const struct journal *journal, struct builder *builder)
{
    if (journal->has_type[CLR_ALLOCATION])
        write_heap(journal, builder);
    write_sums(journal, builder);
    if (journal->has_type[CLR_COLLECTION])
        count_collections(journal, builder);

    instant end = journal_instant(journal, journal->events.count);
    builder_set_axis(builder, is_clocked(journal) ? UNIT_NANOSECONDS : unit_named("events", 0));
    builder_extend(builder, is_clocked(journal) ? end + 1 : end);
}

void journal_free(struct journal *journal)
{
    ARRAY_FREE(journal->events);
    ARRAY_FREE(journal->readings);
}
