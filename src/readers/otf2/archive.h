/* An OTF2 archive while it is read: its definitions, and what its events have yielded so far. */
#pragma once

#include "model/logs/sample_log.h"
#include "relay.h"

/* The definitions of one kind. Each is the fields of its record, to be looked up when needed. */
struct definitions {
    struct id_map first_field; /* by the archive's id, in order of definition */
    ARRAY(uint64_t) fields;    /* each run is preceded by its length */
};

/* A view of those fields. `fields` is NULL for an id that is not defined. */
struct definition {
    const uint64_t *fields;
    size_t count;
};

/* Places in the fields, as listed with enum record_kind. */
enum {
    FIELD_NAME = 1,
    GROUP_CREATOR = 2,
    LOCATION_TYPE = 2,
    LOCATION_GROUP = 3,
    LOCATION_EVENT_COUNT = 4,
    REGION_FILE = 2,
    REGION_LINE = 3,
    SOURCE_FILE = 1,
    SOURCE_LINE = 2,
    CONTEXT_REGION = 1,
    CONTEXT_SOURCE = 2,
    CONTEXT_PARENT = 3,
    MEMBER_UNIT = 2,
    MEMBER_MODE = 3,
    MEMBER_BASE = 4,
    MEMBER_EXPONENT = 5,
    CLASS_IS_SYNCHRONOUS = 1,
    CLASS_FIRST_MEMBER = 2,
    INSTANCE_CLASS = 1,
    INSTANCE_SCOPE_KIND = 2,
    INSTANCE_SCOPE = 3,
};

struct reading {
    instant time;
    union counter_value value;
    site_id site; /* what ran up to this reading, or NO_ID */
};

/* The readings of one member of a metric class on one location. */
struct readings {
    uint64_t location;
    struct definition member;
    struct definition instance;
    string_id name;
    enum counter_type type;
    bool is_synchronous;
    ARRAY(struct reading) all;
};

struct archive {
    struct builder *builder;
    struct sample_log *log;
    uint64_t ticks_per_second;
    uint64_t first_tick;
    uint64_t tick_count;

    struct id_map strings;
    struct definitions definitions[RECORD_INSTANCE + 1];
    struct id_map track_of_location;
    struct id_map code_of_region;
    struct id_map stack_of_context;
    ARRAY(struct readings) readings;

    instant latest;
    uint64_t undefined_count; /* uses of ids that nothing defines */
    uint64_t unmatched_count; /* regions left that were not the innermost one */
};

void archive_define(struct archive *archive, const struct record *record);
void archive_free(struct archive *archive);

struct definition archive_find(const struct archive *archive, enum record_kind kind, uint64_t id);
string_id archive_string(const struct archive *archive, uint64_t id);

/* Empty for what has no name or no definition. */
const char *archive_name(const struct archive *archive, enum record_kind kind, uint64_t id);

/* NO_ID if there is none of that name. */
uint32_t archive_find_attribute(const struct archive *archive, const char *name);

/* False for a tick that is too far from the start to be true. */
bool archive_instant(const struct archive *archive, uint64_t tick, instant *time);

location_id archive_region_code(struct archive *archive, uint64_t region);

/* NO_ID for a context that is its own ancestor. */
stack_id archive_context_stack(struct archive *archive, uint64_t context);

/* A track for each thread and accelerator stream, ordered by rank. */
void archive_add_tracks(struct archive *archive);

/* Reads all locations, with a relay that runs `job` on those that are left. */
bool archive_read_events(struct archive *archive, struct relay_job job, struct error *error);

/* Readings that add up become metrics and are used up. Those that remain become counters. */
void archive_add_metrics(struct archive *archive);
void archive_add_counters(struct archive *archive, instant origin);
