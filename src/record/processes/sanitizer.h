/* A sanitizer replaces malloc, so under heaptrack its program fails, hangs or shows nothing. */
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <sys/types.h>

/* False if the process, or without one the command, is such a program. */
bool sanitizer_check(const string_list *command, pid_t attached, struct error *error);
