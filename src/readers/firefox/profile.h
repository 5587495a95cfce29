/*
 * What is kept of a processed or a Gecko profile while it streams by. Keys come in any order, so no
 * index is followed, or checked, until the end. Both layouts and all their versions fill the same
 * tables; a column that a file lacks stays empty.
 */
#pragma once

#include "column.h"
#include "model/string_table.h"

/* In profile->texts, not in the trace: most of a profile's strings belong to its markers. */
typedef string_id text_id;

/* Samples, allocations or the readings of a counter. */
struct rows {
    size_t count;
    struct column stack;
    struct column time; /* in milliseconds, on the clock of the process */
    struct column weight;
    struct column cpu;
    struct column address;
    struct column acting_thread;
    text_id weight_type;
};

struct stack_table {
    struct column frame;
    struct column parent;
    struct column parent_offset;
};

struct frame_table {
    struct column function;
    struct column location; /* Gecko's, in place of a function: a string */
    struct column line;
    struct column address;
    struct column library;
};

struct function_table {
    struct column name;
    struct column resource;
    struct column file;
    struct column source;
    struct column line;
};

struct resource_table {
    struct column name;
    struct column library;
};

/* The tables that stacks are made of. They are a thread's own, or shared by all. */
struct code {
    struct stack_table stacks;
    struct frame_table frames;
    struct function_table functions;
    struct resource_table resources;
    struct column source_files;
    id_list strings; /* of text_id */
};

struct library {
    text_id name;
    text_id debug_name;
    text_id debug_id;
    uint64_t start;
    uint64_t end;
    uint64_t offset;
};

typedef ARRAY(struct library) library_list;

struct thread {
    text_id name;
    text_id process_name;
    text_id pid;
    text_id tid;
    bool is_main;
    struct rows samples;
    struct rows js_allocations;
    struct rows native_allocations;
    struct code code;
    library_list libraries;
};

struct profile_counter {
    text_id name;
    text_id category;
    text_id pid;
    text_id graph_type;
    text_id unit;
    struct rows readings; /* a weight is the change since the row before */
};

/* One process of a Gecko profile, or the whole of a processed one. */
struct process {
    double gecko_version; /* 0 when not given */
    double processed_version;
    double start_time;
    text_id product;
    text_id time_unit;
    text_id cpu_unit;
    library_list libraries;
    struct code shared;
    ARRAY(struct thread) threads;
    ARRAY(struct profile_counter) counters;
};

struct profile {
    struct string_table texts;
    ARRAY(struct process *) processes; /* the outermost first */
    bool is_gecko;
    bool is_cut_off;
};

void profile_free(struct profile *profile);
void rows_free(struct rows *rows);
void thread_free(struct thread *thread);

static inline const char *profile_text(const struct profile *profile, text_id id)
{
    return string_table_text(&profile->texts, id);
}
