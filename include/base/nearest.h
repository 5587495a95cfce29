/* Which of some known words a mistyped one was meant to be. */
#pragma once

#include "base/array.h"

/* Insertions, deletions, replacements and swaps of neighbours. Capitals do not count. */
size_t typing_distance(const char *left, const char *right);

/* The nearest of the words that are a slip or two away, or a longer or shorter form; else NULL. */
const char *nearest_word(const char *typed, const string_list *words);

/* Returned by value, so that a call can stand in an argument list. */
struct suggestion {
    char text[160];
};

/* " (did you mean 'WORD'?)", or "" if no word is close. */
struct suggestion suggestion_for(const char *typed, const string_list *words);
