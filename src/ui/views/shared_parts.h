/* What several views are made of, most of it the tree's. */
#pragma once

#include "../explorer_services.h"
#include "../widgets/glyphs.h"
#include "../widgets/list.h"
#include "analysis/tree/node_frame.h"
#include "lookalikes.h"
#include "tree/tree_rows.h"
#include "view.h"

/*
 * A function's name with the search's match highlighted, and a note at the right end if both fit.
 * The return type and parameters give way first.
 */
void pen_function(struct pen *pen, const struct explorer *explorer, enum role role, label_id label,
                  const char *note);

/* The same, in a form that tells it from the other names on the screen. */
void pen_function_among(struct pen *pen, const struct explorer *explorer, enum role role,
                        label_id label, const char *note, const neighbour_list *neighbours);

/* "shop.c:18", or "@0x4d90" in code without lines. The caller frees it. */
char *format_place_note(const struct canvas *canvas, struct file_line source);

/* The titles of a list that can be sorted and filtered. The filter may be NULL. */
void pen_sortable_title(struct pen *pen, int columns, const char *title, bool is_sorted_by);
void pen_names_title(struct pen *pen, const char *title, size_t count, const char *filter,
                     bool is_sorted_by);

/* Makes the selection, which must exist, the top, or goes back. False for any other action. */
bool zoom_on_action(struct explorer *explorer, enum action action);

/* Both take rows off the area's bottom, if it can spare them, to describe the selection. */
struct area detail_pane_take(const struct explorer *explorer, struct area *area);
void detail_pane_draw(const struct explorer *explorer, struct canvas *canvas, struct area *area);

/* Faint for zero, growth or shrinkage in a diff, and otherwise `usual`. */
enum role role_of_amount(const struct result *result, int64_t amount, enum role usual);

/* Which amounts stand before a row's name, at one width of the screen. */
struct columns {
    bool has_sides; /* before and after, in a diff */
    bool has_percent;
    bool has_self;
    int bar_width;
    int sparkline_width;
    size_t other_metrics; /* how many besides the chosen one */
};

/* A metric's column is wide enough for its title. */
int metric_column_width(const struct result *result, metric_id metric);
void pen_metric_title(struct pen *pen, const struct result *result, metric_id metric);

struct columns columns_for_width(const struct result *result, int width);
void columns_draw_titles(struct pen *pen, const struct result *result, struct columns columns);
void columns_draw_amounts(struct pen *pen, const struct result *result, struct columns columns,
                          node_id node);
