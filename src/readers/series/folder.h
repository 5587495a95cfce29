/* A folder of dumps, which is one trace. Its dumps are the files whose names a reader knows. */
#pragma once

#include "../reader.h"
#include "model/building/watcher.h"

bool dump_folder_takes(const char *name);

/* The format of its first dump; NULL if it has none. */
const char *dump_folder_format(const char *path);

/* While a watcher follows, each new dump is read once it is whole, and there may be none yet. */
struct trace *dump_folder_load(const char *path, struct trace_watcher *watcher,
                               struct progress *progress, struct error *error);
