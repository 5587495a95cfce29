/* Before the trace is read: which earlier visit to offer or to resume, and what to say of it. */
#include "keeping.h"

#include "io/folder.h"
#include "io/output.h"

#include <libgen.h>
#include <unistd.h>

static void remark(struct resuming *resuming, const char *text)
{
    if (!string_list_has(&resuming->remarks, text))
        string_list_add(&resuming->remarks, text);
}

static bool is_usable(struct resuming *resuming, const struct stored_visit *stored)
{
    if (stored->reading == VISIT_TOO_NEW && resuming->resumes)
        remark(resuming, "The state that a newer stackdive kept is left alone");
    if (stored->reading == VISIT_DAMAGED) {
        visit_store_set_aside(stored);
        remark(resuming, "A damaged state file was set aside");
    }
    return stored->reading == VISIT_SOUND;
}

/* The unsaved rules of a stale visit stay on offer, since a new recording may need them too. */
static bool is_fresh(struct resuming *resuming, const struct stored_visit *stored)
{
    if (fingerprints_still_hold(&stored->visit.files))
        return true;
    if (visit_count_unsaved(&stored->visit) == 0)
        visit_store_set_aside(stored);
    if (stored->visit.stage != VISIT_OPENED || resuming->resumes)
        remark(resuming, "The trace has changed, so your old place is set aside");
    return false;
}

/* A mere look does not outrank work, nor does a finished visit outrank unsaved rules. */
static int rank(const struct visit *visit)
{
    if (visit->stage == VISIT_OPENED)
        return 0;
    return visit->stage == VISIT_UNDER_WAY || visit_count_unsaved(visit) > 0 ? 2 : 1;
}

/* Among equals, the newest. */
static struct stored_visit *choose(struct resuming *resuming)
{
    struct stored_visit *best = NULL;
    ARRAY_EACH (stored, resuming->earlier)
        if (is_usable(resuming, stored) && is_fresh(resuming, stored) &&
            (!best || rank(&stored->visit) > rank(&best->visit)))
            best = stored;
    return best;
}

static bool name_last_trace(struct resuming *resuming, struct query *query, struct error *error)
{
    stored_visit_list visits = visit_store_list(resuming->folder, NULL);
    const struct visit *last = NULL;
    ARRAY_EACH (stored, visits)
        if (is_usable(resuming, stored))
            last = &stored->visit;

    if (!last) {
        string_list_add(&resuming->remarks, "There is no visit to resume; name a trace");
        char *remarks = string_list_join(&resuming->remarks, ". ");
        error_format(error, "--resume: %s", remarks);
        free(remarks);
    } else if (fingerprints_have_pipe(&last->files)) {
        error_format(error, "the last trace came from a pipe; pipe it in again, to "
                            "'stackdive --resume -'");
    } else {
        struct query named = visit_query(last, resuming->visit.directory);
        query->files = string_list_copy(&named.files);
        query->base = string_copy(named.base);
        query_free(&named);
    }
    stored_visits_free(&visits);
    return query->files.count > 0;
}

/* The files keep the names that they have now, which for a pipe may be new ones. */
static void take_query(struct resuming *resuming, struct query *query)
{
    struct query resumed = visit_query(resuming->resumed, resuming->visit.directory);
    string_list_free(&resumed.files);
    resumed.files = string_list_copy(&query->files);
    string_replace(&resumed.base, string_copy(query->base));
    resumed.has_full_command = query->has_full_command;
    query_free(query);
    *query = resumed;
}

/* Adds those that the list lacks, switched off so that they change no figure, and counts them. */
static size_t gather_unsaved(const stored_visit_list *visits, struct rule_list *rules)
{
    size_t old_count = rules->rules.count;
    ARRAY_EACH (stored, *visits) {
        ARRAY_EACH (rule, stored->visit.query.rules.rules) {
            if (rule->source != RULE_FROM_KEYBOARD || rule_list_find(rules, rule->text) != NO_ID)
                continue;
            rule_id id = rule_list_add(rules, rule->text, RULE_FROM_KEYBOARD);
            rules->rules.items[id].is_enabled = false;
        }
    }
    return rules->rules.count - old_count;
}

