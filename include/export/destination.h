/* The one guard on what an export may write over. A report can be made again; a recording cannot.
 */
#pragma once

#include "io/file_kind.h"
#include "io/output.h"
#include "query/query.h"

enum overwriting {
    OVERWRITE_SAFELY, /* where there is no --force to advise */
    OVERWRITE_SAFELY_OR_ADVISE,
    OVERWRITE_BY_FORCE, /* anything but the files that the query names */
};

struct guard {
    const struct query *query;
    file_identifier *identify;
    enum overwriting overwriting;
};

bool destination_check(struct guard guard, const char *path, struct error *error);

/*
 * output_open behind that check. Where the file may be a recording or an export, the output's
 * `former` is set, and the user should be told.
 */
bool destination_open(struct output *output, struct guard guard, const char *path,
                      struct error *error);

/* For adding rules to a file that is not loaded. A line of a trace can look like a rule. */
bool destination_check_for_rules(file_identifier *identify, const char *path, struct error *error);
