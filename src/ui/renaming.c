#include "renaming.h"

enum {
    ROWS_CARRIED = 2000
};

static const struct source *as_read(const struct source *source)
{
    return source->unnamed ? source->unnamed : source;
}

/* An offset is half a name. A trace that only grows never lacks less. */
static size_t measure_lack(const struct trace *trace)
{
    size_t lack = 0;
    ARRAY_EACH (frame, trace->frames) {
        const struct function *function = &trace->functions.items[frame->function];
        lack += function->name == NO_STRING ? 2 : function->is_offset;
    }
    return lack;
}

bool source_renames(const struct source *old, const struct source *fresh)
{
    if (as_read(old) == as_read(fresh))
        return old != fresh;
    return fresh->unnamed && measure_lack(fresh->trace) < measure_lack(old->trace);
}

static struct result *with_subtree(const struct result *result, char *subtree,
                                   struct progress *progress, struct error *error)
{
    struct query query = query_copy(&result->query);
    string_replace(&query.subtree, subtree);
    struct result *varied = result_vary(result, &query, progress, error);
    query_free(&query);
    return varied;
}

struct result *renaming_renew(const struct result *old, struct source *source,
                              struct progress *progress, struct error *error)
{
    struct result *old_whole = with_subtree(old, NULL, progress, error);
    struct result *whole = old_whole ? result_renew(old_whole, source, progress, error) : NULL;
    result_free(old_whole);
    node_id top = whole ? node_after_renaming(old, old->top, whole, progress) : NO_ID;
    if (top == NO_ID || top == ROOT_NODE)
        return whole;

    struct result *fresh = with_subtree(whole, path_format(whole->tree, top), progress, error);
    result_free(whole);
    return fresh;
}

/* A rule may hide the marked node. The selection then rests above it, and returns on undo. */
static node_id find_selection(struct explorer *explorer, const struct result *fresh)
{
    const struct result *old = explorer->result;
    const struct outline_row *row = explorer_selected_row(explorer);
    node_id marked = bookmark_find(&explorer->selection, old, explorer->progress);
    node_id found =
        marked == ROOT_NODE ? NO_ID : node_after_renaming(old, marked, fresh, explorer->progress);
    return found == NO_ID && row ? node_after_renaming(old, row->node, fresh, explorer->progress)
                                 : found;
}

struct renamed_rows renaming_find_rows(struct explorer *explorer, const struct result *fresh)
{
    struct outline *outline = &explorer->outline;
    const struct result *old = explorer->result;
    struct renamed_rows rows = { .selected = find_selection(explorer, fresh) };

    row_id id = outline_first(outline);
    for (int count = 0; id != NO_ID && count < ROWS_CARRIED; count++) {
        struct outline_row row = *outline_get(outline, id);
        if (row.is_open)
            ARRAY_PUSH(rows.open, node_after_renaming(old, row.node, fresh, explorer->progress));
        id = outline_next(outline, id);
    }
    return rows;
}

/* NO_ID unless it is listed when its ancestors are open. */
static row_id row_under_top(struct outline *outline, node_id node)
{
    row_id row = node == NO_ID ? ROOT_ROW : outline_row_of(outline, node);
    return row != ROOT_ROW && outline_is_under_top(outline, row) ? row : NO_ID;
}

void renaming_restore_rows(struct explorer *explorer, struct renamed_rows *rows)
{
    struct outline *outline = &explorer->outline;
    ARRAY_EACH (node, rows->open) {
        row_id row = row_under_top(outline, *node);
        if (row != NO_ID) {
            outline_reveal(outline, row);
            outline_set_open(outline, row, true);
        }
    }
    ARRAY_FREE(rows->open);

    bool has_chosen_row = explorer->has_chosen_row;
    explorer_select(explorer, row_under_top(outline, rows->selected));
    explorer->has_chosen_row = has_chosen_row;
    if (rows->selected != NO_ID)
        bookmark_set(&explorer->selection, explorer->result, rows->selected);
}
