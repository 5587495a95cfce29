/* Which traces a directory holds, told from their first bytes alone. */
#pragma once

#include "io/folder.h"

/* Newest first. What there is no time for, which is the oldest, is only counted. */
struct folder_survey traces_survey(const char *folder, int64_t nanoseconds);
