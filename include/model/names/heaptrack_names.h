/* The functions that heaptrack's tools treat apart, whether the trace names them or we do. */
#pragma once

#include <stdbool.h>

/* Such as main: a stack is cut above the innermost one. */
bool name_is_entry(const char *name);

/* A location whose innermost frame is one of these is left out, so that the caller pays. */
bool name_is_operator_new(const char *name);
