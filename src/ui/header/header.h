/* The rows above the view: what the trace is, its totals, and what the query does to it. */
#pragma once

#include "../explorer.h"

/* Takes the rows that it uses off the area. A low area gets only the most important. */
void header_draw(struct explorer *explorer, struct canvas *canvas, struct area *area);
