/* The syntax of C++ and Rust function names. The caller frees what these return. */
#pragma once

#include "base/text.h"

/* Stands for the callers that massif found too small to list. */
#define BELOW_THRESHOLD_NAME "(below threshold)"

/* Stands for the stacks of what a report only sums up. */
#define UNLISTED_NAME "(not listed)"

/* The readable form of a symbol, without Rust's hash; NULL if the symbol is already that. */
char *name_demangle(const char *symbol);

/* Empties the outermost angle brackets: `map<int, Foo<T> >::at` becomes `map<>::at`. */
char *name_shorten(const char *name);

/* The name without its return type and parameters: `int a::f(char) const` gives `a::f`. */
struct span name_bare(const char *name);

/*
 * What a function belongs to: all before its last `::`, or else its last dot, outside brackets.
 * A function that belongs to nothing is a class of its own.
 */
struct span name_class(const char *name);

/* The type in Rust's `<a::B>` and `<a::B as Trait>`, if it has a path; otherwise the whole class.
 */
struct span name_implementing_type(struct span class);
