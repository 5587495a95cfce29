/* Writing a file so that it is either replaced whole or left as it was. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* Added to the name of a file that is kept when another takes its place. */
#define FORMER_SUFFIX ".old"

struct output {
    FILE *stream;
    char *path;      /* as the user gave it; NULL for standard output */
    char *target;    /* the path with links followed */
    char *temporary; /* NULL where the target is a device or pipe, which is written in place */
};

/* NULL and "-" are standard output. */
bool output_open(struct output *output, const char *path, struct error *error);

/* Puts the file in place. A reader that closed its pipe early is no error; a full disk is. */
bool output_commit(struct output *output, struct error *error);
void output_discard(struct output *output);

/* Whether both paths lead to one existing file. */
bool paths_are_same_file(const char *left, const char *right);
