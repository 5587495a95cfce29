/* One frame line of a stack pattern. */
#pragma once

#include "stack_pattern.h"

enum element_kind {
    ELEMENT_ANY_FRAMES, /* `...`: none or more */
    ELEMENT_FUNCTION,
    ELEMENT_OBJECT,
    ELEMENT_SOURCE,
};

struct element {
    enum element_kind kind;
    char *text;        /* with `*` and `?` as wildcards, */
    bool is_literal;   /* unless it is a demangled name, whose stars are pointers */
    uint32_t line;     /* 0 for any */
    bool is_allocator; /* it matches the allocator's own frame, which most traces lack */
};

/* The caller frees the text, also after a failure. */
bool element_parse(struct span line, struct element *element, struct error *error);

/* False if the trace has no name that could match. That quickly settles most rules. */
bool element_may_match(const struct element *element, const struct trace *trace);
bool element_matches(const struct element *element, const struct trace *trace,
                     const struct frame *frame, bool is_inlined);

bool name_is_allocator(const char *name);
