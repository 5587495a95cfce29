/* Running or attaching to a program under heaptrack, while polling counters. */
#pragma once

#include "record/definition.h"

#include <sys/types.h>

struct record_options {
    string_list command;
    pid_t attached;   /* instead of a command; otherwise 0 */
    const char *name; /* of the files, without extension; NULL for heaptrack.PROGRAM.PID */
    bool is_counters_only;
    counter_definitions counters;
    instant period;
};

struct record_result {
    int exit_status;  /* the command's; 0 for an attached process */
    char *trace_path; /* NULL if there is no trace */
    char *counters_path;
    char *former_path; /* of the earlier recording of that name; NULL if none was kept */
    string_list warnings;
};

/* False if nothing was started, or the files could not be written. Free the result in any case. */
bool record_run(const struct record_options *options, struct record_result *result,
                struct error *error);
void record_result_free(struct record_result *result);
