/* Loading a trace of any format. */
#pragma once

#include "base/progress.h"
#include "model/trace.h"

/* "-" is standard input. NULL on failure, with an error that starts with the file's name. */
struct trace *trace_load(const char *path, struct progress *progress, struct error *error);

/* The name of the format that a file's start or a directory's names show; NULL if it is none. */
const char *trace_format(const char *path, bool is_directory);
