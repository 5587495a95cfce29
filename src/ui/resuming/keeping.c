#include "keeping.h"

#include "../explorer.h"
#include "scribe.h"

/* Names that were there before come first, since the place is made of them. */
bool resuming_needs_names(const struct resuming *resuming)
{
    return resuming->resumed && resuming->resumed->query.symbolizing == SYMBOLIZING_ON;
}

struct result *resuming_salvage(struct resuming *resuming, struct source *source,
                                const struct query *query, struct progress *progress,
                                struct error *error)
{
    if (!resuming->resumed || !source || progress_is_cancelled(progress))
        return NULL;

    struct awaited dropped = { 0 };
    struct result *result = live_first_result(source, query, &dropped, progress, error);
    if (dropped.reason)
        string_list_format(&resuming->remarks, "The whole trace shows, since %s", dropped.reason);
    awaited_free(&dropped);
    return result;
}

void resuming_greet(struct resuming *resuming, struct explorer *explorer)
{
    if (resuming->resumed && resuming->resumed->stage != VISIT_OPENED &&
        !explorer->has_chosen_row && !explorer_has_prompt(explorer))
        explorer_restore_place(explorer, &resuming->resumed->place);
    if (resuming->remarks.count == 0)
        return;

    if (explorer->message)
        string_list_add(&resuming->remarks, explorer->message);
    char *line = string_list_join(&resuming->remarks, ". ");
    explorer_tell(explorer, ROLE_PLAIN, "%s", line);
    free(line);
}

/* Unsaved rules go only once this visit has taken them over. */
static bool supersedes(const struct resuming *resuming, enum visit_stage stage,
                       const struct stored_visit *earlier)
{
    if (earlier->reading != VISIT_SOUND)
        return false;
    return resuming->resumes || (visit_count_unsaved(&earlier->visit) == 0 &&
                                 (stage != VISIT_OPENED || earlier->visit.stage == VISIT_OPENED));
}

static bool write_visit(void *context, const char *text, int stage, struct error *error)
{
    struct resuming *resuming = context;
    if (!visit_store_write(resuming->folder, resuming->path, text, error))
        return false;
    if (stage < resuming->tidied_stages)
        return true;

    ARRAY_EACH (earlier, resuming->earlier)
        if (supersedes(resuming, (enum visit_stage)stage, earlier))
            visit_store_remove(earlier);
    visit_store_prune(resuming->folder);
    resuming->tidied_stages = stage + 1;
    return true;
}

static void describe(struct resuming *resuming, struct explorer *explorer)
{
    struct visit *visit = &resuming->visit;
    if (resuming->fingerprinted != explorer->adopted->source) {
        resuming->fingerprinted = explorer->adopted->source;
        fingerprints_free(&visit->files);
        visit->files = fingerprints_take(explorer_query(explorer));
    }
    visit->follows = live_is_followed(&explorer->live) && !fingerprints_have_pipe(&visit->files);
    struct place place = explorer_take_place(explorer);
    visit_set_place(visit, &place);
    visit_set_query(visit, explorer_query(explorer));
    place_free(&place);
}

/* A home that cannot be written is worth a word only when there is work to lose. */
static void warn_of_failure(struct resuming *resuming, struct explorer *explorer)
{
    struct error error;
    if (resuming->has_warned || visit_count_unsaved(&resuming->visit) == 0 ||
        scribe_check(resuming->scribe, &error))
        return;
    resuming->has_warned = true;
    explorer_tell(explorer, ROLE_WARNING, "Save your rules, as --resume will lack them: %s",
                  error.message);
}

void resuming_note(struct resuming *resuming, struct explorer *explorer, bool follows_keys)
{
    /* A mark takes effect only in a renewal after its key. */
    follows_keys |= resuming->scribe &&
                    !text_equals(resuming->visit.query.time, explorer_query(explorer)->time);

    /* Or else a growing trace would be written about with each renewal. */
    bool is_renewal = resuming->scribe && !follows_keys && live_is_growing(&explorer->live);

    /* An early trace lacks the place that is resumed, so only a changed query is worth keeping. */
    bool is_too_early = explorer->live.state == LIVE_READING && explorer->undo.count == 0;
    if (!resuming->folder || is_renewal || is_too_early)
        return;

    struct visit *visit = &resuming->visit;
    describe(resuming, explorer);
    char *text = visit_format(visit);
    bool is_changed = !text_equals(text, resuming->last_text);
    enum visit_stage stage = visit->stage;
    if (follows_keys && is_changed)
        visit->stage = VISIT_UNDER_WAY;
    if (explorer->wants_to_quit && visit->stage != VISIT_OPENED)
        visit->stage = VISIT_QUIT;
    if (visit->stage != stage)
        string_replace(&text, visit_format(visit));
    string_replace(&resuming->last_text, text);

    bool is_first = !resuming->scribe;
    if (is_first) {
        resuming->path = visit_store_new_path(resuming->folder, &visit->files);
        resuming->scribe = scribe_start(write_visit, resuming);
    }
    if (is_first || visit->stage != stage || (is_changed && stage != VISIT_OPENED))
        scribe_hand(resuming->scribe, string_copy(text), (int)visit->stage);
    warn_of_failure(resuming, explorer);
}

void resuming_finish(struct resuming *resuming)
{
    if (resuming->scribe)
        scribe_stop(resuming->scribe);
    resuming->scribe = NULL;
}
