/* The build ids of the modules in a dump's memory map, which jemalloc does not record. */
#pragma once

#include "base/array.h"

#include <stdio.h>

struct known_build {
    char *path;
    uint64_t inode;
    int64_t changed; /* the file's ctime, as sighting_time gives it */
    char *id;        /* NULL if it has none */
};

/* Remembered, since a module may be deleted while the program runs. */
typedef ARRAY(struct known_build) known_builds;

/* Writes a RECORDING_BUILD line for each module whose build is certain. */
void builds_write(known_builds *builds, const char *dump, FILE *out);
