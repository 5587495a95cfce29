/*
 * pprof's protocol buffer. Its fields come in any order and the strings usually last, so the whole
 * file is held in memory, sorted into tables, and then read from the strings up to the samples.
 */
#pragma once

#include "../reader.h"
#include "base/regex.h"
#include "io/pprof_schema.h"
#include "io/protobuf.h"

typedef ARRAY(struct span) message_list;

/* What drop_frames does to a stack that reaches a location. */
enum dropping {
    DROP_NOTHING,
    DROP_CALLEES, /* the location has already lost the inlined frames that match */
    DROP_LOCATION,
};

struct pprof_location {
    uint64_t id;
    location_id location;
    enum dropping dropping;
};

struct pprof {
    struct builder *builder;
    struct error *error;
    struct span file;
    bool is_cut_off; /* references to what is missing are then no fault */

    message_list messages[PROFILE_FUNCTION + 1]; /* by field; none for samples */
    uint64_t numbers[PROFILE_FIELDS];            /* by field */
    wire_numbers comments;
    id_list strings;

    ARRAY(int) exponents; /* by metric: the file's values are the costs times ten to this power */
    ARRAY(struct pprof_location) locations;
    struct id_map location_index;

    ARRAY(struct tag) tags; /* of the current sample */
    struct id_map tag_trie; /* from a node and a string to the next node; 0 is the root */
    id_list track_of_node;
};

/* Whether a field of the top level has the wire type that its number calls for. */
bool pprof_field_fits(const struct wire_field *field);
enum certainty pprof_recognise(struct span start);

/* Sets the error, with the place in the file, and returns false. */
bool pprof_fail(const struct pprof *pprof, const char *place, const char *cause);

/* `place` is the message that has the index. */
bool pprof_string(const struct pprof *pprof, struct span place, uint64_t index, string_id *string);

bool pprof_read_metrics(struct pprof *pprof);
bool pprof_read_code(struct pprof *pprof);
bool pprof_read_samples(struct pprof *pprof);

/* Adds a label to the current sample's, unless it says nothing about a track. */
bool pprof_add_tag(struct pprof *pprof, struct span label);

/* The track of the labels that were added since the last call. */
track_id pprof_take_track(struct pprof *pprof);

/* drop_frames.c: a zeroed filter drops nothing. */
struct frame_filter {
    struct regex *drop;
    struct regex *keep;
};

/* An expression that cannot be used is a warning, and nothing is dropped. */
struct frame_filter frame_filter_compile(struct builder *builder, string_id drop, string_id keep);
bool frame_filter_drops(const struct frame_filter *filter, const char *name);

/* Warns if a match was abandoned. */
void frame_filter_finish(struct frame_filter *filter, struct builder *builder);
