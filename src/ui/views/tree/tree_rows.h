/* The rows around the selection, which several views show. Their state is the Tree view's. */
#pragma once

#include "../../component.h"
#include "../../keys.h"
#include "sparklines.h"

struct tree_scroll {
    int cursor_line; /* of the selected row, within the rows' area */
    int page_height;
};

struct tree_rows {
    struct tree_scroll scroll;
    struct area area;
    id_list shown;
    struct sparklines sparklines;
};

extern const struct keymap tree_keys;

struct tree_scroll *tree_scroll_of(struct explorer *explorer);

/* Puts the selection halfway down, as after a jump. */
void tree_rows_centre(struct explorer *explorer);

/* The column titles and the rows, in the area of the update. */
void tree_rows_update(struct explorer *explorer, struct area area);
void tree_rows_draw(const struct explorer *explorer, struct canvas *canvas);

/* The keys of the Tree view, and just the movements among them. False for any other action. */
bool tree_on_action(struct explorer *explorer, enum action action);
bool tree_rows_move(struct explorer *explorer, enum action action);

/* Why nothing is listed. */
const char *tree_explain_emptiness(const struct explorer *explorer);
