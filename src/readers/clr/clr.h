/* The state of reading a CLR Profiler log. A log's own ids are called numbers here. */
#pragma once

#include "../reader.h"
#include "journal.h"
#include "live_set.h"

/* What a number that is left off the end of a line reads as: -1. */
#define CLR_ABSENT UINT64_MAX

/* The rest of a line. */
struct clr_fields {
    struct span text;
    bool has_bad_number; /* some word that was taken as a number was none */
};

/* Gives the kind of record, in lower case, or 0 for a blank line. */
char clr_open_record(struct span line, struct clr_fields *fields);

uint64_t clr_take_number(struct clr_fields *fields);

/* These leave escapes as they are. */
struct span clr_take_function_name(struct clr_fields *fields);
struct span clr_take_signature(struct clr_fields *fields);
struct span clr_take_module_path(struct clr_fields *fields);

/* The caller frees the result. */
char *clr_unescape(struct span text);

/* No object or function is larger, in bytes. */
#define CLR_SIZE_LIMIT (UINT64_C(1) << 48)

/* A stack may name a function, and a function its module, before the log defines it. */
struct clr_function {
    location_id location; /* its frame learns the function when the log ends */
    function_id id;       /* likewise */
    bool is_defined;
    string_id name;
    string_id signature;
    uint64_t module;
};

struct clr_names {
    struct id_map types;   /* from a number to a function_id */
    struct id_map modules; /* to a string_id */
    struct id_map function_rows;
    ARRAY(struct clr_function) functions;
};

struct clr_stack {
    stack_id frames;
    uint64_t type; /* these two are CLR_ABSENT unless it is an allocation's */
    uint64_t size;
};

struct clr_stacks {
    struct id_map rows;
    ARRAY(struct stack_record) records;
    ARRAY(uint64_t) old_numbers;
    ARRAY(struct ancestry) ancestry; /* by stack_id */
};

/* It waits for its thread's next allocation or call, to take that stack. */
struct clr_assembly {
    size_t event;
    function_id name;
};

struct clr_thread {
    track_id track; /* NO_ID until it has a cost */
    ARRAY(struct clr_assembly) assemblies;
};

/* Its site is made when the log ends, and the function's module is known. */
struct clr_compilation {
    size_t event;
    uint64_t function;
    stack_id stack;
    track_id track;
};

struct clr_threads {
    struct id_map rows;
    ARRAY(struct clr_thread) all;
    ARRAY(struct clr_compilation) compilations;
    size_t compilations_with_track;
};

struct clr_heap {
    struct live_set live;
    ARRAY(struct address_range) survivors; /* of the collection under way */
    bool is_collecting;
    bool has_bounds; /* some collection was reported with its start or end */
    bool has_counts; /* some collection was reported in the old way, by a running count */
};

struct clr_root {
    uint64_t address;
    function_id label;
    uint64_t function; /* whose frame holds it, or CLR_ABSENT */
};

typedef ARRAY(struct clr_root) clr_roots;

struct clr_dump {
    clr_roots roots;
    ARRAY(struct dumped_object) objects;
    ARRAY(uint64_t) references;
    size_t count; /* of dumps so far; only the last is kept */

    /* Roots may be reported without any object, and must then not displace a real dump. */
    clr_roots next_roots;
    bool has_next;
    bool has_labelled_roots;
};

struct clr {
    struct builder *builder;
    char previous_kind; /* of record */
    struct clr_names names;
    struct clr_stacks stacks;
    struct clr_threads threads;
    struct id_map open_handles; /* to the site that made it; NO_ID once destroyed */
    struct clr_heap heap;
    struct clr_dump dump;
    struct journal journal;
};

/* Reads one kind of record. It gives NULL, or else what is wrong with the line. */
typedef const char *clr_record_reader(struct clr *clr, struct clr_fields *fields);

#define CLR_BAD_NUMBER "a number is missing or malformed"
#define CLR_NO_STACK "its stack was never defined"
#define CLR_NO_TYPE "its type was never defined"

/* names.c */
clr_record_reader clr_read_type, clr_read_function, clr_read_module;
function_id clr_type_named(struct clr *clr, const char *name);
function_id clr_unknown_type(struct clr *clr);

/* False, giving the unknown type, if there is no such number. */
bool clr_find_type(struct clr *clr, uint64_t number, function_id *type);

/* It stays where it is until the next call. */
struct clr_function *clr_function_numbered(struct clr *clr, uint64_t number);

/* NO_STRING if there is no such function. */
string_id clr_function_name(const struct clr *clr, uint64_t number);
void clr_finish_names(struct clr *clr);

/* stacks.c */
clr_record_reader clr_read_stack, clr_read_old_stack;

/* False, giving the empty stack, if there is no such number. An absent one is the empty stack. */
bool clr_find_stack(struct clr *clr, uint64_t number, bool is_allocation, struct clr_stack *stack);

/* events.c */
clr_record_reader clr_read_allocation, clr_read_old_allocation, clr_read_call, clr_read_clock,
    clr_read_assembly, clr_read_new_handle, clr_read_destroyed_handle, clr_read_finalization;
void clr_add_compilation(struct clr *clr, uint64_t function, stack_id stack, int64_t size);
void clr_finish_events(struct clr *clr);

/* heap.c */
clr_record_reader clr_read_collection, clr_read_old_collection, clr_read_move, clr_read_survivors;
void clr_allocate(struct clr *clr, uint64_t address, site_id site, uint64_t size);
void clr_finish_heap(struct clr *clr);

/* dump.c */
clr_record_reader clr_read_root, clr_read_old_roots, clr_read_object;
void clr_finish_dump(struct clr *clr);
