/* The second half of reading: from the columns of a profile to the builder. */
#pragma once

#include "model/logs/sample_log.h"
#include "symbols.h"

/* What the rows of one set of code tables have become. */
struct code_map {
    stack_id *of_stack; /* NO_ID until asked for */
    location_id *of_frame;
};

struct import {
    struct profile *profile;
    struct builder *builder;
    struct error *error;
    bool has_failed;
    struct symbols *symbols; /* may be NULL */
    struct sample_log *log;
    struct heap_events *heap;
    double origin;            /* the earliest time, on the clock of the outermost process */
    double instants_per_unit; /* of the profile's times */
    struct id_map track_of_thread;
    id_list latest_site_of_stack;
    id_list unmapped_stacks;   /* scratch */
    uint64_t loose_references; /* to libraries and files that are not in their tables */
    uint64_t wrapped_cpu_deltas;
};

/* A thread, with the tables that its indexes point into. */
struct scope {
    struct import *import;
    const struct process *process;
    const struct thread *thread;
    const struct code *code;
    const id_list *strings;
    const library_list *libraries;
    struct code_map *map;
    track_id track;
};

bool profile_import(struct profile *profile, struct builder *builder, struct error *error);

/* Fails the import, naming the thread. The first cause is kept. */
void scope_fail(const struct scope *scope, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether to go on to this row: not after a failure or once the work is cancelled. */
bool import_goes_on(struct import *import, size_t row);

/* Rounds; a value that is too large fails the trace. */
int64_t import_amount(struct import *import, cell value);

/* A row without a time is put at the start. */
instant import_time(struct import *import, const struct process *process, const struct rows *rows,
                    size_t row);

/* tracks.c: one track for each thread, in the order of the file. */
void import_tracks(struct import *import);

/* The track of a thread in the scope's process, or the scope's own if there is none. */
track_id scope_track_of(const struct scope *scope, cell tid);

/* frames.c: NO_ID if the frame, its function or its name is not in the tables. */
location_id scope_add_location(const struct scope *scope, uint32_t frame);

/* gecko_location.c: for what is no address. A script's top level has a file but no name. */
struct named_frame gecko_location_split(struct span location);

/* stacks.c */
struct code_map code_map_new(const struct code *code);
void code_map_free(struct code_map *map);

/* NO_ID for a row that has no stack, or whose stack was cut off. */
site_id scope_site(const struct scope *scope, const struct rows *rows, size_t row, track_id track);

/* samples.c: the metrics come first, as their decimals depend on all threads. */
void import_sample_metrics(struct import *import);
void import_samples(const struct scope *scope);

/* allocations.c: the threads' events are merged by time at the end. */
void import_allocations(const struct scope *scope);
void import_finish_heap(struct import *import);

/* counters.c */
void import_counters(struct import *import, const struct process *process);
