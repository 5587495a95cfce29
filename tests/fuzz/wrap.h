/* Defines what other files get when they call a function that fuzz.mk lists in WRAPPED. */
#pragma once

#define REAL(name) __real_##name

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WRAP(result, name, parameters)                                                             \
    __typeof__(name) __real_##name, __wrap_##name;                                                 \
    result __wrap_##name parameters
/* NOLINTEND(bugprone-macro-parentheses) */
