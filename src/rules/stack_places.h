/* A parsed stack pattern: its elements, and the places between them. */
#pragma once

#include "allocators.h"
#include "function_pattern.h"
#include "model/leak_kinds.h"
#include "stack_pattern.h"

enum element_kind {
    ELEMENT_ANY_FRAMES, /* `...`: none or more */
    ELEMENT_FUNCTION,
    ELEMENT_OBJECT,
    ELEMENT_SOURCE,
};

/* One frame line. */
struct element {
    enum element_kind kind;
    char *text; /* with `*` and `?` as wildcards */
    struct function_pattern function;
    uint32_t line;            /* 0 for any */
    allocator_set allocators; /* those whose own frame it matches */
};

/* The caller frees the element, also after a failure. */
bool element_parse(struct span line, struct element *element, struct error *error);
void element_free(struct element *element);

/* False if the trace has no name that could match. That quickly settles most rules. */
bool element_may_match(const struct element *element, const struct trace *trace);

/* For each of the trace's frames, whether the element matches it. The caller frees them. */
bool *element_match_frames(const struct element *element, const struct trace *trace);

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
    bool takes_kind[LEAK_KIND_COUNT];
};

/* The caller frees the pattern, also after a failure. */
bool pattern_parse(struct span text, struct pattern *pattern, struct error *error);
void pattern_free(struct pattern *pattern);

/* The place behind any leading ellipses. */
size_t pattern_first_frame(const struct pattern *pattern);

/* The place behind the allocator at `first`, which may take several frames: memalign,
 * posix_memalign. */
size_t pattern_allocator_end(const struct pattern *pattern, size_t first);
