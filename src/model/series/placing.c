/*
 * The order of the dumps, and their times. A time is believed only if the order bears it out.
 * Without one, the axis counts the dumps, and so no rate per minute is ever derived from it.
 */
#include "state.h"

#include <string.h>

/*
 * Files that were copied one after the other lie closer than this, on average. A slow copy, by
 * scp or rsync, goes by the alphabet, so dates in another order need only rule out a quick one.
 */
#define LEAST_PAUSE (NANOSECONDS_PER_SECOND / 2)
#define LEAST_PAUSE_OUT_OF_ALPHABET (NANOSECONDS_PER_SECOND / 50)

/* How far two dates may disagree and mean nothing. */
#define DATE_SLACK (2 * NANOSECONDS_PER_SECOND)

int dumps_compare(const struct dump *left, const struct dump *right)
{
    int order = COMPARE(left->moment.time, right->moment.time);
    if (order == 0 && left->moment.owner == right->moment.owner)
        order = COMPARE(left->moment.sequence, right->moment.sequence);
    return order != 0 ? order : COMPARE(left->position, right->position);
}

/* `time` holds the key that all of them have. */
static int compare_within_processes(const void *left_item, const void *right_item)
{
    const struct placed_dump *left = left_item;
    const struct placed_dump *right = right_item;
    int order = COMPARE(left->dump->process, right->dump->process);
    if (order == 0)
        order = COMPARE(left->time, right->time);
    if (order == 0)
        order = COMPARE(left->rank, right->rank);
    return order != 0 ? order : COMPARE(left->dump->position, right->dump->position);
}

static int compare_times(const void *left_item, const void *right_item)
{
    const struct placed_dump *left = left_item;
    const struct placed_dump *right = right_item;
    int order = COMPARE(left->time, right->time);
    return order != 0 ? order : COMPARE(left->rank, right->rank);
}

static bool follows_in_process(const placed_dumps *dumps, size_t i)
{
    return i > 0 && dumps->items[i - 1].dump->process == dumps->items[i].dump->process;
}

/* Returns whether all state their time. Only what all of them tell can order them. */
static bool sort_within_processes(placed_dumps *dumps, bool is_one_process)
{
    bool have_times = true;
    bool have_sequence = true;
    ARRAY_EACH (placed, *dumps) {
        have_times &= placed->dump->moment.time != 0;
        have_sequence &=
            !is_one_process || placed->dump->moment.owner == dumps->items[0].dump->moment.owner;
    }
    ARRAY_EACH (placed, *dumps) {
        placed->time = have_times ? placed->dump->moment.time : 0;
        placed->rank = have_sequence ? placed->dump->moment.sequence : 0;
    }
    ARRAY_SORT(*dumps, compare_within_processes);
    return have_times;
}

static void warn_of_doubtful_order(const placed_dumps *dumps, bool have_times,
                                   struct builder *builder)
{
    for (size_t i = 1; i < dumps->count; i++) {
        const struct placed_dump *earlier = &dumps->items[i - 1];
        const struct placed_dump *later = &dumps->items[i];
        bool is_reversed = have_times
                               ? later->rank < earlier->rank || (later->rank == earlier->rank &&
                                                                 later->dump->moment.owner != 0 &&
                                                                 later->time != earlier->time)
                               : later->dump->modified < earlier->dump->modified - DATE_SLACK;
        if (follows_in_process(dumps, i) && is_reversed) {
            builder_warn(builder,
                         "%s is taken to follow %s, but their %s disagree: they may be of two "
                         "runs, or copies",
                         text_base_name(later->dump->path), text_base_name(earlier->dump->path),
                         have_times ? "numbers" : "dates");
            return;
        }
    }
}

static struct time_range span_of_times(const placed_dumps *dumps)
{
    struct time_range span = { INT64_MAX, 0 };
    ARRAY_EACH (placed, *dumps)
        span = (struct time_range){ MIN(span.from, placed->time), MAX(span.to, placed->time) };
    return span;
}

static bool lies_in_run(struct time_range span, struct time_range run)
{
    return run.to > 0 && span.from >= run.from - DATE_SLACK && span.to <= run.to + DATE_SLACK;
}

/* Copying takes time too, but leaves no pause between one file's end and the next one's start. */
static bool date_by_files(placed_dumps *dumps, struct time_range run)
{
    bool is_orderly = true;
    int64_t least_pause = LEAST_PAUSE;
    double pauses = 0;
    size_t pause_count = 0;
    for (size_t i = 0; i < dumps->count; i++) {
        const struct dump *dump = dumps->items[i].dump;
        dumps->items[i].time = dump->modified;
        is_orderly &= dump->modified != 0;
        if (follows_in_process(dumps, i)) {
            is_orderly &= dump->modified >= dumps->items[i - 1].time;
            pauses += (double)(MIN(dump->created, dump->modified) - dumps->items[i - 1].time);
            pause_count++;
            if (dump->moment.owner != 0 && strcmp(dumps->items[i - 1].dump->path, dump->path) > 0)
                least_pause = LEAST_PAUSE_OUT_OF_ALPHABET;
        }
    }

    struct time_range span = span_of_times(dumps);
    bool fills_run = lies_in_run(span, run) &&
                     (pause_count == 0 || span.to - span.from >= (run.to - run.from) / 2);
    return is_orderly &&
           (fills_run || (pause_count > 0 && pauses >= (double)pause_count * (double)least_pause));
}

/* The first of each process stands at 0, so that the range up to 1 holds it. */
static void count_out(placed_dumps *dumps)
{
    for (size_t i = 0; i < dumps->count; i++)
        dumps->items[i].time = follows_in_process(dumps, i) ? dumps->items[i - 1].time + 1 : 0;
}

/* A range leaves out its end, so a dump stands just before its time: `--at` that time shows it. */
static void start_at(placed_dumps *dumps, int64_t origin)
{
    ARRAY_EACH (placed, *dumps)
        placed->time = MAX(placed->time - origin - 1, 0);
}

/* Whole seconds are too coarse for the rates of a short series. */
static bool has_fine_times(const placed_dumps *dumps)
{
    struct time_range span = span_of_times(dumps);
    bool has_fractions = false;
    ARRAY_EACH (placed, *dumps)
        has_fractions |= placed->time % NANOSECONDS_PER_SECOND != 0;
    return span.to - span.from >= (has_fractions ? 1 : 10 * NANOSECONDS_PER_SECOND);
}

struct series_facts dumps_place(placed_dumps *dumps, bool is_one_process, struct time_range run,
                                struct builder *builder)
{
    bool have_times = sort_within_processes(dumps, is_one_process);
    warn_of_doubtful_order(dumps, have_times, builder);

    struct series_facts facts = { .snapshot_count = (uint32_t)dumps->count };
    for (size_t i = 0; i < dumps->count; i++) {
        dumps->items[i].rank = (int64_t)i;
        facts.process_count += !follows_in_process(dumps, i);
    }

    if (have_times &&
        (has_fine_times(dumps) || (dumps->count == 1 && lies_in_run(span_of_times(dumps), run))))
        facts.clock = CLOCK_OF_SNAPSHOTS;
    else if (date_by_files(dumps, run))
        facts.clock = CLOCK_OF_FILES;

    struct time_range span = span_of_times(dumps);
    facts.is_on_run = facts.clock != CLOCK_OF_ORDER && lies_in_run(span, run);
    if (facts.clock == CLOCK_OF_ORDER)
        count_out(dumps);
    else
        start_at(dumps, facts.is_on_run ? run.from : span.from);
    ARRAY_SORT(*dumps, compare_times);
    return facts;
}
