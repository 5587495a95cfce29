/* What the two halves of the report share. */
#pragma once

#include "backtraces.h"

struct report {
    const struct result *result;
    const struct print_options *options;
    FILE *out;
    bool has_entries; /* in any section so far */
};

/* As heaptrack_print has them: "1000B", "1.38K", "3.21M". */
struct amount_text report_bytes(int64_t bytes);

void report_write_sections(struct report *report);
