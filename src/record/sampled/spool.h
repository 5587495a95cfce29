/*
 * A temporary directory into which jemalloc writes, and which is emptied at once. So the program
 * never touches the user's folder, which may be slow, full or closed to it, and the dumps from
 * before an exec are not written over by those after it, whose numbers start again.
 */
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <sys/types.h>

struct spool {
    char *outer;
    char *inner; /* only who knows its name can reach it */
    int watch;   /* readable when a dump has come */
    string_list waiting;
    size_t taken;
    int64_t dump_count;
    int64_t lost_count; /* of those, the ones that were not written whole */
};

struct spooled_dump {
    pid_t process;
    bool is_final; /* written as the process exited */
    char *text;    /* the taker frees it */
};

bool spool_open(struct spool *spool, struct error *error);

/* How the dumps' paths are to start. The caller frees it. */
char *spool_prefix(const struct spool *spool);

/* Notes the dumps that have come, for spool_take to give in their order. Neither waits. */
void spool_look(struct spool *spool);
bool spool_take(struct spool *spool, struct spooled_dump *dump);

/* Accepts one that is zeroed, or failed to open. */
void spool_close(struct spool *spool);
