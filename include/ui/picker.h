/* Choosing one of a directory's traces on the terminal. */
#pragma once

#include "base/error.h"
#include "io/folder.h"
#include "ui/terminal_options.h"

struct picking {
    const struct folder_survey *survey; /* not empty */
    const char *note;                   /* shown under the list; optional */
    struct terminal_options terminal;

    size_t selected; /* where the user starts, and then ends */
    bool is_chosen;  /* rather than left */
};

/* The terminal is as it was on return. False, with an error, if it cannot be used. */
bool ui_pick(struct picking *picking, struct error *error);
