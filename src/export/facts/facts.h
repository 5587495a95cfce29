/*
 * What an export says of itself, so that it can be understood far from its trace. Nothing here may
 * depend on how a query came about (typed or from options, say), or it would not reproduce.
 */
#pragma once

#include "../job.h"
#include "../syntax/json.h"

/* Where the values start in plain text. */
enum {
    FACT_VALUE_COLUMN = 12
};

void fact_add(fact_list *facts, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);
void fact_list_free(fact_list *facts);

/* Each adds nothing where there is nothing to say. */
void facts_add_command(fact_list *facts, const struct result *result);
void facts_add_tracks(fact_list *facts, const struct result *result);
void facts_add_reshaping(fact_list *facts, const struct result *result);
void facts_add_warnings(fact_list *facts, const struct result *result);

/* In plain text: printable, and without a line feed. The caller frees it. */
char *fact_line(const struct fact *fact);

void fact_list_write(const fact_list *facts, FILE *out);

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
