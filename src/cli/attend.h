/* Waiting in the foreground for a recording: saying how it goes, and passing signals on. */
#pragma once

#include "record/record.h"

struct attendance {
    sigset_t own_mask; /* as it was before */
    int signals;
    bool is_dismissed; /* by a hang-up or a request to stop, so nobody is there to explore */
};

/* Holds signals back from now on, so that none is lost while the recording starts. */
bool attendance_begin(struct attendance *attendance, struct error *error);
void attendance_end(struct attendance *attendance);

/* Says what is being recorded, and how to stop. */
void attend_announce(const record_results *results, const struct record_options *options);

/* Returns when the recording is over, having reported its warnings. */
void attend(struct attendance *attendance, struct recorder *recorder,
            const struct record_options *options);
