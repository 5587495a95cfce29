/* Traces say what ran when, without values; time and sample counts are made from them. */
#include "database.h"

#include <inttypes.h>

struct timeline timeline_start(struct database *database, track_id track)
{
    return (struct timeline){ .database = database, .track = track, .context = NO_ID };
}

static void start_log(struct database *database)
{
    struct builder *builder = database->builder;
    database->log = sample_log_new(builder);
    database->time_metric = builder_add_metric(builder, "trace time", UNIT_NANOSECONDS, METRIC_SUM);
    database->sample_metric = builder_add_metric(builder, "trace samples", UNIT_COUNT, METRIC_SUM);
}

static bool is_idle(const struct database *database, context_id id)
{
    const struct context *context = &database->contexts.items[id];
    const struct function *functions = builder_trace(database->builder)->functions.items;
    return context->stack != EMPTY_STACK &&
           functions[context->frame.function].name == database->idle_name;
}

void timeline_end(struct timeline *timeline)
{
    struct database *database = timeline->database;
    if (timeline->context == NO_ID || timeline->now == timeline->since ||
        is_idle(database, timeline->context))
        return;

    struct activity interval = {
        .site = timeline->site,
        .metric = database->time_metric,
        .from = timeline->since,
        .to = timeline->now,
        .amount = timeline->now - timeline->since,
    };
    sample_log_add(database->log, database->builder, interval);
}

void timeline_add(struct timeline *timeline, uint64_t nanoseconds, context_id context)
{
    struct database *database = timeline->database;
    if (nanoseconds >= (uint64_t)COST_LIMIT || (instant)nanoseconds < timeline->now) {
        database->misplaced_samples++;
        return;
    }
    if (context == NO_ID) {
        database->unknown_samples++;
        context = ROOT_CONTEXT;
    }
    if (!database->log)
        start_log(database);

    timeline->now = (instant)nanoseconds;
    database->first_instant = MIN(database->first_instant, timeline->now);
    database->last_instant = MAX(database->last_instant, timeline->now);
    if (context != timeline->context) {
        timeline_end(timeline);
        timeline->context = context;
        timeline->site = database_site(database, context, timeline->track);
        timeline->since = timeline->now;
    }
    builder_add_cost(database->builder, database->sample_metric, timeline->site, 1);
}

void database_finish_timelines(struct database *database)
{
    struct builder *builder = database->builder;
    if (database->log) {
        builder_extend(builder, MAX(database->last_instant - database->first_instant, 1));
        sample_log_finish(database->log, builder, database->first_instant);
    }
    if (database->unknown_samples > 0)
        builder_warn(builder,
                     "trace samples whose context the database lacks have no stack (%" PRIu64
                     " of them)",
                     database->unknown_samples);
    if (database->misplaced_samples > 0)
        builder_warn_incomplete(
            builder, "trace samples that are out of time order are left out (%" PRIu64 " of them)",
            database->misplaced_samples);
}
