/* A way to look at the result. All views share the query, the selection and the search. */
#pragma once

#include "../component.h"
#include "../keys.h"
#include "../widgets/canvas.h"
#include "export/export.h"

struct view {
    struct component component; /* its name is on the tab */
    const struct keymap *keys;
    const struct sheet *sheet; /* what it is exported as */
    bool exports_everything;   /* under the top, rather than under the selection */
    const char *extension;     /* suggested for a file; NULL for text */
    const char *file_word;     /* starts that file's name; NULL for the metric's word */
    enum ability needs;        /* any of them; none for a view that every trace has */

    /* Optional: narrows an export to the selected item, and returns its label. Else NO_ID. */
    label_id (*choose_item)(struct explorer *explorer, struct export_options *options);

    /* False leaves the action to the explorer. */
    bool (*on_action)(struct explorer *explorer, enum action action);

    /* Scrolls and fills caches, for the drawing in the same area that follows. */
    void (*update)(struct explorer *explorer, const struct canvas *canvas, struct area area);
    void (*draw)(const struct explorer *explorer, struct canvas *canvas, struct area area);
};

/* In the order of their tabs. */
/* clang-format off */
#define VIEWS(each) \
    each(tree_view) each(functions_view) each(graph_view) each(flame_view) each(timeline_view) \
    each(suspects_view) each(sizes_view) each(threads_view) each(objects_view)
/* clang-format on */

#define DECLARE_VIEW(name) extern const struct view name;
VIEWS(DECLARE_VIEW)

/* Ends with NULL. */
extern const struct view *const views[];

bool view_is_offered(const struct view *view, const struct trace *trace);

const struct view *view_at_start(const struct trace *trace);
const struct view *view_beside(const struct view *view, const struct trace *trace, bool is_next);

/* Each one once. The caller frees the list. */
typedef ARRAY(const struct keymap *) keymap_list;
keymap_list keymaps_in_help_order(void);
