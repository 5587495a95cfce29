/* A counter file line by line, for reading one whole and for following one. */
#pragma once

#include "../reader.h"

#define COUNTERS_SIGNATURE "stackdive-counters "

struct counter_reader {
    struct builder *builder;
    uint64_t line; /* how many have been read */
    struct damage damage;
    bool stands_alone;
    bool is_done;
};

/* Any line but the first. `is_whole` tells that it had its line feed. */
bool counter_reader_take(struct counter_reader *reader, struct span line, bool is_whole,
                         struct error *error);

void counter_reader_finish(struct counter_reader *reader);
