/* The NAME in Valgrind's `fun:NAME`, and which of a trace's names stand for the same function. */
#pragma once

#include "base/text.h"

enum function_form {
    FORM_PLAIN,     /* a C name or a short one, perhaps with wildcards */
    FORM_DEMANGLED, /* it was a symbol; its stars are pointers */
    FORM_SYMBOL,    /* a symbol with wildcards */
};

struct function_pattern {
    enum function_form form;
    char *whole;      /* with the compiler's suffix for a clone, such as `.isra.0` */
    char *original;   /* without */
    bool is_internal; /* no other file can call it, so traces have only its short name */
};

struct function_pattern function_pattern_parse(struct span text);
void function_pattern_free(struct function_pattern *pattern);

/* Text that every matching name contains. It may be empty. */
struct span function_pattern_needle(const struct function_pattern *pattern);

/* The name is empty if it is unknown. */
bool function_pattern_matches(const struct function_pattern *pattern, const char *name,
                              const char *module, bool is_inlined);
