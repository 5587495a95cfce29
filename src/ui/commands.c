/* Where a key goes, and the commands that hold in every view. */
#include "dialogs/dialogs.h"
#include "header/header.h"

static void choose_metric(struct explorer *explorer, metric_id metric)
{
    size_t count = explorer->result->trace->metrics.count;
    if (metric < count)
        explorer_choose_metric(explorer, metric);
    else
        explorer_tell(explorer, ROLE_PLAIN, "This trace has %zu metric%s", count,
                      text_plural(count));
}

static void next_metric(struct explorer *explorer)
{
    const struct result *result = explorer->result;
    choose_metric(explorer, (result->metric + 1) % (metric_id)result->trace->metrics.count);
}

void explorer_enter_view(struct explorer *explorer, const struct view *view)
{
    if (explorer->view == &functions_view)
        explorer_follow_hot_path(explorer);
    explorer->view = view;
}

static void switch_view(struct explorer *explorer, enum action action)
{
    explorer_enter_view(
        explorer, view_beside(explorer->view, explorer->result->trace, action == ACTION_NEXT_VIEW));
}

/* Tabs count from 0, and only those that the trace offers. */
static void choose_view(struct explorer *explorer, size_t tab)
{
    size_t count = 0;
    for (const struct view *const *view = views; *view; view++)
        if (view_is_offered(*view, explorer->result->trace) && count++ == tab)
            explorer_enter_view(explorer, *view);
    if (tab >= count)
        explorer_tell(explorer, ROLE_PLAIN, "This trace has %zu view%s", count, text_plural(count));
}

static void toggle_full_names(struct explorer *explorer)
{
    struct query query = query_copy(&explorer->adopted->query);
    query.has_full_names = !query.has_full_names;
    explorer_change(explorer, &query);
}

static void cancel(struct explorer *explorer)
{
    if (explorer->search.regex) {
        search_free(&explorer->search);
    } else if (explorer->shows_source) {
        source_pane_toggle(explorer);
    } else if (name_search_is_slow(&explorer->names)) {
        names_cancel(explorer);
    } else if (explorer->live.awaited.reason && explorer->live.state != LIVE_READING) {
        awaited_free(&explorer->live.awaited);
    } else if (explorer->adopted->query.hidden_by) {
        struct query query = query_copy(&explorer->adopted->query);
        string_replace(&query.hidden_by, NULL);
        string_replace(&query.subtree, NULL);
        explorer->panel = explorer_change(explorer, &query) ? &rules_panel : NULL;
    }
}

static void (*const commands[ACTION_COUNT])(struct explorer *explorer) = {
    [ACTION_SEARCH] = search_start,
    [ACTION_SOURCE] = source_pane_toggle,
    [ACTION_EDITOR] = open_in_editor,
    [ACTION_DETAILS] = show_details,
    [ACTION_FINDING] = finding_go,
    [ACTION_NEXT_METRIC] = next_metric,
    [ACTION_INVERT] = explorer_invert,
    [ACTION_FULL_NAMES] = toggle_full_names,
    [ACTION_FULL_STACKS] = toggle_full_stacks,
    [ACTION_SQUEEZE] = toggle_squeeze,
    [ACTION_DROP_TRANSFORM] = drop_last_transform,
    [ACTION_FOLD_RUNTIME] = toggle_runtime_folding,
    [ACTION_ALLOCATOR] = make_allocator,
    [ACTION_MATCH] = ask_for_interest,
    [ACTION_MATCH_TYPES] = ask_for_types,
    [ACTION_TAG] = ask_for_tag,
    [ACTION_TIME_RANGE] = ask_for_time_range,
    [ACTION_UNDO] = explorer_undo,
    [ACTION_REDO] = explorer_redo,
    [ACTION_TRACKS] = tracks_panel_toggle,
    [ACTION_MODULES] = modules_panel_toggle,
    [ACTION_RULES] = rules_panel_toggle,
    [ACTION_SAVE_RULES] = save_rules,
    [ACTION_SAVE_FOR_LSAN] = write_for_leak_sanitizer,
    [ACTION_WRITE] = write_selection,
    [ACTION_COPY] = copy_selection,
    [ACTION_RELOAD] = reload_files,
    [ACTION_PAUSE] = live_toggle_pause,
    [ACTION_MARK_NOW] = live_mark,
    [ACTION_WARNINGS] = show_warnings,
    [ACTION_HELP] = show_help,
    [ACTION_CANCEL] = cancel,
    [ACTION_QUIT] = quit_or_ask,
};

/* These serve several actions each. */
static void (*const shared_commands[ACTION_COUNT])(struct explorer *explorer,
                                                   enum action action) = {
    [ACTION_NEXT_MATCH] = step_to_match,
    [ACTION_PREVIOUS_MATCH] = step_to_match,
    [ACTION_NEXT_VIEW] = switch_view,
    [ACTION_PREVIOUS_VIEW] = switch_view,
    [ACTION_FOCUS] = transform_selection,
    [ACTION_MERGE] = transform_selection,
    [ACTION_COLLAPSE] = transform_selection,
    [ACTION_COLLAPSE_MODULE] = transform_selection,
    [ACTION_GROUP] = regroup,
    [ACTION_TAIL] = regroup,
    [ACTION_LEAK_RULE] = draft_from_selection,
    [ACTION_HIDE_RULE] = draft_from_selection,
};

static void handle_pager_key(struct pager *pager, key_code key)
{
    enum action action = key == ' ' ? ACTION_PAGE_DOWN : action_of_key(&moving_keys, key);
    if (!pager_move(pager, action))
        pager_close(pager);
}

/* What leaves the explorer, passes judgement, or may speak of any time. */
static bool needs_whole_trace(enum action action)
{
    return action == ACTION_WRITE || action == ACTION_COPY || action == ACTION_SAVE_FOR_LSAN ||
           action == ACTION_FINDING || action == ACTION_WARNINGS || action == ACTION_PEAK ||
           action == ACTION_TIME_RANGE;
}

static void handle_view_key(struct explorer *explorer, key_code key)
{
    enum action action = action_of_key(explorer_keys(explorer), key);
    if (explorer->live.state == LIVE_READING && needs_whole_trace(action)) {
        explorer->live.held_key = key;
        return;
    }

    explorer->live.has_moved |= action_moves_cursor(action);
    if (explorer->panel
            ? explorer->panel->on_action(explorer, action)
            : !explorer_view_waits(explorer) && explorer->view->on_action(explorer, action)) {
        explorer->has_chosen_row |= !explorer->panel;
        return;
    }

    if (action == ACTION_METRIC)
        choose_metric(explorer, key - '1');
    else if (action == ACTION_VIEW)
        choose_view(explorer, key - PRESS_F2);
    else if (commands[action])
        commands[action](explorer);
    else if (shared_commands[action])
        shared_commands[action](explorer, action);
}

void explorer_handle_key(struct explorer *explorer, key_code key)
{
    string_replace(&explorer->message, NULL);
    if (explorer->prompt.kind)
        prompt_handle_key(explorer, key);
    else if (explorer->pager.title)
        handle_pager_key(&explorer->pager, key);
    else
        handle_view_key(explorer, key);

    if (progress_is_cancelled(explorer->progress))
        explorer_tell(explorer, ROLE_WARNING, "Cancelled");
}
