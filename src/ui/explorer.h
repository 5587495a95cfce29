/*
 * The explorer without its terminal: keys go in, and a canvas comes out. It runs on the worker
 * thread, so any step may take its time as long as it heeds `progress`.
 */
#pragma once

#include "analysis/accounts/account.h"
#include "analysis/browsing/bookmark.h"
#include "analysis/browsing/search.h"
#include "analysis/engine/engine.h"
#include "dialogs/prompt.h"
#include "io/file_kind.h"
#include "views/view.h"
#include "widgets/pager.h"

/* Fills a cache that an update found stale, unless `progress` is cancelled first. */
typedef void idle_work(struct explorer *explorer);

typedef ARRAY(struct query) query_stack;

/* Where the user was before inverting, to return to. */
struct other_direction {
    struct bookmark selection; /* forgotten once the user moves */
    char *subtree;
};

/* The branches that were opened only to reach a selection made from another view. */
struct passing_selection {
    id_list opened_depths;
    stamp stamp;
};

/* The figures of the header and the panel, worked out once for each query. */
struct figures {
    struct metric_account chosen;
    struct rule_account *rules;
};

struct kept_state {
    const struct component *component;
    void *state;
};

struct explorer {
    struct result *adopted;
    struct result *result; /* what is shown: the adopted one, or a preview */
    struct progress *progress;
    file_identifier *identify;
    const string_list *source_maps; /* each OLD=NEW; may be NULL */

    query_stack undo;
    query_stack redo;

    struct outline outline;
    row_id selected;           /* NO_ID when nothing is listed */
    struct bookmark selection; /* what the user chose; `selected` is the nearest row to it */
    struct other_direction other_direction;
    struct passing_selection passing;
    struct search search;

    const struct view *view;
    const struct panel *panel; /* NULL when none is open */
    bool shows_source;
    ARRAY(struct kept_state) states;
    struct prompt prompt;
    struct pager pager;
    struct figures figures;
    char *message; /* stands in the hint bar until the next key */
    enum role message_role;

    /* Requests to the main loop. */
    idle_work *idle_work; /* left for later by the last update; cancelling it loses only time */
    bool wants_to_quit;
    char *terminal_output; /* an escape sequence to send as it is */
    string_list program;   /* and its arguments, to run with the terminal */
};

/* Takes over the result. */
struct explorer *explorer_new(struct result *result, file_identifier *identify,
                              struct progress *progress);
void explorer_free(struct explorer *explorer);

void explorer_handle_key(struct explorer *explorer, key_code key);

/* Those of the open panel, or else the view's. */
const struct keymap *explorer_keys(const struct explorer *explorer);

/* Makes ready what a canvas of this size will show. What a cancellation leaves out is due again. */
void explorer_update(struct explorer *explorer, const struct canvas *canvas);

/* After an update. The canvas must be blank. */
void explorer_draw(const struct explorer *explorer, struct canvas *canvas);

/* Asks the same of a newer source, and keeps everything else. On failure nothing changes. */
bool explorer_renew(struct explorer *explorer, struct source *source, struct error *error);

/* The caller frees the place. Of one that is restored, what the source lacks is left out. */
struct place explorer_take_place(struct explorer *explorer);
void explorer_restore_place(struct explorer *explorer, struct place *place);

void explorer_tell(struct explorer *explorer, enum role role, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* While updating: asks for work to be done once no key is waiting. The last request goes first. */
void explorer_request_idle_work(struct explorer *explorer, idle_work *work);

/* history.c. Functions that take a query consume it. */

/* Shows a query without adopting it. On failure the adopted one shows. */
bool explorer_preview(struct explorer *explorer, struct query *query, struct error *error);
void explorer_end_preview(struct explorer *explorer);

/* Adopts the query that is being previewed, as a new step or as a part of the last one. */
void explorer_adopt_preview(struct explorer *explorer, bool joins_last_step);

/* Adopts a query as a step that can be undone. On failure, tells the user and changes nothing. */
bool explorer_change(struct explorer *explorer, struct query *query);

/* The same for a query that changes the tree's paths. The top moves to what became of it. */
bool explorer_reshape(struct explorer *explorer, struct query *query);

void explorer_choose_metric(struct explorer *explorer, metric_id metric);
void explorer_invert(struct explorer *explorer);
void explorer_undo(struct explorer *explorer);
void explorer_redo(struct explorer *explorer);

/* Adopts a query that has to follow a fact, such as a saved file: no step, and no cancelling. */
void explorer_amend(struct explorer *explorer, const struct query *query);

/* Takes over a result and shows it, as a preview until it is adopted. */
void explorer_show(struct explorer *explorer, struct result *result);
void query_stack_free(query_stack *stack);

/* selection.c */

/* NULL and NO_ID when nothing is listed. */
const struct outline_row *explorer_selected_row(const struct explorer *explorer);
label_id explorer_selected_label(const struct explorer *explorer);

/* Opens the way to a row and selects it. NO_ID does nothing. */
void explorer_select(struct explorer *explorer, row_id row);
void explorer_select_hot_path(struct explorer *explorer);

/* Selects a node and closes the way to the last one selected so, lest a list open everything. */
void explorer_select_in_passing(struct explorer *explorer, node_id node);

/* Shows the selection in the Tree view, and keeps the way to it open for good. */
void explorer_go_to_tree(struct explorer *explorer);

/* Finds the selection again after the outline's rows have been dropped. */
void explorer_restore_selection(struct explorer *explorer);
