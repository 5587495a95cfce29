#pragma once

#include "analysis/gate/gate.h"

/* The first reason why the query's total of a metric cannot be relied on. */
struct gap gap_find(const struct result *result, metric_id metric, bool allows_incomplete);
