/*
 * A line of the config holds options as people type them, and perhaps a comment:
 *
 *     --metric peak --invert
 *     suppressions = "team rules.supp"  # kept in git
 *
 * A value ends at its closing quote or else before a comment or another option. Nothing is escaped,
 * so an expression needs no doubled backslashes.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct config_entry {
    char *name;  /* as typed, with any dashes; NULL if the line has no more */
    char *value; /* NULL if there is none */
};

/* Takes the next entry off the line. The caller frees its texts, even after a failure. */
bool config_line_next(struct span *line, struct config_entry *entry, struct error *error);
