/* The parts of a summary that have a file of their own. Some sheets write them too. */
#pragma once

#include "../syntax/json.h"
#include "analysis/engine/result.h"

/* Each counter's first, last, lowest and highest value in the query's range. */
void summary_write_counters_text(const struct result *result, FILE *out);
void summary_write_counters_json(const struct result *result, struct json *json);

/* The lines whose memory grows fastest. */
void summary_write_unplaced_growth(const struct result *result, FILE *out);
void summary_write_suspects_text(const struct result *result, FILE *out);
void summary_write_suspects_json(const struct result *result, struct json *json);
