/* The header's rows that have a file of their own. */
#pragma once

#include "../views/view.h"
#include "analysis/engine/result.h"
#include "header.h"

void heap_line_update(struct explorer *explorer, int columns);
void heap_line_draw(const struct explorer *explorer, struct pen pen);
void metric_tabs_draw(const struct result *result, struct pen pen);
void view_tabs_draw(const struct view *current, const struct trace *trace, struct pen pen);

/* What the query does besides choosing a metric and applying rules. The caller frees the list. */
string_list crumbs_list(const struct result *result);
int crumbs_measure(const struct canvas *canvas, const string_list *crumbs);

/* There must be at least one. */
void crumbs_draw(struct pen pen, const string_list *crumbs);
