/* The explorer. */
#pragma once

#include "analysis/engine/feed.h"
#include "analysis/engine/naming.h"
#include "analysis/engine/result.h"
#include "io/file_kind.h"
#include "ui/resuming.h"
#include "ui/terminal_options.h"

/* A program that is being recorded into the query's files. */
struct ui_program {
    const char *output_path; /* NULL if its output is not ours to redirect */
    bool is_ours;            /* we started it, so quitting asks what is to become of it */
    bool should_stop;        /* the answer */

    /* Whether the files have stopped growing. It is asked on any thread, but on one at a time. */
    bool (*is_over)(void *recorder);
    void *recorder;
};

struct ui_options {
    struct feed_options feed;
    struct namer_maker namers;
    file_identifier *identify;
    struct resuming *resuming;
    const string_list *source_maps; /* each OLD=NEW */
    struct terminal_options terminal;
    const char *preferred_metric; /* optional; a trace that lacks it opens all the same */
    struct ui_program *program;   /* optional */
};

/*
 * Loads the query's files and explores them on the terminal at standard output until the user
 * quits. The terminal is as it was on return. False, with an error, if the explorer cannot start.
 */
bool ui_explore(const struct query *query, struct ui_options options, struct error *error);
