/* What is done with whatever a parser has accepted: trees are built, and exported. */
#pragma once

#include "export/print.h"

/* A round picks one query, metric and export, which is quick enough for fuzzing. */
#define PLAIN_ROUND 0 /* the first metric's tree as text, and the summary */
#define EVERY_ROUND UINT32_MAX

/* Takes NAME or NAME=ARGUMENT. An option that would open a file is refused. */
bool query_add_option(struct query *query, struct span option, struct error *error);

/* Varies the query that the analysis has, and writes exports and errors. */
void exercise(struct result *result, uint32_t round, FILE *out);

/* Writes all that `print` can. */
void exercise_print(struct result *result, const struct print_options *options, FILE *out);
