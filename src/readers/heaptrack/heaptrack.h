/*
 * heaptrack's text format: one record a line, a letter and then hex numbers. Strings, instruction
 * pointers, stacks and allocation kinds are numbered by their order in the file. A raw recording
 * numbers only stacks: it has lists of modules in place of names, and blocks in place of kinds.
 */
#pragma once

#include "../kind_table.h"
#include "../reader.h"
#include "block_table.h"

/* What two bytes are worth as hex digits, or -1. The first byte is the low one of the index. */
struct digit_pairs {
    int16_t values[UINT16_MAX + 1];
};

/* A run of `+` and `-` records on its way from the text into the log's words. */
struct event_scan {
    const char *cursor;
    uint32_t *word;
    const uint32_t *limit;
    kind_id kind_count;
    kind_id last_kind;
};

/* Advances over some of the sound events at the cursor, or none. */
typedef void event_scanner(struct event_scan *scan);

/* Modules whose place is known. One that is listed again keeps its mapping. */
struct module_table {
    struct id_table index;
    struct id_map noted;            /* from a path to its latest RECORDING_MODULE */
    struct id_map unplaced;         /* from a path to its mapping without a bias */
    struct id_map misnamed;         /* from a path with wrong names to whether that was told */
    ARRAY(struct segment) segments; /* of the module being read */
};

struct listed_module {
    uint64_t start;
    mapping_id mapping;
};

struct raw_node {
    uint64_t address;
    uint64_t era; /* in which `stack` was worked out */
    uint32_t parent;
    uint32_t depth;
    stack_id stack;
};

struct raw_stacks {
    string_id executable;
    ARRAY(struct listed_module) listed;
    bool has_new_list;            /* which is not sorted yet, and may go on */
    uint64_t era;                 /* each list starts another */
    ARRAY(struct raw_node) nodes; /* by the file's number */
    id_list stale;                /* scratch */
    struct id_table location_index;
    struct id_map strays; /* from an address that this era has no module for to its location */
};

struct heaptrack {
    struct input *input;
    struct builder *builder;
    const struct trace *trace; /* the builder's, at hand for the fast path */
    struct error *error;
    struct damage damage;
    struct digit_pairs *digit_pairs;
    event_scanner *scan_vector;

    uint64_t file_version;
    uint64_t page_size;
    bool has_version;
    bool has_body; /* a record other than the header's has been read */
    bool is_attached;
    bool is_raw;
    bool is_closed; /* the last that was read can end a whole file */

    ARRAY(string_id) strings;     /* by the file's number */
    ARRAY(location_id) locations; /* by the file's number; NO_ID for operator new */
    ARRAY(struct frame) frames;   /* of the location being read */
    ARRAY(site_id) site_of_stack; /* our stack ids are the file's numbers */
    ARRAY(bool) calls_new;        /* by stack, as far as the last that does */

    struct heap_writer log;
    struct counter *rss;
    kind_id last_kind; /* what a free must name to count as temporary */

    struct module_table modules;
    struct raw_stacks raw;

    /* For files that name blocks rather than kinds. */
    struct kind_table kinds;
    struct block_table blocks;
    uint64_t last_block;
};

/* Consumes one hex number and the blanks before it. */
bool take_hex(struct span *fields, uint64_t *value);

/* Whether the fields are exactly `count` hex numbers. */
bool take_all_hex(struct span fields, uint64_t *values, size_t count);

/* Notes the current line as damaged. Returns true, since reading goes on. */
bool heaptrack_damaged(struct heaptrack *reader, const char *cause);

/* Each reads one record from the text after its letter, and returns false to refuse the file. */
typedef bool record_function(struct heaptrack *reader, struct span fields);

/* header.c */
enum certainty heaptrack_recognise(struct span start);
record_function heaptrack_read_version;
record_function heaptrack_read_command;
record_function heaptrack_read_machine;
record_function heaptrack_read_attached;
bool heaptrack_refuse_joined(struct heaptrack *reader);

/* modules.c */
bool heaptrack_take_path(const struct heaptrack *reader, struct span *fields, struct span *path);
void heaptrack_read_module_note(struct heaptrack *reader, struct span fields);
void heaptrack_read_misnamed_note(struct heaptrack *reader, struct span fields);
void module_table_free(struct module_table *table);

/* From the fields BIAS {ADDRESS SIZE}..., or NO_ID. Its `start` and `end` enclose them all. */
mapping_id heaptrack_add_module(struct heaptrack *reader, string_id path, string_id build_id,
                                struct span fields);

/* Whether the interpreter took that module's names from another build. It warns the first time. */
bool heaptrack_rejects_names(struct heaptrack *reader, string_id path);

/* Warns if the interpreter may have charged a module's calls to one that lay there before. */
void heaptrack_warn_of_reused_addresses(const struct trace *trace, struct builder *builder);

/* The latest note of that path if it holds the address, else a mapping without a bias. */
mapping_id heaptrack_module_at(struct heaptrack *reader, string_id path, uint64_t address);

/* raw_stacks.c */
record_function heaptrack_read_executable;
record_function heaptrack_read_module;
record_function heaptrack_read_raw_node;
void heaptrack_end_module_list(struct heaptrack *reader);
stack_id heaptrack_raw_stack(struct heaptrack *reader, uint32_t number);
void raw_stacks_free(struct raw_stacks *raw);

/* blocks.c. The scan is to these two what heaptrack_scan is to the other records. */
record_function heaptrack_read_block_allocation;
record_function heaptrack_read_block_free;
void heaptrack_scan_blocks(struct heaptrack *reader);

/* definitions.c */
void heaptrack_define_placeholders(struct heaptrack *reader);
site_id heaptrack_site(struct heaptrack *reader, stack_id stack);
record_function heaptrack_read_string;
record_function heaptrack_read_suppression;
record_function heaptrack_read_location;
record_function heaptrack_read_stack;
record_function heaptrack_read_kind;

/* events.c */
record_function heaptrack_read_allocation;
record_function heaptrack_read_free;
record_function heaptrack_read_clock;
record_function heaptrack_read_rss;

/* scan.c: consumes the commonest records for as long as they are whole and flawless. */
void heaptrack_scan(struct heaptrack *reader);
struct digit_pairs *digit_pairs_new(void);
void scan_events_portably(const struct digit_pairs *pairs, struct event_scan *shared);

/* scan_vector.c: NULL if there is none for this processor. */
event_scanner *vector_event_scanner(void);

static inline void heaptrack_add_stack(struct heaptrack *reader, location_id location,
                                       stack_id parent)
{
    /* A call of operator new repeats its caller's stack, so that the caller pays. */
    struct stack stack = { .parent = parent, .location = location };
    if (location == NO_ID && parent != EMPTY_STACK)
        stack = reader->trace->stacks.items[parent];
    else if (location == NO_ID)
        stack.location = reader->locations.items[0];
    if (location == NO_ID) {
        ARRAY_EXTEND(reader->calls_new, reader->trace->stacks.count + 1, false);
        ARRAY_LAST(reader->calls_new) = true;
    }
    builder_add_stack(reader->builder, stack);
}
