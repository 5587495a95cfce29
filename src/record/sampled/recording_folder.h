/* The folder that a sampled recording is: its making, and the files in it. */
#pragma once

#include "base/error.h"
#include "base/span.h"

#define FOLDER_COUNTERS "run.counters"

/* Whether one can be made there: in place of nothing, an empty folder or an earlier recording. */
bool recording_folder_check(const char *path, struct error *error);

/*
 * Returns a descriptor of it, or -1 with errno. An earlier recording with dumps moves to
 * `*former_path`, in place of an even earlier one.
 */
int recording_folder_create(const char *path, char **former_path);

/* Both return 0 or an errno. A reader sees a dump whole or not at all. */
int recording_folder_put(int folder, const char *name, struct span text);
int recording_folder_note(int folder, const char *line);
