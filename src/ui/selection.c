/* The selected row, which all views share. */
#include "explorer.h"

#include "analysis/reports/functions.h"
#include "views/tree/tree_rows.h"

const struct outline_row *explorer_selected_row(const struct explorer *explorer)
{
    return explorer->selected == NO_ID ? NULL : outline_get(&explorer->outline, explorer->selected);
}

void explorer_select(struct explorer *explorer, row_id row)
{
    if (row == NO_ID || row == ROOT_ROW)
        return;
    outline_reveal(&explorer->outline, row);
    explorer->selected = row;
    explorer->has_chosen_row = true;
    bookmark_set(&explorer->selection, explorer->result,
                 outline_get(&explorer->outline, row)->node);
    bookmark_free(&explorer->other_direction.selection);
    explorer->passing.opened_depths.count = 0;
    explorer->passing.has_split = false;
}

label_id explorer_selected_label(const struct explorer *explorer)
{
    const struct outline_row *row = explorer_selected_row(explorer);
    return row ? tree_label(explorer->result->tree, row->node) : NO_ID;
}

void explorer_select_in_passing(struct explorer *explorer, node_id node)
{
    struct outline *outline = &explorer->outline;
    struct passing_selection *passing = &explorer->passing;
    row_id row = node == NO_ID ? ROOT_ROW : outline_row_of(outline, node);
    if (!outline_is_under_top(outline, row))
        return;

    if (passing->has_split && passing->stamp == explorer->result->stamp)
        outline_set_split(outline, explorer->selected, false);

    /* The opened rows are ancestors of the selection, the innermost first. */
    size_t closed = passing->stamp == explorer->result->stamp ? 0 : passing->opened_depths.count;
    for (row_id above = explorer->selected; above != NO_ID && closed < passing->opened_depths.count;
         above = outline_get(outline, above)->parent) {
        if (outline_get(outline, above)->depth == passing->opened_depths.items[closed]) {
            outline_set_open(outline, above, false);
            closed++;
        }
    }

    id_list opened = { 0 };
    for (row_id above = row; (above = outline_get(outline, above)->parent) != NO_ID;)
        if (!outline_get(outline, above)->is_open)
            ARRAY_PUSH(opened, outline_get(outline, above)->depth);
    bool splits = outline_end_of(outline, row) != row;
    explorer_select(explorer, row);
    tree_rows_centre(explorer);
    ARRAY_FREE(passing->opened_depths);
    *passing = (struct passing_selection){ opened, splits, explorer->result->stamp };
}

void explorer_select_function(struct explorer *explorer, label_id label)
{
    explorer_select_in_passing(explorer,
                               function_heaviest_node(explorer->result, label, explorer->progress));
}

void explorer_select_hot_path(struct explorer *explorer)
{
    row_id first = outline_first(&explorer->outline);
    if (first != NO_ID)
        explorer_select(explorer, outline_open_hot_path(&explorer->outline, first));
}

void explorer_follow_hot_path(struct explorer *explorer)
{
    if (explorer->has_chosen_row)
        return;
    outline_marks_free(&explorer->outline.marks);
    explorer->outline.marks = (struct outline_marks){ 0 };
    outline_reset(&explorer->outline, explorer->result);
    explorer_start_at_hot_path(explorer);
}

void explorer_offer_function(struct explorer *explorer, label_id label)
{
    if (explorer->has_chosen_row || explorer_has_prompt(explorer) ||
        label == explorer_selected_label(explorer))
        return;
    explorer_select_function(explorer, label);
    explorer->has_chosen_row = false;
}

void explorer_restore_selection(struct explorer *explorer)
{
    struct outline *outline = &explorer->outline;
    outline_reset(outline, explorer->result);
    row_id row = outline_row_of(
        outline, bookmark_find(&explorer->selection, explorer->result, explorer->progress));
    if (outline_is_under_top(outline, row))
        outline_reveal(outline, row);
    else
        row = outline_first(outline);
    explorer->selected = row;

    /* A search that was cancelled stops short. It must not go on by itself with the next result. */
    if (row != NO_ID && progress_is_cancelled(explorer->progress))
        bookmark_set(&explorer->selection, explorer->result, outline_get(outline, row)->node);
}

void explorer_go_to_tree(struct explorer *explorer)
{
    explorer_select(explorer, explorer->selected);
    explorer->view = &tree_view;
}
