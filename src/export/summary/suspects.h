/* A summary's part on the lines whose memory grows fastest. */
#pragma once

#include "../syntax/json.h"
#include "analysis/engine/result.h"

void summary_write_unplaced_growth(const struct result *result, FILE *out);
void summary_write_suspects_text(const struct result *result, FILE *out);
void summary_write_suspects_json(const struct result *result, struct json *json);
