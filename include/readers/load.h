/* Loading a trace of any format. */
#pragma once

#include "base/progress.h"
#include "model/trace.h"

/* "-" is standard input. NULL on failure, with an error that starts with the file's name. */
struct trace *trace_load(const char *path, struct progress *progress, struct error *error);
