/* A source file that a trace names. The name is untrusted, so only a regular file is opened. */
#pragma once

#include "base/array.h"

/* A zeroed value holds no file. */
struct source_file {
    char *recorded_path;
    char *path;        /* on this machine */
    char *problem;     /* why there are no lines, or NULL */
    string_list lines; /* with tabs expanded */
};

/* Each of `path_maps`, which may be NULL, is OLD=NEW. The first that gives a file is used. */
struct source_file source_file_read(const char *recorded_path, const string_list *path_maps);
void source_file_free(struct source_file *file);
