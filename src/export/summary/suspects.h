/* A summary's part on the lines whose memory grows fastest. */
#pragma once

#include "../syntax/json.h"
#include "analysis/analysis.h"

void summary_write_suspects_text(struct analysis *analysis, FILE *out);
void summary_write_suspects_json(struct analysis *analysis, struct json *json);
