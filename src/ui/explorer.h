/*
 * The explorer without its terminal: keys go in, and a canvas comes out. It runs on the worker
 * thread, so any step may take its time as long as it heeds `progress`.
 */
#pragma once

#include "analysis/accounts/account.h"
#include "analysis/browsing/bookmark.h"
#include "analysis/engine/engine.h"
#include "dialogs/prompt.h"
#include "explorer_services.h"
#include "io/file_kind.h"
#include "live.h"
#include "name_search.h"
#include "views/view.h"
#include "widgets/pager.h"

typedef ARRAY(struct query) query_stack;

/* Where the user was before inverting, to return to. */
struct other_direction {
    struct bookmark selection; /* forgotten once the user moves */
    char *subtree;
};

/* The branches that were opened only to reach a selection made from another view. */
struct passing_selection {
    id_list opened_depths;
    bool has_split; /* the selection's chain */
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
    bool has_chosen_row;       /* until then, a live tree follows its heaviest path */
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
    struct live live;
    struct name_search names;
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

/* Selects the end of the heaviest path, which is no choice of the user's. */
void explorer_start_at_hot_path(struct explorer *explorer);

void explorer_handle_key(struct explorer *explorer, key_code key);

/* What the list of functions selected unasked does not come along. */
void explorer_enter_view(struct explorer *explorer, const struct view *view);

/* Those of the open panel, or else the view's. */
const struct keymap *explorer_keys(const struct explorer *explorer);

/* Whether the view passes judgement, and so is idle while the trace is early. */
bool explorer_view_waits(const struct explorer *explorer);

/* Not before they have been looked for once. */
bool explorer_may_lack_names(const struct explorer *explorer);

/* The caller frees the list. */
string_list explorer_warnings(const struct explorer *explorer);

/* Makes ready what a canvas of this size will show. What a cancellation leaves out is due again. */
void explorer_update(struct explorer *explorer, const struct canvas *canvas);

/* After an update. The canvas must be blank. */
void explorer_draw(const struct explorer *explorer, struct canvas *canvas);

/* The hints of the keymap in charge come first; help and quit show however little room there is. */
void hint_bar_draw(const struct explorer *explorer, struct pen pen);

/* Asks the same of a newer source, and keeps everything else. On failure nothing changes. */
bool explorer_renew(struct explorer *explorer, struct source *source, struct error *error);

/* Renews from the files, as for a recording that is still growing, and tells how that went. */
void reload_files(struct explorer *explorer);

/* names.c. A source shows once its search has ended; until then, the one before it stays. */
void names_seek(struct explorer *explorer, struct source *source);
bool names_are_due(const struct explorer *explorer);

/* Once the search has ended. False if cancelled: nothing is lost, so try again. */
bool names_show(struct explorer *explorer, enum live_state state);
void names_add_folder(struct explorer *explorer, const char *folder);
void names_cancel(struct explorer *explorer);
void names_update_history(struct explorer *explorer);

/* The caller frees the place. Of one that is restored, what the source lacks is left out. */
struct place explorer_take_place(struct explorer *explorer);
void explorer_restore_place(struct explorer *explorer, struct place *place);

/* Takes over a result and shows it, as a preview until it is adopted. */
void explorer_show(struct explorer *explorer, struct result *result);
void query_stack_free(query_stack *stack);
