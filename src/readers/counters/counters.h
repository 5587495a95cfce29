/* Counter files, which open alone or join the trace that they were recorded with. */
#pragma once

#include "../reader.h"
#include "growing.h"

/* `stands_alone` tells that no trace was recorded with it. */
bool counters_read(struct input *input, struct builder *builder, bool *stands_alone,
                   struct error *error);

/*
 * Adds NAME.counters to the trace from NAME.zst, if they are a pair. A fault in it is a warning.
 * `growing` is NULL unless the trace is a snapshot.
 */
void counters_add_beside(struct trace *trace, const char *trace_path, growing_counters *growing);

/* Adds the named files to a snapshot, up to the first that has to be loaded whole. */
void counters_add_named(struct trace *trace, const string_list *named, growing_counters *growing);

/* A number that changes when that file does, or one of the named ones. */
uint64_t counters_edition(const char *trace_path, const string_list *named);

/* Whether this is such a NAME.counters. */
bool counters_accompany_trace(const char *path);

/* True if `record` marked either file, and the other has no mark or another. */
bool pairing_marks_differ(const char *trace_path, const char *counters_path);

/* NULL for a pair, or else what speaks against it. Each was read from one file. */
const char *pairing_objection(const struct trace *trace, const struct trace *counters);
