/*
 * The events of a log, held until its end: only then is it known whether its clock was read often
 * enough to serve as the axis, and which metrics it has.
 */
#pragma once

#include "model/building/builder.h"

enum clr_event_type {
    CLR_ALLOCATION,
    CLR_DEATH,
    CLR_COLLECTION, /* has no site */
    CLR_CALL,
    CLR_COMPILATION,
    CLR_HANDLE,
    CLR_ASSEMBLY,
    CLR_FINALIZATION,
    CLR_EVENT_TYPES,
};

struct clr_event {
    enum clr_event_type type;
    site_id site;
    int64_t amount; /* bytes, or 1 */
};

struct clock_reading {
    size_t first_event;
    int64_t milliseconds;
};

struct journal {
    ARRAY(struct clr_event) events;
    ARRAY(struct clock_reading) readings; /* rising */
    bool has_type[CLR_EVENT_TYPES];
};

/* Gives the event's number. */
size_t journal_add(struct journal *journal, struct clr_event event);

/* The ticks are milliseconds that wrap around. False if that takes the time beyond all reason. */
bool journal_set_clock(struct journal *journal, uint32_t ticks);

/* These two are for when the last event has been added. */
instant journal_instant(const struct journal *journal, size_t event);
void journal_write(const struct journal *journal, struct builder *builder);

void journal_free(struct journal *journal);
