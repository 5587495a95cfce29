/* Loading a trace of any format. */
#pragma once

#include "base/progress.h"
#include "model/building/watcher.h"

/* "-" is standard input. NULL on failure, with an error that starts with the file's name. */
struct trace *trace_load(const char *path, struct progress *progress, struct error *error);

/* The same, and meanwhile the watcher gets snapshots of heaptrack traces, perf text and folded. */
struct trace *trace_follow(const char *path, struct trace_watcher *watcher,
                           struct progress *progress, struct error *error);

/* Whether it is a regular file of such a format. */
bool trace_gives_snapshots(const char *path);

/* The name of the format that a file's start or a directory's names show; NULL if it is none. */
const char *trace_format(const char *path, bool is_directory);
