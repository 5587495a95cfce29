/* Scripts for the Tab key, made from the tables of commands and options. */
#pragma once

#include "../option_table.h"

void completions_write_bash(FILE *out);
void completions_write_zsh(FILE *out);

/* Frees the words, which are the program's own and need no quoting. */
void completions_write_words(FILE *out, string_list words, const char *separator);
