/* A parsed stack pattern, and the places between its elements. */
#pragma once

#include "stack_element.h"

/* Bit i stands for the place before element i. */
typedef uint64_t place_set;

enum {
    ELEMENT_LIMIT = 63
};

struct pattern {
    ARRAY(struct element) elements;
    place_set ellipses;
    place_set wrappers; /* frames that only a run under Valgrind has */
    place_set end;
    bool has_leak_kinds;
};

/* The caller frees the pattern, also after a failure. */
bool pattern_parse(struct span text, struct pattern *pattern, struct error *error);
void pattern_free(struct pattern *pattern);

/* The place behind any leading ellipses. */
size_t pattern_first_frame(const struct pattern *pattern);

/* The place behind the allocator at `first`, which may take several frames: memalign,
 * posix_memalign. */
size_t pattern_allocator_end(const struct pattern *pattern, size_t first);
