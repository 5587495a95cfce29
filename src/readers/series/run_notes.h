/* What `record --sampled` has noted in a folder of dumps. Other folders have no such notes. */
#pragma once

#include "model/trace.h"

struct run_notes {
    int64_t start; /* in nanoseconds since 1970; 0 when unknown */
    string_list warnings;
    bool is_incomplete;
    bool has_end;
};

struct run_notes run_notes_read(const char *folder);

/* Gives the trace, if there is one, their warnings, and frees them. */
void run_notes_hand_over(struct run_notes *notes, struct trace *trace, bool is_partial);
