#pragma once

#include "analysis/reports/flame.h"

/* Paints the boxes, and makes the legend. */
void flame_paint(struct flame *flame, const struct result *result);
