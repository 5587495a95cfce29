/* What the commands without a screen share: load the trace, then write a result. */
#pragma once

#include "analysis/engine/engine.h"
#include "command.h"
#include "io/output.h"

/* The error is for STATUS_UNUSABLE. */
typedef enum exit_status batch_writer(const struct result *result, const struct request *request,
                                      FILE *out, struct error *error);

/* Opens the request's output first, so that a bad path does not cost the user a long load. */
enum exit_status batch_run(const struct request *request, batch_writer *write_result,
                           struct error *error);

/* Its steps, for a command with several outputs. An interrupt leaves no half-written file. */
bool batch_open_output(struct output *output, const struct request *request, const char *path,
                       struct error *error);
struct result *batch_load(const struct query *query, struct error *error);
bool batch_commit_output(struct output *output, struct error *error);

/* Ends a command that needs no trace, and has written straight to standard output. */
enum exit_status batch_finish_printing(struct error *error);

/* One line on standard error. `kind` is "" or, say, "warning: ". */
void report(const char *kind, const char *message);
