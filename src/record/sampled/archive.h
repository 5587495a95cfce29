/*
 * Which dumps a recording keeps. They come as fast as the program allocates. The newest of each
 * process waits in memory, and is written once a hundredth of the run so far has passed since the
 * one before, or 10 s. Past the limits, the dump goes whose loss leaves the shortest gap in time,
 * so the rest lie evenly over the run. A process's first, highest and last go last.
 *
 * A process's last dump counts to the end of the run, as it may show the leak that is sought. But
 * each forked copy or retired worker would then add a heap. So it is released, by an empty dump,
 * once a process with at least half its heap has outlived it.
 */
#pragma once

#include "base/units.h"
#include "builds.h"
#include "model/ids.h"
#include "spool.h"

/* Processes that end within this time of each other end together. */
#define LONGEST_SHUTDOWN NANOSECONDS_PER_SECOND

enum {
    ARCHIVE_MOST_DUMPS = 1000,
    ARCHIVE_MOST_BYTES = 256 * 1024 * 1024,
    ARCHIVE_MOST_ENDED = 64, /* processes; those with the smallest heaps go first */
};

struct kept_dump {
    int64_t sequence;
    instant time;
    int64_t live_bytes;
    int64_t file_bytes;
    bool is_final;
};

struct dumping_process {
    pid_t pid;
    ARRAY(struct kept_dump) dumps;
    struct kept_dump newest;
    char *newest_text;  /* NULL once it is written */
    instant end;        /* when it was first seen to have ended; 0 until then */
    bool is_shell;      /* dash always ends by _exit */
    char *release_text; /* NULL once it is released */
};

struct archive {
    int folder;
    int64_t start; /* in nanoseconds since 1970 */
    int64_t byte_limit;
    ARRAY(struct dumping_process) processes;
    known_builds builds;
    int64_t next_sequence;

    int64_t dump_count;
    int64_t file_bytes;
    int64_t forgotten_count; /* of processes that still counted, with a heap above the noise */
    int64_t released_count;
    int failure; /* the errno of the first dump that could not be written */
};

bool archive_knows(const struct archive *archive, pid_t pid);

/* Takes over the text. Times count from the start. */
void archive_add(struct archive *archive, struct spooled_dump dump, instant now);

/* Writes what is due, or at the end all that waits, and keeps the limits. */
void archive_tend(struct archive *archive, instant now, bool is_end);
