/* The view's ranking is also what the header's finding is made from. */
#pragma once

#include "analysis/suspects/suspects.h"

struct explorer;

/* Of the result that shows, made now if need be. NULL when cancelled. */
const struct suspects *suspects_view_ranking(struct explorer *explorer);
