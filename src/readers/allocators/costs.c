/* From sampled blocks to estimates of all of them, as jeprof and pprof work them out. */
#include "dump.h"

#include <math.h>

struct column {
    const char *name;
    bool is_live;
    bool is_bytes;
};

static const struct column heap_columns[] = {
    { "inuse_space", .is_live = true, .is_bytes = true },
    { "inuse_objects", .is_live = true },
    { "alloc_space", .is_bytes = true },
    { .name = "alloc_objects" },
};

/* What the allocator took from the system, and so no live memory. */
static const struct column growth_columns[] = {
    { "growth", .is_bytes = true },
    { .name = "growths" },
};

/* A block of s bytes is sampled with the chance 1 - exp(-s / period). */
static double estimate(const struct heading *heading, const struct column *column,
                       const struct tally *tally)
{
    bool is_first_pair = column->is_live || heading->kind == DUMP_TCMALLOC_GROWTH;
    struct blocks blocks = is_first_pair ? tally->live : tally->allocated;
    double sampled = (double)(column->is_bytes ? blocks.bytes : blocks.count);
    if (blocks.count == 0 || blocks.bytes == 0 || heading->period <= 1)
        return sampled;
    double size = (double)blocks.bytes / (double)blocks.count;
    return sampled / -expm1(-size / (double)heading->period);
}

/* Go's pprof cuts each row's fraction. The others add fractions, which rounding comes closer to. */
static int64_t whole_amount(const struct dump *dump, double amount)
{
    if (amount < (double)COST_LIMIT)
        return (int64_t)(dump->heading.kind == DUMP_GO ? amount : round(amount));
    builder_note_overflow(dump->builder);
    return 0;
}

static void charge(struct dump *dump, metric_id metric, stack_id stack, track_id track,
                   int64_t amount)
{
    if (amount != 0)
        builder_add_cost(dump->builder, metric,
                         builder_site(dump->builder, (struct site){ stack, track, NO_ID }), amount);
}

/*
 * Threads' estimates need not add up to their row's, which is what jeprof totals. So they only
 * divide it: of a row of 100, threads that come to 30 and 90 get 25 and 75.
 */
static void add_row(struct dump *dump, metric_id metric, const struct column *column,
                    const struct row *row, stack_id stack)
{
    size_t end = row->shares.first + row->shares.count;
    double of_threads = 0;
    for (size_t i = row->shares.first; i < end; i++)
        of_threads += estimate(&dump->heading, column, &dump->shares.items[i].tally);

    double whole = estimate(&dump->heading, column, &row->tally);
    if (of_threads == 0) {
        track_id track = row->shares.count > 0 ? dump->shares.items[row->shares.first].track : 0;
        charge(dump, metric, stack, track, whole_amount(dump, whole));
        return;
    }

    double so_far = 0;
    int64_t charged = 0;
    for (size_t i = row->shares.first; i < end; i++) {
        const struct share *share = &dump->shares.items[i];
        so_far += estimate(&dump->heading, column, &share->tally);
        int64_t due = whole_amount(dump, whole * (so_far / of_threads));
        charge(dump, metric, stack, share->track, due - charged);
        charged = due;
    }
}

/* Elsewhere the bracket is zero, or repeats what is live. */
static bool counts_allocations(const struct dump *dump)
{
    if (dump->heading.kind != DUMP_JEMALLOC)
        return dump->heading.kind == DUMP_GO || dump->heading.kind == DUMP_TCMALLOC_EXACT;
    ARRAY_EACH (row, dump->rows)
        if (row->tally.allocated.bytes > 0)
            return true;
    return false;
}

void dump_add_costs(struct dump *dump, const stack_id *stacks)
{
    const struct column *columns =
        dump->heading.kind == DUMP_TCMALLOC_GROWTH ? growth_columns : heap_columns;
    size_t count = counts_allocations(dump) ? COUNT_OF(heap_columns) : COUNT_OF(growth_columns);
    for (const struct column *column = columns; column < columns + count; column++) {
        metric_id metric = builder_add_metric(dump->builder, column->name,
                                              column->is_bytes ? UNIT_BYTES : UNIT_COUNT,
                                              column->is_live ? METRIC_LEAK : METRIC_SUM);
        for (size_t i = 0; i < dump->rows.count; i++)
            add_row(dump, metric, column, &dump->rows.items[i], stacks[i]);
    }
    builder_prefer_metric(dump->builder, 0);
    if (dump->heading.period > 1)
        builder_set_sampling_period(dump->builder, dump->heading.period);
}
