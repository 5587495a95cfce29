/* Whose heap a snapshot shows, and when, as far as its name or content tells. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct heap_moment {
    bool is_snapshot; /* without this, the rest means nothing */
    uint64_t owner;   /* a hash that the snapshots of one heap share; 0 when unknown */
    int64_t process;  /* 0 when unknown */
    int64_t thread;   /* where each thread has a heap of its own */
    int64_t sequence; /* rises with each snapshot of one owner */
    int64_t time;     /* in nanoseconds since 1970; 0 when unknown */
};

/* What places the snapshots of a series on its axis. */
enum series_clock {
    CLOCK_OF_ORDER,
    CLOCK_OF_SNAPSHOTS,
    CLOCK_OF_FILES,
};

struct series_facts {
    uint32_t snapshot_count; /* 0 for a recording that is no series */
    uint32_t process_count;
    enum series_clock clock;
    bool is_on_run; /* its clock starts with the run, rather than with the first snapshot */
};
