/* The inside of a series, which only this folder sees. */
#pragma once

#include "model/building/builder.h"
#include "model/series/dump_series.h"

struct share {
    metric_id metric;
    site_id site;
    int64_t amount;
};

/* What is left of a snapshot. */
struct dump {
    char *path;
    struct heap_moment moment;
    uint32_t process; /* its index in the series */
    uint32_t position;
    bool is_incomplete;
    int64_t created; /* of its file, in nanoseconds since 1970; both 0 when unknown */
    int64_t modified;
    ARRAY(struct share) shares;
};

struct dump_series {
    struct builder *builder; /* has the rows, and no costs */
    bool is_one_process;
    ARRAY(struct dump) dumps;
    struct id_map dump_of_position;
    struct id_map processes; /* from an owner */
    struct id_map tracks;    /* from a hash of the process and the track's numbers */
    struct id_table mappings;
    struct id_table locations;
    string_list warnings;
    string_list misses;

    /* The latest snapshot, while it has an object graph and there is one process. */
    struct trace *latest;
    uint32_t latest_dump;
};

/* Adds the trace's rows, and gives the dump its shares. Its metrics must be in the series. */
bool series_absorb(struct dump_series *series, const struct trace *part, struct dump *dump,
                   struct error *error);

/* Moves a snapshot's object graph to a builder. */
void series_take_graph(struct builder *builder, struct trace *part);

/* A dump that counts, and where it stands on the axis. */
struct placed_dump {
    const struct dump *dump;
    instant time;
    int64_t rank; /* orders those of one time */
};

typedef ARRAY(struct placed_dump) placed_dumps;

/* By what the snapshots of one process say of themselves. */
int dumps_compare(const struct dump *left, const struct dump *right);

/* Sorts the dumps by time, and warns the builder of an order that is in doubt. */
struct series_facts dumps_place(placed_dumps *dumps, bool is_one_process, struct time_range run,
                                struct builder *builder);
