/* Version 4: meta.db has the names and the tree, profile.db the values, trace.db the timelines. */
#pragma once

#include "binary.h"
#include "database.h"

struct version4 {
    struct database *database;
    struct binary file; /* the one being read */
    bool is_cut_off;    /* it lacks its footer */

    id_list identifier_kinds; /* string ids: RANK, THREAD and so on */
    struct id_map quantity_of_value_id;
    struct id_map context_of_id;
    id_list track_of_profile; /* NO_ID for a summary */
};

bool version4_read(struct database *database, const char *folder, struct error *error);

/* Where a section of the current file starts. */
static inline uint64_t version4_section(struct version4 *reader, unsigned index)
{
    return binary_u64(&reader->file, 0x18 + 0x10 * (uint64_t)index);
}

/* The array that most sections start with: a pointer, a 32-bit count and an 8-bit stride. */
static inline struct binary_array version4_array(struct version4 *reader, uint64_t section)
{
    struct binary *file = &reader->file;
    struct binary_array array = { .start = binary_u64(file, section) };
    array.count = binary_u32(file, section + 0x08);
    array.stride = binary_u8(file, section + 0x0c);
    return array;
}

bool version4_read_meta(struct version4 *reader, struct error *error);
bool version4_read_profiles(struct version4 *reader, struct error *error);
