/*
 * Which threads and ranks count. A pattern is one of
 *
 *     PROCESSES,THREADS    each side a number or MIN:MAX:STRIDE; any part may be left out
 *     /REGEX/              on the label
 *     @RANGE,RANGE...      places in the trace's list, which tell apart tracks with equal numbers
 */
#pragma once

#include "model/trace.h"

/* A track is kept if it matches any shown pattern, or there are none, and matches no hidden one. */
struct track_filter {
    string_list shown;
    string_list hidden;
    string_list tags; /* KEY=VALUE; it must also have one of the values of each key */
};

struct track_filter track_filter_copy(const struct track_filter *filter);
void track_filter_free(struct track_filter *filter);

static inline bool track_filter_is_empty(const struct track_filter *filter)
{
    return filter->shown.count + filter->hidden.count + filter->tags.count == 0;
}

/* Adds a pattern to one of a filter's lists, unless it is unreadable. */
bool track_filter_add(string_list *patterns, const char *typed, struct error *error);

/* Sets the flag of each track that the pattern matches, and leaves the others as they are. */
bool track_pattern_mark(const char *pattern, const struct trace *trace, bool *marks,
                        struct error *error);

/* tag_filter.c: adds to a list of tags, and clears the flags of the tracks that lack them. */
bool tag_filter_add(void *filters, const char *typed, struct error *error);
bool tag_filter_narrow(const string_list *filters, const struct trace *trace, bool *is_kept,
                       struct error *error);

/* Fills a flag for each track. Fails, naming the tracks there are, if none would be kept. */
bool track_filter_select(const struct track_filter *filter, const struct trace *trace,
                         bool *is_kept, struct error *error);

/* A short filter that keeps exactly these tracks. */
struct track_filter track_filter_of_set(const struct trace *trace, const bool *is_kept);

/* As shell words, each after a space. */
void track_filter_write_options(const struct track_filter *filter, FILE *out);

/* The number that patterns see: 0 where the format has none. */
static inline int64_t track_process(const struct track *track)
{
    return track->process == NO_PROCESS ? 0 : track->process;
}
