#include "ledger.h"

enum {
    MOST_HELD_SAMPLES = 4096,
    TELLING_SHARE = 4, /* one sample in so many */
};

void ledger_init(struct ledger *ledger, struct builder *builder, bool has_times)
{
    *ledger = (struct ledger){
        .builder = builder,
        .log = has_times ? sample_log_new(builder) : NULL,
    };
}

struct ledger ledger_fork(const struct ledger *ledger, struct builder *fork)
{
    struct ledger copy = *ledger;
    copy.builder = fork;
    copy.log = ledger->log ? sample_log_fork(ledger->log, fork) : NULL;
    ARRAY_UNSHARE(copy.held);
    return copy;
}

static void charge_metric(struct ledger *ledger, const struct perf_sample *sample, metric_id metric,
                          int64_t amount)
{
    if (metric == NO_ID)
        return;
    struct activity activity = { .site = sample->site, .metric = metric, .amount = amount };
    activity.from = activity.to = sample->time;
    if (ledger->log && !sample->event.is_off_cpu)
        sample_log_add(ledger->log, ledger->builder, activity);
    else
        builder_add_cost(ledger->builder, metric, sample->site, amount);
}

static void charge(struct ledger *ledger, struct perf_sample sample, instant sum_of_times)
{
    if (ledger->column == TIMES_AS_STEPS)
        sample.time = sum_of_times;
    charge_metric(ledger, &sample, sample.event.own.samples, 1);
    charge_metric(ledger, &sample, sample.event.own.period, sample.period);
    charge_metric(ledger, &sample, sample.event.all_cores.samples, 1);
    charge_metric(ledger, &sample, sample.event.all_cores.period, sample.period);
}

/*
 * Steps, such as 0 5 3 4 3, often fail to rise within a thread, and often lie below the highest so
 * far unless they are all the same. A clock may do one or the other: it stalls for events that
 * come together, and lies below when files are joined or sorted by thread.
 */
static bool are_held_times_steps(const struct ledger *ledger)
{
    const struct trace *trace = builder_trace(ledger->builder);
    ARRAY(instant) latest_of_track = { 0 };
    ARRAY_EXTEND(latest_of_track, trace->tracks.count, INT64_MIN);
    size_t stalled = 0;
    size_t below = 0;
    size_t repeated = 0; /* by the same event, and not zero */
    instant highest = 0;
    for (size_t i = 0; i < ledger->held.count; i++) {
        const struct perf_sample *sample = &ledger->held.items[i].sample;
        instant *latest = &latest_of_track.items[trace->sites.items[sample->site].track];
        stalled += sample->time <= *latest;
        below += sample->time < highest;
        repeated += highest > 0 && sample->time == highest &&
                    sample->event.own.samples == ledger->held.items[i - 1].sample.event.own.samples;
        *latest = sample->time;
        highest = MAX(highest, sample->time);
    }
    ARRAY_FREE(latest_of_track);

    size_t count = ledger->held.count;
    bool is_constant = repeated > 0 && repeated + 2 >= count;
    return is_constant || (stalled * TELLING_SHARE >= count && below * TELLING_SHARE >= count);
}

static void settle_doubt(struct ledger *ledger)
{
    ledger->column = are_held_times_steps(ledger) ? TIMES_AS_STEPS : TIMES_OF_CLOCK;
    ARRAY_EACH (held, ledger->held)
        charge(ledger, held->sample, held->sum_of_times);
    ARRAY_FREE(ledger->held);
}

void ledger_pass_time(struct ledger *ledger, instant time)
{
    if (ledger->column == TIMES_UNSEEN)
        ledger->column = ledger->log && time == 0 ? TIMES_IN_DOUBT : TIMES_OF_CLOCK;

    /* The log refuses a sum that has reached the limit. */
    ledger->sum_of_times = CLAMP(ledger->sum_of_times + time, -COST_LIMIT, COST_LIMIT);
}

void ledger_add(struct ledger *ledger, const struct perf_sample *sample)
{
    /* Off-CPU samples that were written during the run are steps too; made-up times are not. */
    if (!sample->event.is_off_cpu || sample->time >= 0)
        ledger_pass_time(ledger, sample->time);

    if (ledger->column != TIMES_IN_DOUBT || sample->event.is_off_cpu) {
        charge(ledger, *sample, ledger->sum_of_times);
        return;
    }
    ARRAY_PUSH(ledger->held, (struct held_sample){ *sample, ledger->sum_of_times });
    if (ledger->held.count == MOST_HELD_SAMPLES)
        settle_doubt(ledger);
}

void ledger_finish(struct ledger *ledger)
{
    if (ledger->column == TIMES_IN_DOUBT)
        settle_doubt(ledger);
    if (ledger->log)
        sample_log_finish(ledger->log, ledger->builder, sample_log_start(ledger->log));
}
