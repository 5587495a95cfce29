/* Writes the format of stackdive-counters(5). After each round the file is complete. */
#pragma once

#include "poller.h"

struct written_counter {
    union counter_value value;
    uint64_t sample_count;
    instant last_sample;
};

struct counter_file {
    char *mark; /* the line that the trace must have too; NULL without a trace */
    int descriptor;
    off_t entries_end; /* the last line, which is rewritten each round, starts here */
    ARRAY(struct written_counter) counters;
    int failure; /* the errno of the first write that failed */
};

/* Takes over the descriptor. */
void counter_file_start(struct counter_file *file, int descriptor, const struct poller *poller,
                        const char *command, bool has_trace);
void counter_file_add_round(struct counter_file *file, const struct poller *poller, instant time);

/* Returns 0, or why not everything was written. */
int counter_file_finish(struct counter_file *file);
