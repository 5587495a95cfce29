/* A pprof profile that is put together in memory, so that a failure writes nothing. */
#pragma once

#include "../job.h"
#include "io/pprof_schema.h"
#include "io/protobuf.h"

/* The location that a frame was last given, for the label that it was shown under. */
struct recent_location {
    label_id label;
    uint32_t location; /* 0 for none */
};

struct profile_draft {
    const struct export_job *job;
    const struct result *result;
    wire_buffer profile;
    wire_buffer message; /* scratch for a field of the profile */
    wire_buffer part;    /* scratch for a field of that */
    struct string_table strings;

    /* To pprof's ids, which count from 1. */
    struct id_map mappings;         /* from a module's string */
    struct id_map functions;        /* from a label and a file's string */
    struct id_map locations;        /* from a function and a line */
    struct recent_location *recent; /* by frame */

    /* Sites that show the same lines on the same track are one sample. */
    struct string_table stacks; /* packed locations, which hold no zero byte since no id is 0 */
    struct id_map samples;      /* from a stack and a track to the position in here */
    id_list sample_sites;       /* by sample: one of its sites */
    ARRAY(int64_t) values;      /* by sample, then by metric */
};

static inline string_id draft_string(struct profile_draft *draft, const char *text)
{
    return string_table_intern(&draft->strings, span_of(text));
}

/* Defines the mapping if need be. "" is the module of code that has none. */
uint32_t draft_mapping(struct profile_draft *draft, const char *module);

/* Defines the location, its function and its mapping if need be. The frame may be NULL. */
uint32_t draft_location(struct profile_draft *draft, label_id label, const struct frame *frame);

bool draft_gather_samples(struct profile_draft *draft, struct error *error);

/* Writes the sample types, and brings the gathered values into their units. */
void draft_write_metrics(struct profile_draft *draft);
void draft_write_samples(struct profile_draft *draft);

/* Takes over the text. */
void draft_write_comment(struct profile_draft *draft, char *text);
