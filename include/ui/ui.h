/* The explorer. */
#pragma once

#include "analysis/engine/result.h"
#include "io/file_kind.h"

struct ui_options {
    trace_loader *load;
    file_identifier *identify;
    const string_list *source_maps; /* each OLD=NEW */
    bool is_ascii;
    const char *preferred_metric; /* optional; a trace that lacks it opens all the same */
};

/*
 * Loads the query's files and explores them on the terminal at standard output until the user
 * quits. The terminal is as it was on return. False, with an error, if the explorer cannot start.
 */
bool ui_explore(const struct query *query, struct ui_options options, struct error *error);
