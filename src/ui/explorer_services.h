/* What a view may ask of the explorer without knowing its members. */
#pragma once

#include "analysis/browsing/search.h"
#include "widgets/list.h"

struct explorer;

/* What is shown, which may be a preview. It dies when another one is shown. */
const struct result *explorer_result(const struct explorer *explorer);

/* The adopted one, from which any change starts. */
const struct query *explorer_query(const struct explorer *explorer);
struct progress *explorer_progress(struct explorer *explorer);
const struct search *explorer_search(const struct explorer *explorer);

/* Due before search_matches. If the expression is too costly, ends the search and says so. */
bool explorer_prepare_search(struct explorer *explorer);
bool explorer_has_panel(const struct explorer *explorer);
bool explorer_has_prompt(const struct explorer *explorer);

/* Fills a cache that an update found stale, unless `progress` is cancelled first. */
typedef void idle_work(struct explorer *explorer);

void explorer_tell(struct explorer *explorer, enum role role, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* While updating: asks for work to be done once no key is waiting. The last request goes first. */
void explorer_request_idle_work(struct explorer *explorer, idle_work *work);

/* The same for a chart whose old state can stay on screen. A live view may put it off. */
void explorer_request_chart(struct explorer *explorer, idle_work *work);

/* mouse.c. As list_move, and ACTION_POINT goes to the item that was clicked. */
bool explorer_move_in_list(struct explorer *explorer, struct list *list, enum action action,
                           size_t count);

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

/* selection.c */

/* NULL and NO_ID when nothing is listed. */
const struct outline_row *explorer_selected_row(const struct explorer *explorer);
label_id explorer_selected_label(const struct explorer *explorer);

/* Opens the way to a row and selects it. NO_ID does nothing. */
void explorer_select(struct explorer *explorer, row_id row);
void explorer_select_hot_path(struct explorer *explorer);

/* Selects a node and closes the way to the last one selected so, lest a list open everything. */
void explorer_select_in_passing(struct explorer *explorer, node_id node);
void explorer_select_function(struct explorer *explorer, label_id label); /* at its heaviest */

/* Until the user has chosen a row, the selection is on what matters most. After, these do nothing.
 */
void explorer_follow_hot_path(struct explorer *explorer);
void explorer_offer_function(struct explorer *explorer, label_id label);

/* Shows the selection in the Tree view, and keeps the way to it open for good. */
void explorer_go_to_tree(struct explorer *explorer);

/* Finds the selection again after the outline's rows have been dropped. */
void explorer_restore_selection(struct explorer *explorer);
