/* From the traces of a query's files to a source, for those read at once and those that grow. */
#pragma once

#include "analysis/engine/source.h"

struct reading {
    const char *path;
    bool is_base;
    bool is_in_series;   /* its trace has gone there */
    struct trace *trace; /* NULL, with an error, on failure */
    struct error error;
};

/* One for the base, and then one for each file. The paths are the query's. */
struct reading *readings_new(const struct query *query, size_t *count);

/* Reads the files, several at once. A series' files become one reading: returns the new count. */
size_t readings_load(struct reading *readings, size_t count, enum series_choice choice,
                     trace_loader *load, struct progress *progress);

/* Takes over the traces: masks their secrets, joins them, and adds the query's counter files. */
struct source *source_of_readings(struct reading *readings, size_t count, const struct query *query,
                                  trace_loader *load, struct progress *progress,
                                  struct error *error);

/* Standard input or a FIFO, which can be read only once. */
bool path_is_pipe(const char *path);
