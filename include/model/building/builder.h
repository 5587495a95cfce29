/*
 * Fills a trace with one recording. Functions named `add` append a row; the others return the
 * equal row if there is one. Ids passed in must have come from the same builder.
 */
#pragma once

#include "base/error.h"
#include "model/trace.h"

struct builder {
    struct trace *trace;
    struct recording *recording;
    struct progress *progress; /* may be NULL */
    struct id_table function_index;
    struct id_table location_index;
    struct id_table stack_index;
    struct id_table site_index;
    struct id_map demangled; /* from a symbol to its name */
    bool has_overflowed;
};

void builder_init(struct builder *builder, const char *path);

/* Checks the tables and hands over the trace, or frees it and returns NULL. */
struct trace *builder_finish(struct builder *builder, struct error *error);
void builder_abandon(struct builder *builder);

string_id builder_string(struct builder *builder, struct span text);

/* The readable name for a symbol, which may be mangled. */
string_id builder_demangle(struct builder *builder, string_id symbol);

function_id builder_function(struct builder *builder, struct function function);

/* Frames come innermost first. */
location_id builder_add_location(struct builder *builder, uint64_t address,
                                 const struct frame *frames, size_t frame_count);

static inline stack_id builder_add_stack(struct builder *builder, struct stack stack)
{
    ARRAY_PUSH(builder->trace->stacks, stack);
    return (stack_id)builder->trace->stacks.count - 1;
}

/* A location of just this frame. */
location_id builder_location(struct builder *builder, struct frame frame);

/* A location of these frames, innermost first, without an address. */
location_id builder_inlined_location(struct builder *builder, const struct frame *frames,
                                     size_t frame_count);

stack_id builder_stack(struct builder *builder, stack_id parent, location_id location);
site_id builder_site(struct builder *builder, struct site site);

track_id builder_add_track(struct builder *builder, struct track track);
site_id builder_add_site(struct builder *builder, struct site site);

/* Unless the reader sets default_metric, it is the first metric that is not zero. */
metric_id builder_add_metric(struct builder *builder, const char *name, struct unit unit,
                             enum metric_kind kind);

/* An overflow fails the trace in builder_finish. */
void builder_add_cost(struct builder *builder, metric_id metric, site_id site, int64_t amount);

/* A metric's costs, one for each site so far. */
int64_t *builder_costs(struct builder *builder, metric_id metric);

/* The counter stays where it is until the next one is added. */
struct counter *builder_add_counter(struct builder *builder, const char *name, struct unit unit,
                                    enum counter_type type);

/* Takes over the log. */
void builder_add_log(struct builder *builder, struct event_log *log);

/*
 * Takes over a graph made with NEW, and adds the metric METRIC_HELD. A reader calls this once, when
 * it has added everything else. A graph that is not consistent fails the trace in builder_finish.
 */
void builder_add_objects(struct builder *builder, struct object_graph *graph);

void builder_warn(struct builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);
/* For a fault that leaves costs missing or wrong, so that no verdict can rest on the recording. */
void builder_warn_incomplete(struct builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);
