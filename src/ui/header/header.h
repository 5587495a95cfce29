/* The rows above the view: what the trace is, its totals, and what the query does to it. */
#pragma once

#include "../component.h"
#include "../widgets/canvas.h"

/* Both take the rows that it uses off the area. A low area gets only the most important. */
void header_update(struct explorer *explorer, const struct canvas *canvas, struct area *area);
void header_draw(const struct explorer *explorer, struct canvas *canvas, struct area *area);
