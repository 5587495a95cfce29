/*
 * What both kinds of database come down to: a tree of contexts, inclusive values of contexts for
 * each thread, and for each thread a series of contexts in time.
 */
#pragma once

#include "../reader.h"
#include "model/logs/sample_log.h"

typedef uint32_t context_id;
typedef uint32_t quantity_id;

#define ROOT_CONTEXT ((context_id)0)

/* A frame, or a loop, line or call site within one. A parent precedes its children. */
struct context {
    context_id parent;
    context_id frame_context; /* itself if it is a frame */
    struct frame frame;
    stack_id stack;

    /* Zero except within database_settle. */
    double self;
    double frame_self;
};

/* A metric in the making: its scale is known only when all values are. */
struct quantity {
    string_id name;
    ARRAY(double) by_site;
};

struct context_value {
    track_id track;
    quantity_id quantity;
    context_id context;
    double value;
};

struct database {
    struct builder *builder;
    ARRAY(struct context) contexts;
    ARRAY(struct quantity) quantities;
    struct id_map quantity_of_name;
    ARRAY(struct context_value) unsettled;
    uint64_t unusable_values;
    ARRAY(bool) is_gpu_track;

    string_id idle_name;
    context_id idle_context;
    struct sample_log *log; /* NULL until a trace has a record */
    metric_id time_metric;
    metric_id sample_metric;
    instant first_instant;
    instant last_instant;
    uint64_t unknown_samples;
    uint64_t misplaced_samples;
};

void database_init(struct database *database, struct builder *builder);
void database_free(struct database *database);

/* Puts the tracks in order. Nothing may be added afterwards. */
void database_finish(struct database *database);

context_id database_add_frame(struct database *database, context_id parent, struct frame frame);

/* A part of the parent's frame. NO_STRING and 0 keep its file and line. */
context_id database_add_part(struct database *database, context_id parent, string_id file,
                             uint32_t line);

/* A frame for something that is no code, such as `<main thread>`. */
struct frame database_placeholder(struct database *database, const char *name);

track_id database_add_track(struct database *database, struct track track, bool is_gpu);
site_id database_site(struct database *database, context_id context, track_id track);

/* values.c */

/* Finds or adds it. Metrics come in this order, without those that are zero everywhere. */
quantity_id database_quantity(struct database *database, string_id name);

void database_add_inclusive(struct database *database, struct context_value value);
void database_add_self(struct database *database, struct context_value value);

/* Turns inclusive values into costs. Call it only when all of a track's values are in. */
void database_settle(struct database *database);

/* Call it once, after the last value and before the first timeline. */
void database_add_metrics(struct database *database);

/* timeline.c */

/* One thread's trace. A sample holds until the next; a run of equal ones is one interval. */
struct timeline {
    struct database *database;
    track_id track;
    context_id context; /* of the open interval */
    site_id site;
    instant since;
    instant now;
};

struct timeline timeline_start(struct database *database, track_id track);

/* The context is NO_ID if the tree lacks it. */
void timeline_add(struct timeline *timeline, uint64_t nanoseconds, context_id context);
void timeline_end(struct timeline *timeline);
void database_finish_timelines(struct database *database);
