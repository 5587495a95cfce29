/* The rows above the view: what the trace is, its totals, and what the query does to it. */
#pragma once

#include "../views/view.h"
#include "analysis/engine/result.h"

/* Both take the rows that it uses off the area. A low area gets only the most important. */
void header_update(struct explorer *explorer, const struct canvas *canvas, struct area *area);
void header_draw(const struct explorer *explorer, struct canvas *canvas, struct area *area);

/* The rows that have a file of their own. */
void heap_line_update(struct explorer *explorer, int columns);
void heap_line_draw(const struct explorer *explorer, struct pen pen);
void finding_line_update(struct explorer *explorer);
void finding_line_draw(const struct explorer *explorer, struct pen pen);
void live_line_draw(const struct explorer *explorer, struct pen pen);
void metric_tabs_draw(const struct result *result, struct pen pen);
void view_tabs_draw(const struct view *current, const struct trace *trace, struct pen pen);

/* Goes to the line that the finding names. */
void finding_go(struct explorer *explorer);

/* What the query does besides choosing a metric and applying rules. The caller frees the list. */
string_list crumbs_list(const struct result *result);
int crumbs_measure(const struct canvas *canvas, const string_list *crumbs);

/* There must be at least one. */
void crumbs_draw(struct pen pen, const string_list *crumbs);
