/*
 * speedscope's JSON, as py-spy, rbspy, pyinstrument and dotnet-trace write it. The frames, and a
 * profile's unit, may follow the data, so that is kept in the file's own terms until the end.
 */
#pragma once

#include "../reader.h"
#include "io/json_reader.h"

/* A stack of the file's frame numbers. 0 is the empty one. */
typedef uint32_t path_id;

/* The stack that is open from an event on. */
struct moment {
    double at;
    path_id path;
};

struct speedscope_profile {
    string_id name;
    string_id unit;
    double start;
    double end;
    id_list paths; /* by sample */
    ARRAY(double) weights;
    ARRAY(struct moment) moments;
};

enum speedscope_fault {
    FAULT_WRONG_CLOSE,
    FAULT_BACKWARDS,
    FAULT_LEFT_OPEN,
    FAULT_UNEQUAL_LISTS,
    FAULT_UNKNOWN_FRAME,
    SPEEDSCOPE_FAULTS,
};

struct speedscope {
    struct json_reader *json;
    struct builder *builder;
    bool is_cut_off;
    id_list locations;   /* by frame number */
    struct id_map paths; /* entry n is path n + 1, and its key has the parent and the frame */
    ARRAY(struct speedscope_profile) profiles;
    uint64_t faults[SPEEDSCOPE_FAULTS];
};

static inline path_id path_parent(const struct speedscope *file, path_id path)
{
    return (path_id)(file->paths.entries.items[path - 1].key >> 32);
}

static inline uint32_t path_frame(const struct speedscope *file, path_id path)
{
    return (uint32_t)file->paths.entries.items[path - 1].key;
}

/* Turns what was read into tracks, stacks and costs. */
bool speedscope_import(struct speedscope *file, struct error *error);
