/* Each counter's first, last, lowest and highest value in the query's range. */
#pragma once

#include "../syntax/json.h"
#include "analysis/engine/result.h"

void summary_write_counters_text(const struct result *result, FILE *out);
void summary_write_counters_json(const struct result *result, struct json *json);
