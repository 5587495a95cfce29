/* A trace on one page: the totals of the query's subtree in every metric, and what each rule did.
 */
#pragma once

#include "analysis/analysis.h"

void summary_write_text(struct analysis *analysis, FILE *out);
void summary_write_json(struct analysis *analysis, FILE *out);
