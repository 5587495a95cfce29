/*
 * libotf2 trusts its input: on a damaged archive it may abort, fault or loop, and it prints as it
 * likes. So it runs in a child process, which passes on what it decodes as records through a pipe.
 * Loads that run at once thereby share nothing of the library. The child is this program started
 * anew, because a mere fork would keep the locks and the pipes of our other threads.
 */
#pragma once

#include "base/array.h"
#include "io/input.h"

/* With each kind, its fields. Names and other texts are ids of RECORD_STRING. */
enum record_kind {
    RECORD_FAULT,     /* text: why the library gave up */
    RECORD_DONE,      /* the definitions, or one location's events, are complete */
    RECORD_STRING,    /* id; text */
    RECORD_CLOCK,     /* ticks per second, tick of the start, length */
    RECORD_HOST,      /* id, name */
    RECORD_GROUP,     /* id, name, creating group */
    RECORD_LOCATION,  /* id, name, enum location_type, group, number of events */
    RECORD_REGION,    /* id, name, file, line */
    RECORD_SOURCE,    /* id, file, line */
    RECORD_CONTEXT,   /* id, region, source, parent */
    RECORD_ATTRIBUTE, /* id, name */
    RECORD_MEMBER,    /* id, name, unit, enum member_mode, base, exponent */
    RECORD_CLASS,     /* id, is synchronous, members... */
    RECORD_INSTANCE,  /* id, class, enum scope_kind, scope */

    RECORD_BEGIN, /* the next location's events follow: has definitions of its own */

    /* The first field of an event is its tick. */
    RECORD_ENTER,          /* region */
    RECORD_LEAVE,          /* region */
    RECORD_CONTEXT_ENTER,  /* context */
    RECORD_CONTEXT_LEAVE,  /* context */
    RECORD_CONTEXT_SAMPLE, /* context */
    RECORD_ALLOCATED,      /* bytes */
    RECORD_FREED,          /* bytes */
    RECORD_READING,        /* class or instance, place in the class, enum counter_type, value */
    RECORD_COMMAND_WORD,   /* word */
    RECORD_OTHER_EVENT,
};

enum location_type {
    LOCATION_THREAD,
    LOCATION_STREAM,
    LOCATION_METRIC,
};

enum member_mode {
    MEMBER_GAUGE,
    MEMBER_RUNNING_TOTAL,
    MEMBER_INCREMENT, /* each reading is the amount since the one before */
};

enum scope_kind {
    SCOPE_LOCATION,
    SCOPE_GROUP,
    SCOPE_HOST,
    SCOPE_OTHER,
};

enum {
    RECORD_FIELD_LIMIT = 2 + UINT8_MAX
};

/* In the pipe, the fields and then the text follow. */
struct record_header {
    uint16_t kind;
    uint16_t field_count;
    uint32_t text_length;
};

/* The text is valid until the next record is read. */
struct record {
    enum record_kind kind;
    size_t field_count;
    uint64_t fields[RECORD_FIELD_LIMIT];
    struct span text;
};

struct relay_job {
    const char *anchor;
    const char *stem; /* the anchor's path without its extension */

    /* For events. A job without locations is for the definitions. */
    const uint64_t *locations;
    size_t location_count;
    uint32_t allocation_attribute;
    uint32_t deallocation_attribute;
};

struct relay {
    int process;
    struct input input;
};

bool relay_start(struct relay *relay, const struct relay_job *job, struct progress *progress,
                 struct error *error);

/* False once the child has ended, however it did, or the load is cancelled. */
bool relay_next(struct relay *relay, struct record *record);
void relay_stop(struct relay *relay);

/* What the child can run; only a build with the library has them. */
void decode_definitions(const struct relay_job *job, FILE *out);
void decode_events(const struct relay_job *job, FILE *out);
