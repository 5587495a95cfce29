/* The numbers and names in a line of a CLR Profiler log. */
#pragma once

#include "base/array.h"
#include "base/text.h"

/* What a number that is left off the end of a line reads as: -1. */
#define CLR_ABSENT UINT64_MAX

/* The rest of a line. */
struct clr_fields {
    struct span text;
    bool has_bad_number; /* some word that was taken as a number was none */
};

/* Gives the kind of record, in lower case, or 0 for a blank line. */
char clr_open_record(struct span line, struct clr_fields *fields);

bool clr_has_field(const struct clr_fields *fields);
uint64_t clr_take_number(struct clr_fields *fields);

/* These leave escapes as they are. */
struct span clr_take_function_name(struct clr_fields *fields);
struct span clr_take_signature(struct clr_fields *fields);
struct span clr_take_module_path(struct clr_fields *fields);

/* The caller frees the result. */
char *clr_unescape(struct span text);
