/* Whose code each function is, which decides who is charged for an allocation. */
#pragma once

#include "analysis/tree/labels.h"

enum code_kind {
    CODE_RUNTIME,         /* of a standard library; what it calls back may be the user's again */
    CODE_OWN,             /* one frame in a file of the user's makes the whole function theirs */
    CODE_ALLOCATOR,       /* known by its name; all that it calls is part of it */
    CODE_NAMED_ALLOCATOR, /* the same, by the shaping's expressions */
};

static inline bool code_is_allocator(enum code_kind kind)
{
    return kind == CODE_ALLOCATOR || kind == CODE_NAMED_ALLOCATOR;
}

/*
 * By label (labels->of_function leads there from a function), whether or not the shaping folds the
 * runtime. A stack's owner is its innermost own frame outside its outermost allocator. The caller
 * frees the array. NULL on failure, which cannot befall a shaping that has been applied.
 */
enum code_kind *code_kinds_find(struct labels *labels, const struct shaping *shaping,
                                struct error *error);
