/* A way to look at the analysis. All views share the query, the selection and the search. */
#pragma once

#include "../keys.h"
#include "../widgets/canvas.h"
#include "export/export.h"

struct explorer;

struct view {
    const char *name;
    enum scope scope;
    enum export_view exported_as;
    bool exports_everything; /* under the top, rather than under the selection */
    const char *extension;   /* suggested for a file; NULL for text */
    enum ability needs;      /* any of them; none for a view that every trace has */

    void (*draw)(struct explorer *explorer, struct canvas *canvas, struct area area);

    /* False leaves the action to the explorer. */
    bool (*on_action)(struct explorer *explorer, enum action action);

    size_t state_size;
    void (*free_state)(void *state); /* frees what the state points to; optional */
};

extern const struct view tree_view;
extern const struct view functions_view;
extern const struct view graph_view;
extern const struct view flame_view;
extern const struct view timeline_view;
extern const struct view suspects_view;
extern const struct view sizes_view;
extern const struct view threads_view;
extern const struct view objects_view;

/* In the order of their tabs, ending with NULL. */
extern const struct view *const views[];

bool view_is_offered(const struct view *view, const struct trace *trace);
const struct view *view_at_start(const struct trace *trace);

/* The view's own state, zeroed at first. */
void *view_state(struct explorer *explorer, const struct view *view);
void view_states_free(struct explorer *explorer);

void view_next(struct explorer *explorer);
void view_previous(struct explorer *explorer);
