/* Saving the rules, and making sure that quitting loses none. */
#include "dialogs.h"

#include "export/destination.h"

#include <unistd.h>

struct saving {
    bool quits_afterwards;
    char *path; /* once it has been typed */
};

static void ask_for_path(struct explorer *explorer, bool quits_afterwards, const char *suggestion);

static void free_saving(void *state)
{
    struct saving *saving = state;
    free(saving->path);
    free(saving);
}

static void ask_again(struct explorer *explorer, const struct error *error)
{
    const struct saving *saving = explorer->prompt.state;
    ask_for_path(explorer, saving->quits_afterwards, saving->path);
    prompt_refuse(explorer, error);
}

/* Someone else may have deleted the rule whose effect is on show. */
static void forget_lost_rule(struct query *query)
{
    if (query->hidden_by && rule_list_find(&query->rules, query->hidden_by) == NO_ID)
        string_replace(&query->hidden_by, NULL);
}

/* The file has changed under every step of the history, too. */
static void rebase_history(query_stack *history, const struct rule_list *unsaved,
                           const struct rule_list *saved)
{
    ARRAY_EACH (query, *history) {
        rule_list_rebase(&query->rules, unsaved, saved);
        forget_lost_rule(query);
    }
}

static bool save_to(struct explorer *explorer, const char *path, struct error *error)
{
    struct query query = query_copy(&explorer->adopted->query);
    bool is_saved = rule_list_save(&query.rules, path, explorer->progress, error);
    if (is_saved) {
        /* An Esc that came after the file was written has cancelled nothing. */
        explorer->progress->cancelled = false;
        forget_lost_rule(&query);
        rebase_history(&explorer->undo, &explorer->adopted->query.rules, &query.rules);
        rebase_history(&explorer->redo, &explorer->adopted->query.rules, &query.rules);
        explorer_amend(explorer, &query);
    }
    query_free(&query);
    return is_saved;
}

static void save_now(struct explorer *explorer)
{
    const struct saving *saving = explorer->prompt.state;
    const struct rule_list *rules = &explorer->adopted->query.rules;
    bool is_one_of_several = rules->files.count > 1 && rule_list_has_file(rules, saving->path);
    struct error error;
    if (!save_to(explorer, saving->path, &error)) {
        ask_again(explorer, &error);
        return;
    }

    if (is_one_of_several)
        explorer_tell(explorer, ROLE_PLAIN, "Saved your changes to %s", saving->path);
    else
        explorer_tell(explorer, ROLE_PLAIN, "Saved the rules; next time, pass --suppressions %s",
                      saving->path);
    bool quits = saving->quits_afterwards;
    prompt_close(&explorer->prompt);
    if (quits)
        live_quit(explorer);
}

static void answer_update(struct explorer *explorer, key_code key)
{
    const struct saving *saving = explorer->prompt.state;
    if (key == 'y')
        save_now(explorer);
    else if (key == 'n')
        ask_for_path(explorer, saving->quits_afterwards, saving->path);
}

static void accept_path(struct explorer *explorer, const char *typed)
{
    static const struct prompt_kind question = { .on_answer = answer_update,
                                                 .free_state = free_saving };
    struct saving *saving = explorer->prompt.state;
    string_replace(&saving->path, prompt_path(typed));
    if (!*saving->path)
        return;
    if (access(saving->path, F_OK) != 0 ||
        rule_list_has_file(&explorer->adopted->query.rules, saving->path)) {
        save_now(explorer);
        return;
    }

    struct error error;
    if (!destination_check_for_rules(explorer->identify, saving->path, &error)) {
        ask_again(explorer, &error);
        return;
    }

    struct saving *asked = NEW(struct saving);
    *asked = (struct saving){ saving->quits_afterwards, string_copy(saving->path) };
    prompt_open(&explorer->prompt, &question, asked, "Add the rules to it? (y/n) ", "");
    prompt_note(&explorer->prompt, ROLE_WARNING,
                "%s exists. Its own rules will be kept and loaded.", asked->path);
}

static void ask_for_path(struct explorer *explorer, bool quits_afterwards, const char *suggestion)
{
    static const struct prompt_kind kind = { .on_accept = accept_path, .free_state = free_saving };
    struct saving *saving = NEW(struct saving);
    saving->quits_afterwards = quits_afterwards;
    prompt_open(&explorer->prompt, &kind, saving, "Save rules to: ", suggestion);
}

static const char *suggested_path(const struct explorer *explorer)
{
    const string_list *files = &explorer->adopted->query.rules.files;
    return files->count > 0 ? ARRAY_LAST(*files) : DEFAULT_RULE_FILE;
}

void save_rules(struct explorer *explorer)
{
    ask_for_path(explorer, false, suggested_path(explorer));
}

static void answer_quit(struct explorer *explorer, key_code key)
{
    if (key == 'y')
        live_quit(explorer);
    else if (key == 's')
        ask_for_path(explorer, true, suggested_path(explorer));
    else if (key == 'n')
        prompt_close(&explorer->prompt);
}

void quit_or_ask(struct explorer *explorer)
{
    static const struct prompt_kind question = { .on_answer = answer_quit };
    if (rule_list_has_unsaved(&explorer->adopted->query.rules))
        prompt_open(&explorer->prompt, &question, NULL,
                    "Quit with unsaved rules? (y yes, n no, s save and quit) ", "");
    else
        live_quit(explorer);
}
