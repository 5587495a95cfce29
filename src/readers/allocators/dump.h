/*
 * The text heap profiles of jemalloc, tcmalloc and Go: one process's heap at one moment. The memory
 * map comes last, so the rows are kept until it has said what their addresses are.
 */
#pragma once

#include "../reader.h"

enum dump_kind {
    DUMP_JEMALLOC,
    DUMP_TCMALLOC_EXACT,
    DUMP_TCMALLOC_SAMPLE,
    DUMP_TCMALLOC_GROWTH,
    DUMP_GO,
};

struct blocks {
    int64_t count;
    int64_t bytes;
};

/* `a: b [c: d]`, as sampled. */
struct tally {
    struct blocks live;
    struct blocks allocated;
};

struct heading {
    enum dump_kind kind;
    int64_t period; /* the mean of the bytes between two samples; 0 if every block counts */
    struct tally whole;
};

/* One thread's part of a row. */
struct share {
    track_id track;
    struct tally tally;
};

/* A run of items in one of the dump's arrays. */
struct run {
    size_t first;
    size_t count;
};

struct row {
    struct tally tally;
    struct run addresses; /* return addresses, innermost first */
    struct run named;     /* Go's frames, which stand in for the addresses */
    struct run shares;
};

/* An executable line of the memory map. */
struct region {
    struct mapping mapping;
    mapping_id id; /* NO_ID until an address needs it */
};

struct dump {
    struct builder *builder;
    struct damage damage;
    struct heading heading;

    ARRAY(struct row) rows;
    ARRAY(uint64_t) addresses;
    id_list named;
    ARRAY(struct share) shares;
    struct id_map track_of_thread;
    bool awaits_tally; /* the last row has its stack, and its cost is on the next line */
    bool skips_row;    /* the lines at hand belong to a damaged stack */

    bool has_statistics; /* Go's, which follow its last row */

    bool has_map;
    int64_t stray_count; /* addresses with neither a name nor a module */
    ARRAY(struct region) regions;
    struct id_map build_of_path;     /* as `record` noted it; both are strings */
    struct id_map symbol_of_address; /* jeprof's text for it */
};

/* Each of these takes a line without the blanks around it, and is false if it is no such line. */
bool dump_parse_heading(struct span line, struct heading *heading);
bool dump_read_row_line(struct dump *dump, struct span line);
bool dump_read_region(struct dump *dump, struct span line);
bool dump_read_recorder_line(struct dump *dump, struct span line);
bool dump_read_symbol(struct dump *dump, struct span line);

/* With 0x. */
bool dump_parse_address(struct span word, uint64_t *address);

/* By row, without the allocator's own frames. The caller frees them. */
stack_id *dump_add_stacks(struct dump *dump);

void dump_add_costs(struct dump *dump, const stack_id *stacks);
