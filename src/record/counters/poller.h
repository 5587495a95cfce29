/* Reading every counter once: a round. */
#pragma once

#include "record/definition.h"

#include <sys/types.h>

struct polled_counter {
    const struct counter_definition *definition;
    char *path;     /* with {pid} and {cgroup} filled in */
    int descriptor; /* of a file that stays open, or -1 */
    bool has_initial;
    union counter_value initial;

    bool has_value; /* in the latest round */
    union counter_value value;
};

struct poller {
    ARRAY(struct polled_counter) counters;
    ARRAY(char) content;
};

void poller_init(struct poller *poller, const counter_definitions *definitions, pid_t pid);

/*
 * An ordinary file is opened anew each time, so one that is replaced is followed. False, with the
 * first cause, if a counter had no value; the others have theirs. A counter's first value is its
 * initial.
 */
bool poller_read(struct poller *poller, struct error *error);

/* Before the program starts: reads what is there already, this process standing in for it. */
bool poller_rehearse(struct poller *poller, const counter_definitions *definitions,
                     struct error *error);

/* Turns a rehearsed poller to the program. Counters of other files keep their initial values. */
void poller_follow(struct poller *poller, pid_t pid);
