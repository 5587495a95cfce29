/* The rows around the selection, which several views show. Their state is the Tree view's. */
#pragma once

#include "../../component.h"
#include "../../keys.h"
#include "../../widgets/canvas.h"
#include "analysis/browsing/outline.h"

enum {
    SPARKLINE_LEVELS = 24
};

struct sparkline {
    stamp stamp;
    int64_t levels[SPARKLINE_LEVELS];
};

/* Kept by path, so that an old line shows until the one for a changed query is ready. */
struct sparklines {
    struct id_map of_path;
    ARRAY(struct sparkline) lines;
    id_list wanted; /* rows of the last update, in its order */
};

void sparklines_free(struct sparklines *sparklines);

/* Asks for idle work if any row on screen lacks its line. */
void sparklines_request(struct explorer *explorer);

void sparklines_draw(struct pen *pen, const struct sparklines *sparklines,
                     const struct outline_row *row, int columns);

/* Keeps the highest level of each column. `columns` divides SPARKLINE_LEVELS. */
void pen_levels(struct pen *pen, enum role role, const int64_t *levels, size_t count, int columns);

/* Before a row's name, the frames that are joined to it. `reserved` columns stay for a note. */
void trail_draw_joined(struct pen *pen, const struct explorer *explorer, row_id row, int reserved);

/* The way from the top down to a listed row, as much of it as fits. */
void trail_draw_ancestors(struct pen pen, const struct explorer *explorer, row_id innermost);

struct tree_scroll {
    int cursor_line; /* of the selected row, within the rows' area */
    int page_height;
};

struct tree_rows {
    struct tree_scroll scroll;
    struct area area;
    id_list shown;
    row_id ancestor; /* the selection's nearest that is out of sight, or NO_ID */
    struct sparklines sparklines;
};

extern const struct keymap tree_keys;

struct tree_scroll *tree_scroll_of(struct explorer *explorer);

/* Puts the selection halfway down, as after a jump. */
void tree_rows_centre(struct explorer *explorer);

/* Leaves a few lines under the selection, for a row that is about to open. */
void tree_rows_show_below(struct explorer *explorer);

/* The column titles and the rows, in the area of the update. */
void tree_rows_update(struct explorer *explorer, struct area area);
void tree_rows_draw(const struct explorer *explorer, struct canvas *canvas);

/* The keys of the Tree view, and just the movements among them. False for any other action. */
bool tree_on_action(struct explorer *explorer, enum action action);
bool tree_rows_move(struct explorer *explorer, enum action action);

/* Selects a row of the last update where it stands. */
void tree_rows_point(struct explorer *explorer, row_id row);

/* Why nothing is listed. */
const char *tree_explain_emptiness(const struct explorer *explorer);
