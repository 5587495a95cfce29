/* What joining several runs needs, beyond what a diff does. */
#pragma once

#include "model/trace.h"

/* Gives each file without process numbers the next one, and its tracks the file's name. */
void merge_name_tracks(struct trace *joined);

/* Replaces counters of one name, unit and type by their sum. Each keeps its last value. */
void merge_sum_counters(struct trace *joined);
