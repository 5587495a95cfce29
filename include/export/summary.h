/* A trace on one page: the subtree's total in every metric, and what each rule did. */
#pragma once

#include "analysis/analysis.h"

void summary_write_text(struct analysis *analysis, FILE *out);
void summary_write_json(struct analysis *analysis, FILE *out);
