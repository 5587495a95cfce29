/* A trace on one page: the subtree's total in every metric, and what each rule did. */
#pragma once

#include "analysis/engine/result.h"

void summary_write_text(const struct result *result, FILE *out);
void summary_write_json(const struct result *result, FILE *out);
