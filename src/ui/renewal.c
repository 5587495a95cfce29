/* The place as a whole: taking it, restoring it, and carrying it to a newer source. */
#include "dialogs/panel.h"
#include "renaming.h"

enum {
    NAMING_MILLISECONDS = 200 /* that a reload waits, so that quick names come with it */
};

static void walk_component(struct explorer *explorer, const struct component *component,
                           struct place_walk *walk)
{
    walk->topic = component->name;
    if (component->walk)
        component->walk(component_state(explorer, component), walk);
}

static void walk_components(struct explorer *explorer, struct place_walk *walk)
{
    for (const struct view *const *view = views; *view; view++)
        walk_component(explorer, &(*view)->component, walk);
    walk_component(explorer, &rules_panel.component, walk);
    walk_component(explorer, &tracks_panel.component, walk);
    walk_component(explorer, &modules_panel.component, walk);
}

static void walk_what_is_open(struct explorer *explorer, struct place_walk *walk)
{
    char *name = string_copy(explorer->view->component.name);
    place_text(walk, "view", &name);
    for (const struct view *const *view = views; *view; view++)
        if (text_equals((*view)->component.name, name) && view_is_offered(*view, walk->to->trace))
            explorer->view = *view;
    free(name);

    bool has_modules = explorer->panel == &modules_panel;
    bool has_rules = place_flag(walk, "rules", explorer->panel == &rules_panel);
    bool has_tracks = place_flag(walk, "tracks", explorer->panel == &tracks_panel);
    explorer->panel = has_rules ? &rules_panel : has_tracks ? &tracks_panel : NULL;
    if (place_flag(walk, "modules", has_modules))
        explorer->panel = &modules_panel;
    explorer->shows_source = place_flag(walk, "source", explorer->shows_source);
}

static void walk_place(struct explorer *explorer, enum errand errand, struct place *place,
                       struct bookmark *selection)
{
    struct labels *labels = explorer->result->labels;
    struct place_walk walk = { errand, labels, labels, place, .topic = "explorer" };
    walk_what_is_open(explorer, &walk);
    bookmark_walk(selection, &walk);
    outline_marks_walk(&explorer->outline.marks, &walk);

    char *pattern = string_copy(explorer->search.pattern);
    struct error ignored;
    place_text(&walk, "search", &pattern);
    if (errand == ERRAND_RESTORE)
        search_set(&explorer->search, pattern ? pattern : "", &ignored);
    free(pattern);
    walk_components(explorer, &walk);
}

/* Makes the selection's path that of the node which it stands for in this result. */
static void settle_selection(struct explorer *explorer, const struct result *result)
{
    node_id node = bookmark_find(&explorer->selection, result, explorer->progress);
    if (node != ROOT_NODE && !progress_is_cancelled(explorer->progress))
        bookmark_set(&explorer->selection, result, node);
}

struct place explorer_take_place(struct explorer *explorer)
{
    struct place place = { 0 };
    struct bookmark selected = { 0 };
    if (explorer->selected != NO_ID)
        bookmark_set(&selected, explorer->result, explorer_selected_row(explorer)->node);
    walk_place(explorer, ERRAND_TAKE, &place, &selected);
    bookmark_free(&selected);
    return place;
}

void explorer_restore_place(struct explorer *explorer, struct place *place)
{
    walk_place(explorer, ERRAND_RESTORE, place, &explorer->selection);
    bookmark_free(&explorer->other_direction.selection);
    explorer->passing.opened_depths.count = 0;
    explorer->has_chosen_row = true;
    settle_selection(explorer, explorer->result);
    explorer_restore_selection(explorer);
}

/* The rest of the place has no ids to translate, and stays where it is. */
static void carry_place(struct explorer *explorer, const struct result *fresh)
{
    struct place unused = { 0 };
    struct place_walk walk = { ERRAND_CARRY, explorer->adopted->labels, fresh->labels,
                               .place = &unused };
    settle_selection(explorer, explorer->adopted);
    bookmark_walk(&explorer->selection, &walk);
    settle_selection(explorer, fresh);
    bookmark_walk(&explorer->other_direction.selection, &walk);
    walk_components(explorer, &walk);
    if (explorer->prompt.kind && explorer->prompt.kind->carry)
        explorer->prompt.kind->carry(explorer->prompt.state, &walk);
    if (!view_is_offered(explorer->view, fresh->trace))
        explorer->view = view_at_start(fresh->trace);
    if (explorer->passing.stamp == explorer->adopted->stamp)
        explorer->passing.stamp = fresh->stamp;
}

bool explorer_renew(struct explorer *explorer, struct source *source, struct error *error)
{
    struct result *old = explorer->adopted;
    bool renames = source_renames(old->source, source);
    struct result *fresh =
        (renames ? renaming_renew : result_renew)(old, source, explorer->progress, error);
    if (!fresh)
        return false;

    /* A preview that fails now is the prompt's to complain of. */
    struct result *preview = NULL;
    if (explorer->result != old) {
        preview = result_renew(explorer->result, source, explorer->progress, error);
        explorer->prompt.has_unreported_change = true;
    }

    struct renamed_rows rows = { .selected = NO_ID };
    if (renames)
        rows = renaming_find_rows(explorer, preview ? preview : fresh);
    carry_place(explorer, fresh);
    explorer->idle_work = NULL;
    explorer_show(explorer, preview ? preview : fresh);
    explorer->adopted = fresh;
    result_free(old);
    renaming_restore_rows(explorer, &rows);
    names_update_history(explorer);
    return true;
}

static void tell_outcome(struct explorer *explorer, const struct trace *trace, instant old_duration)
{
    const struct unit *axis = &trace_subject(trace)->axis;
    instant duration = trace_duration(trace);
    if (duration > old_duration)
        explorer_tell(explorer, ROLE_PLAIN, "Reloaded: %s more, %s in all",
                      format_with_unit(axis, duration - old_duration).text,
                      format_amount(axis, duration).text);
    else
        explorer_tell(explorer, ROLE_PLAIN, "Reloaded%s",
                      duration == old_duration && duration > 0
                          ? "; the recording is no longer than it was"
                          : "");
}

/* Where names show, the new source waits for its own, or the place would be lost in between. */
static bool take_reloaded(struct explorer *explorer, struct source *source, struct error *error)
{
    struct name_search *search = &explorer->names;
    name_search_reset(search);
    names_seek(explorer, source);
    bool has_outcome = name_search_wait(search, NAMING_MILLISECONDS);
    if (!has_outcome && explorer->adopted->source->unnamed)
        return true;

    search->is_pending &= !has_outcome;
    return explorer_renew(explorer, has_outcome ? name_search_outcome(search) : source, error);
}

void reload_files(struct explorer *explorer)
{
    if (live_is_growing(&explorer->live)) {
        explorer->live.is_paused = false;
        explorer_tell(explorer, ROLE_PLAIN,
                      explorer->live.state == LIVE_READING
                          ? "This trace is still being read"
                          : "This trace is live: it is read as it grows");
        return;
    }

    struct error error;
    const struct result *old = explorer->adopted;
    instant old_duration = trace_duration(old->trace);
    struct source *source = source_reopen(old->source, &old->query, explorer->progress, &error);
    if (source && take_reloaded(explorer, source, &error)) {
        live_free(&explorer->live);
        explorer->live = (struct live){ .program = explorer->live.program };
        tell_outcome(explorer, source->trace, old_duration);
    } else {
        explorer_tell(explorer, ROLE_WARNING, "Not reloaded: %s", error.message);
    }
    shared_release(source);
}