static void resume(struct resuming *resuming, struct stored_visit *chosen, struct query *query,
                   bool has_query_options)
{
    if (chosen) {
        resuming->resumed = &chosen->visit;
        resuming->visit.stage =
            chosen->visit.stage == VISIT_OPENED ? VISIT_OPENED : VISIT_UNDER_WAY;
        take_query(resuming, query);
        size_t count = visit_count_unsaved(&chosen->visit);
        char *rules = string_format(" with %zu unsaved rule%s", count, text_plural(count));
        string_list_format(&resuming->remarks, "Resumed%s%s", count > 0 ? rules : "",
                           has_query_options ? "; that visit's options replace those given" : "");
        free(rules);
    } else if (resuming->remarks.count == 0) {
        remark(resuming, "There is no earlier visit to this trace to resume");
    }

    size_t count = gather_unsaved(&resuming->earlier, &query->rules);
    if (count > 0) {
        resuming->visit.stage = VISIT_UNDER_WAY;
        string_list_format(&resuming->remarks, "Added, switched off: %zu rule%s from another visit",
                           count, text_plural(count));
    }
}

/* Nothing tells one pipe from the next, so there only rules are worth the line. */
static void offer(struct resuming *resuming, const struct stored_visit *chosen,
                  const struct query *query)
{
    struct rule_list rules = rule_list_copy(&query->rules);
    size_t count = gather_unsaved(&resuming->earlier, &rules);
    rule_list_free(&rules);

    if (count > 0)
        string_list_format(&resuming->remarks,
                           "Start with --resume to get back %s%zu unsaved rule%s",
                           chosen ? "your last place and " : "", count, text_plural(count));
    else if (chosen && chosen->visit.stage != VISIT_OPENED &&
             !fingerprints_have_pipe(&chosen->visit.files))
        string_list_format(
            &resuming->remarks, "Start with --resume to go on where you were on %s",
            folder_entry_time(&(struct folder_entry){ .modified = chosen->modified }).text);
}

/* It is never loaded unasked: rules hide costs. */
static bool mention_rule_file(struct resuming *resuming, const struct query *query,
                              const char *path)
{
    if (!path_is_regular_file(path))
        return false;
    if (!rule_list_has_file(&query->rules, path))
        string_list_format(&resuming->remarks, "Rules lie here unused; add --suppressions %s",
                           path);
    return true;
}

static void mention_rule_files(struct resuming *resuming, const struct query *query)
{
    char *trace = string_copy(query->files.items[0]);
    char *beside = string_format("%s/" DEFAULT_RULE_FILE, dirname(trace));
    if (!mention_rule_file(resuming, query, DEFAULT_RULE_FILE))
        mention_rule_file(resuming, query, beside);
    free(beside);
    free(trace);
}

struct resuming *resuming_new(struct query *query, struct resuming_request request,
                              struct error *error)
{
    struct resuming *resuming = NEW(struct resuming);
    resuming->folder = visit_store_find();
    resuming->resumes = request.resumes;
    resuming->visit.directory = getcwd(NULL, 0);
    if (query->files.count == 0 && !name_last_trace(resuming, query, error)) {
        resuming_free(resuming);
        return NULL;
    }

    resuming->visit.files = fingerprints_take(query);
    resuming->earlier = visit_store_list(resuming->folder, &resuming->visit.files);
    struct stored_visit *chosen = choose(resuming);
    if (request.resumes)
        resume(resuming, chosen, query, request.has_query_options);
    else
        offer(resuming, chosen, query);
    if (!resuming->resumed)
        mention_rule_files(resuming, query);
    return resuming;
}

bool resuming_follows(const struct resuming *resuming)
{
    return resuming->resumed && resuming->resumed->follows;
}

void resuming_free(struct resuming *resuming)
{
    free(resuming->folder);
    stored_visits_free(&resuming->earlier);
    string_list_free(&resuming->remarks);
    visit_free(&resuming->visit);
    free(resuming->path);
    free(resuming->last_text);
    free(resuming);
}
