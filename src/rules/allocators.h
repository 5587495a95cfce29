/* The functions that Valgrind and LeakSanitizer replace, and show as a stack's innermost frame. */
#pragma once

#include "model/site_table.h"

/* A bit for each of them. */
typedef uint32_t allocator_set;

extern const allocator_set every_allocator;
extern const allocator_set every_operator_new;

/* The one of this demangled name, or none. */
allocator_set allocator_named(const char *name);

/* Those whose symbol or name matches a pattern of Valgrind's. */
allocator_set allocators_matching(const char *pattern);

/* For each site, whether operator new is left out of its stack. The caller frees them. */
bool *allocator_find_hidden_new(const struct site_table *table);

/* As Valgrind shows it: without the prefix of a sanitizer's stand-in. */
const char *allocator_plain_name(const char *name);

/* For each site, the one that its reader has left out, or none. The caller frees them. */
allocator_set *allocator_find_hidden(const struct trace *trace, size_t site_count);

/* The one that a stack's innermost call is in, or none. */
allocator_set allocator_of_stack(const struct site_table *table, stack_id stack);

/* Whether the stack ends in Valgrind's replacement, rather than in a library's own code. */
bool allocator_is_valgrinds(const struct site_table *table, stack_id stack);
