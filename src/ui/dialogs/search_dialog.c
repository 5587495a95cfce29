#include "dialogs.h"

#include "../views/tree/tree_rows.h"

/* Each keystroke searches afresh from here, so that passing matches leave no open branches. */
struct search_start {
    struct outline_marks marks;
    struct bookmark selection;
    int cursor_line;
};

static void free_origin(void *state)
{
    struct search_start *origin = state;
    outline_marks_free(&origin->marks);
    bookmark_free(&origin->selection);
    free(origin);
}

static void carry_origin(void *state, struct place_walk *walk)
{
    bookmark_walk(&((struct search_start *)state)->selection, walk);
}

static void return_to_origin(struct explorer *explorer)
{
    const struct search_start *origin = explorer->prompt.state;
    outline_marks_free(&explorer->outline.marks);
    explorer->outline.marks = outline_marks_copy(&origin->marks);
    bookmark_free(&explorer->selection);
    explorer->selection = bookmark_copy(&origin->selection);
    tree_scroll_of(explorer)->cursor_line = origin->cursor_line;
    explorer_restore_selection(explorer);
}

static void jump_to(struct explorer *explorer, row_id match)
{
    tree_rows_centre(explorer);
    explorer_select(explorer, match);
}

static const char *so_far(const struct explorer *explorer)
{
    return live_is_growing(&explorer->live) ? " so far" : "";
}

static bool search_as_typed(struct explorer *explorer, const char *pattern)
{
    struct search *search = &explorer->search;
    struct prompt *prompt = &explorer->prompt;
    struct error error;
    return_to_origin(explorer);
    if (!search_set(search, pattern, &error) || !search_prepare(search, explorer->result, &error)) {
        prompt_note(prompt, ROLE_WARNING, "Bad expression: %s", error.message);
        return false;
    }

    row_id best = search_best(search, &explorer->outline);
    if (best != NO_ID) {
        jump_to(explorer, best);
        prompt_note(prompt, ROLE_PLAIN, "%zu matching function%s", search->function_count,
                    text_plural(search->function_count));
    } else if (*pattern) {
        prompt_note(prompt, ROLE_WARNING, "No match%s", so_far(explorer));
    } else {
        prompt_note(prompt, ROLE_FAINT,
                    "A regular expression; case matters only if it has a capital");
    }
    return true;
}

static void accept_search(struct explorer *explorer, const char *pattern)
{
    if (*pattern)
        explorer_tell(explorer, explorer->prompt.note_role, "%s%s", explorer->prompt.note,
                      explorer->search.function_count > 0 ? "; n for the next, N for the one before"
                                                          : "");
    prompt_close(&explorer->prompt);
}

static void cancel_search(struct explorer *explorer)
{
    return_to_origin(explorer);
    search_free(&explorer->search);
    prompt_close(&explorer->prompt);
}

void search_start(struct explorer *explorer)
{
    static const struct prompt_kind kind = {
        .on_change = search_as_typed,
        .on_accept = accept_search,
        .on_cancel = cancel_search,
        .free_state = free_origin,
        .carry = carry_origin,
    };
    struct search_start *origin = NEW(struct search_start);
    origin->marks = outline_marks_copy(&explorer->outline.marks);
    origin->selection = bookmark_copy(&explorer->selection);
    origin->cursor_line = tree_scroll_of(explorer)->cursor_line;
    prompt_open(&explorer->prompt, &kind, origin, "/", "");
}

void step_to_match(struct explorer *explorer, enum action action)
{
    struct search *search = &explorer->search;
    if (!search->regex) {
        explorer_tell(explorer, ROLE_PLAIN, "Press / to search first");
        return;
    }
    if (!explorer_prepare_search(explorer))
        return;

    row_id from = explorer->selected;
    row_id match = from == NO_ID
                       ? NO_ID
                       : search_step(search, &explorer->outline, from, action == ACTION_NEXT_MATCH);
    if (match == NO_ID)
        explorer_tell(explorer, ROLE_WARNING, "No match for %s%s", search->pattern,
                      so_far(explorer));
    else if (match == from)
        explorer_tell(explorer, ROLE_PLAIN, "This is the only match%s", so_far(explorer));
    else
        jump_to(explorer, match);
}
