/*
 * What an export says of itself, so that it can be understood far from its trace. Nothing here may
 * depend on how a query came about (typed or from options, say), or it would not reproduce.
 */
#pragma once

#include "../job.h"
#include "../pruning.h"
#include "../syntax/json.h"
#include "list.h"

/* The last is the command that reproduces the export. The caller frees the list. */
fact_list facts_of_export(const struct export_job *job, struct pruning pruning);

/* These two end with an empty line. */
void facts_write_text(const struct export_job *job, struct pruning pruning);
void facts_write_markdown(const struct export_job *job, struct pruning pruning);

/* As members of the open object. */
void facts_write_json(const struct export_job *job, struct pruning pruning, struct json *json);

/* Two of those members, which the summary has too. "range" is null for the whole run. */
void facts_write_json_range(const struct result *result, struct json *json);
void facts_write_json_warnings(const struct result *result, struct json *json);
