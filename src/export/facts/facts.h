/*
 * What an export says of itself, so that it can be understood far from its trace. Nothing here may
 * depend on how a query came about (typed or from options, say), or it would not reproduce.
 */
#pragma once

#include "../job.h"
#include "../syntax/json.h"

/* These two end with an empty line. */
void facts_write_text(const struct export_job *job, struct pruning pruning);
void facts_write_markdown(const struct export_job *job, struct pruning pruning);

/* As members of the open object. */
void facts_write_json(const struct export_job *job, struct pruning pruning, struct json *json);

/* The member "range", which is null for the whole run. */
void facts_write_json_range(const struct analysis *analysis, struct json *json);

/* One fact in plain text: a label, and its value in a second column. */
void fact_write_line(FILE *out, const char *label, const char *value);

/* The files merged and the tracks kept; NULL for a trace of one track. The caller frees it. */
char *facts_describe_tracks(const struct analysis *analysis);
