/* One frame line of a stack pattern. */
#pragma once

#include "allocators.h"
#include "function_pattern.h"

enum element_kind {
    ELEMENT_ANY_FRAMES, /* `...`: none or more */
    ELEMENT_FUNCTION,
    ELEMENT_OBJECT,
    ELEMENT_SOURCE,
};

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
