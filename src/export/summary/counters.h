/* Each counter's first, last, lowest and highest value in the query's range. */
#pragma once

#include "../syntax/json.h"
#include "analysis/analysis.h"

void summary_write_counters_text(const struct analysis *analysis, FILE *out);
void summary_write_counters_json(const struct analysis *analysis, struct json *json);
