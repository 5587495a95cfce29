/*
 * Writing a file so that it is either replaced whole or left as it was. It keeps its owner, group,
 * permissions and hard links.
 */
#pragma once

#include "base/error.h"

#include <stdio.h>
#include <sys/stat.h>

/* Added to the name of a file that is kept when another takes its place. */
#define FORMER_SUFFIX ".old"

struct output {
    FILE *stream;
    char *path;   /* as the user gave it; NULL for standard output */
    char *target; /* the path with links followed */

    /* NULL for a device, a pipe or a name such as /dev/fd/3, which are written as they stand. */
    char *temporary;
    bool is_copied_in; /* since a new file in the target's place would lack something of it */

    char *former; /* optional, and owned: where committing leaves a copy of the replaced file */
};

/* NULL and "-" are standard output. */
bool output_open(struct output *output, const char *path, struct error *error);

/* Puts the file in place. A reader that closed its pipe early is no error; a full disk is. */
bool output_commit(struct output *output, struct error *error);
void output_discard(struct output *output);

/* Gives an open file the owner, group and mode of another. False if we may not give them all. */
bool file_take_after(int descriptor, const struct stat *model);

bool path_is_regular_file(const char *path);

/* Whether both paths lead to one existing file. */
bool paths_are_same_file(const char *left, const char *right);
