/*
 * Fills a trace with one recording. Functions named `add` append a row; the others return the
 * equal row if there is one. Ids passed in must have come from the same builder.
 */
#pragma once

#include "base/error.h"
#include "model/trace.h"

struct builder;

/* `progress` may be NULL. */
struct builder *builder_new(const char *path, struct progress *progress);

/* Both free the builder. The trace is checked first, and NULL if it is not sound. */
struct trace *builder_finish(struct builder *builder, struct error *error);
void builder_abandon(struct builder *builder);

/* Forgets all that was added. */
void builder_restart(struct builder *builder);

/*
 * A second builder with all that was added but the logs, which their writers fork. Finishing it
 * gives a snapshot: a trace whose recording is_partial.
 */
struct builder *builder_fork(const struct builder *builder);
void builder_set_share_read(struct builder *fork, double share);

/* Makes a fork one that gives a whole trace. Call it before any warning. */
void builder_settle(struct builder *fork);

/* What has been added so far. These two stay where they are, but the rows of a table may move. */
const struct trace *builder_trace(const struct builder *builder);
const struct recording *builder_recording(const struct builder *builder);
const char *builder_text(const struct builder *builder, string_id id);
struct progress *builder_progress(const struct builder *builder);

/* The format is a constant, and the command is taken over. */
void builder_set_format(struct builder *builder, const char *format);
void builder_set_command(struct builder *builder, char *command);
void builder_set_axis(struct builder *builder, struct unit axis);

/* The costs are estimates, from one sample for about this many bytes allocated. */
void builder_set_sampling_period(struct builder *builder, int64_t bytes);

void builder_set_moment(struct builder *builder, struct heap_moment moment);

/* For a series: its format, its metrics and the like are those of its snapshots. */
void builder_take_traits(struct builder *builder, const struct trace *snapshot);
void builder_set_series(struct builder *builder, const char *path, struct series_facts facts);

/* The recording lasts at least this long. */
void builder_extend(struct builder *builder, instant duration);

string_id builder_string(struct builder *builder, struct span text);

/* Frees the text. */
string_id builder_take_string(struct builder *builder, char *text);

/* The readable name for a symbol, which may be mangled. */
string_id builder_demangle(struct builder *builder, string_id symbol);

function_id builder_function(struct builder *builder, struct function function);

/* Frames come innermost first. */
location_id builder_add_location(struct builder *builder, uint64_t address,
                                 const struct frame *frames, size_t frame_count);

/* The mapping's first_segment and segment_count are set from these. */
mapping_id builder_add_mapping(struct builder *builder, struct mapping mapping,
                               const struct segment *segments, size_t segment_count);

/* For what a file tells late. The mapping stays where it is until the next one is added. */
struct mapping *builder_mapping(struct builder *builder, mapping_id mapping);

/* For a location from builder_add_location. If its function has no name, one can be found later. */
void builder_map_location(struct builder *builder, location_id location, mapping_id mapping);

/* The file has no names of its own, so they are looked for unless the user says otherwise. */
void builder_expect_naming(struct builder *builder);

/* A location of just this frame. */
location_id builder_location(struct builder *builder, struct frame frame);

/* A location of these frames, innermost first, without an address. */
location_id builder_inlined_location(struct builder *builder, const struct frame *frames,
                                     size_t frame_count);

stack_id builder_stack(struct builder *builder, stack_id parent, location_id location);
site_id builder_site(struct builder *builder, struct site site);

/* A trace that is given no track has one, with the id 0. */
track_id builder_add_track(struct builder *builder, struct track track);
/* To the track that was added last. */
void builder_add_tag(struct builder *builder, string_id key, string_id value);
/* Adds the only track of a process that was recorded together with others. */
void builder_add_process(struct builder *builder, int64_t process, struct span name);

stack_id builder_add_stack(struct builder *builder, struct stack stack);
site_id builder_add_site(struct builder *builder, struct site site);

/* The site's frame for operator new is left out. */
void builder_mark_site_of_new(struct builder *builder, site_id site);
void builder_add_allocator_call(struct builder *builder, struct allocator_call call);

metric_id builder_add_metric(struct builder *builder, const char *name, struct unit unit,
                             enum metric_kind kind);

/* The name alone makes a metric equal. */
metric_id builder_metric(struct builder *builder, const char *name, struct unit unit,
                         enum metric_kind kind);

/* Without this, or with NO_ID, the default is the first metric that is not zero. */
void builder_prefer_metric(struct builder *builder, metric_id metric);

/* A log gives the metric's costs for a range, or as they were at a moment. */
enum timing {
    TIMED_BY_RANGE,
    TIMED_BY_SNAPSHOT,
};

void builder_time_metric(struct builder *builder, metric_id metric, enum timing timing);

/* For a metric that is_short. A warning has to say why. */
void builder_mark_short(struct builder *builder, metric_id metric);

/* An overflow, here or in the reader's own sums, fails the trace in builder_finish. */
void builder_add_cost(struct builder *builder, metric_id metric, site_id site, int64_t amount);
void builder_note_overflow(struct builder *builder);

/* A metric's costs, one for each site so far. */
int64_t *builder_costs(struct builder *builder, metric_id metric);

/* The counter stays where it is until the next one is added. */
struct counter *builder_add_counter(struct builder *builder, const char *name, struct unit unit,
                                    enum counter_type type);
struct counter *builder_counter(struct builder *builder, size_t index);

/* A line of a rule file that the program carried, or that the format's own tools apply. */
void builder_add_embedded_rule(struct builder *builder, struct span line);
void builder_add_builtin_rule(struct builder *builder, const char *line);

/* Takes over the log. */
void builder_add_log(struct builder *builder, struct event_log *log);

/*
 * Takes over a graph made with NEW, and adds the metric METRIC_HELD. A reader calls this once, when
 * it has added everything else. A graph that is not consistent fails the trace in builder_finish.
 */
void builder_add_objects(struct builder *builder, struct object_graph *graph);

/* For what a file tells late. Nothing else changes a frame, track or site once it is added. */
void builder_revise_location(struct builder *builder, location_id location, function_id innermost);
void builder_revise_track(struct builder *builder, track_id track, string_id label);
void builder_renumber_tracks(struct builder *builder, const track_id *new_ids);

void builder_warn(struct builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);
/* For a fault that leaves costs missing or wrong, so that no verdict can rest on the recording. */
void builder_warn_incomplete(struct builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);

/* The recording is incomplete unless it is joined with those of these processes, as in "7 8". */
void builder_await_workers(struct builder *builder, struct span processes);
