/* Which traces a directory holds, told from their first bytes alone. */
#pragma once

#include "io/folder.h"

/* Newest first. What there is no time for, which is the oldest, is only counted. */
struct folder_survey traces_survey(const char *folder, int64_t nanoseconds);

/* Adds the path, or its files if it is a folder of one format that does not open as one trace. */
void traces_add_path(string_list *files, const char *path);
