/* A source file that a trace names. The name is untrusted, so only a regular file is opened. */
#pragma once

#include "model/trace.h"

/* A zeroed value holds no file. */
struct source_file {
    char *recorded_path;
    char *path;        /* on this machine */
    char *problem;     /* why there are no lines, or NULL */
    string_list lines; /* with tabs expanded */
};

/*
 * Each of `path_maps`, which may be NULL, is OLD=NEW. The first that gives a file is used, or else
 * a copy in the trace's database.
 */
struct source_file source_file_read(const char *recorded_path, const string_list *path_maps,
                                    const struct trace *trace);
void source_file_free(struct source_file *file);

/* Parses --source-map into a string_list. */
bool source_map_add(void *maps, const char *argument, struct error *error);
