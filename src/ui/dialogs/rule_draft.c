/* Typing a rule, while the tree shows what it would hide. */
#include "dialogs.h"

#include "analysis/tree/node_frame.h"

struct rule_draft {
    string_list suggestions;
    size_t suggested;
    rule_id edited; /* NO_ID for a new rule */
};

static void free_draft(void *state)
{
    struct rule_draft *draft = state;
    string_list_free(&draft->suggestions);
    free(draft);
}

static struct query query_with_rule(const struct explorer *explorer, const char *rule)
{
    const struct rule_draft *draft = explorer->prompt.state;
    struct query query = query_copy(&explorer->adopted->query);
    string_replace(&query.hidden_by, NULL);
    if (draft->edited != NO_ID)
        rule_list_edit(&query.rules, draft->edited, rule);
    else
        rule_list_add(&query.rules, rule, RULE_FROM_KEYBOARD);
    return query;
}

/* The rule must be in the query that is showing. */
static char *describe_effect(const struct explorer *explorer, const char *rule, bool is_adopted)
{
    const struct result *result = explorer->result;
    rule_id id = rule_list_find(&result->query.rules, rule);
    struct rule_account account = explorer->figures.rules[id];
    const struct metric *metric = &result->trace->metrics.items[account.metric];
    int64_t stacks = account.effect.matched.stacks;
    if (stacks == 0)
        return string_copy("Matches no stack");

    bool keeps = rule_action_of(&result->query.rules.rules.items[id]) == RULE_KEEP;
    const char *verb = keeps ? "Would keep" : "Would hide";
    if (is_adopted)
        verb = keeps ? "Keeps" : "Hides";
    return string_format("%s %s %s, in %s matching stack%s", verb,
                         format_amount(&metric->unit, account.effect.swing).text, metric->name,
                         format_count(stacks).text, text_plural((uint64_t)stacks));
}

static bool preview(struct explorer *explorer, const char *typed)
{
    const struct rule_draft *draft = explorer->prompt.state;
    struct error error;
    char *rule = rule_normalize(span_of(typed), &error);
    if (!rule) {
        explorer_end_preview(explorer);
        return prompt_refuse(explorer, &error);
    }

    struct query query = query_with_rule(explorer, rule);
    if (prompt_preview(explorer, &query)) {
        char *effect = describe_effect(explorer, rule, false);
        prompt_note(&explorer->prompt, ROLE_STRONG, "%s.%s", effect,
                    draft->suggestions.count > 1 ? " Tab: function, file or module" : "");
        free(effect);
    }
    free(rule);
    return true;
}

static void accept(struct explorer *explorer, const char *typed)
{
    struct error error;
    char *rule = rule_normalize(span_of(typed), &error);
    struct query query = query_with_rule(explorer, rule);
    if (explorer_change(explorer, &query)) {
        char *effect = describe_effect(explorer, rule, true);
        explorer_tell(explorer, ROLE_PLAIN, "%s. u undoes, S saves the rules", effect);
        free(effect);
        rules_panel_select(explorer, rule);
        prompt_close(&explorer->prompt);
    }
    free(rule);
}

static void suggest_next(struct explorer *explorer)
{
    struct rule_draft *draft = explorer->prompt.state;
    if (draft->suggestions.count < 2)
        return;
    draft->suggested = (draft->suggested + 1) % draft->suggestions.count;
    prompt_set_text(&explorer->prompt, draft->suggestions.items[draft->suggested]);
}

static void open_draft(struct explorer *explorer, string_list suggestions, rule_id edited,
                       const char *text)
{
    static const struct prompt_kind kind = {
        .on_change = preview,
        .on_accept = accept,
        .on_cancel = prompt_abandon_preview,
        .on_alternative = suggest_next,
        .free_state = free_draft,
    };
    struct rule_draft *draft = NEW(struct rule_draft);
    *draft = (struct rule_draft){ .suggestions = suggestions, .edited = edited };
    prompt_open(&explorer->prompt, &kind, draft, "Rule: ", text);
}

/* A rule for its module might hide the whole program, so that one never comes first. */
static void suggest_for_unnamed(const struct trace *trace, const struct frame *frame,
                                enum rule_action action, string_list *rules)
{
    struct call_site call = source_of_frame(trace, frame).call;
    if (call.module) {
        char *text = call_site_format(call);
        ARRAY_PUSH(*rules, rule_for_text(action, text));
        free(text);
    } else if (trace->functions.items[frame->function].module != NO_STRING) {
        string_list_add(rules, action == RULE_LEAK ? "leak:" : "hide:");
    }
}

/* The type that ends an allocation's stack is no frame of it, but rules see its name. */
static string_list suggest_rules(const struct result *result, const struct outline_row *row,
                                 enum rule_action action)
{
    const struct label *label = label_get(result->labels, tree_label(result->tree, row->node));
    const struct frame *frame = label->kind == LABELS_TYPE
                                    ? &(struct frame){ .function = label->function }
                                    : node_witness(result, row->node, row->depth).frame;
    string_list rules = { 0 };
    if (!frame)
        return rules;

    const struct function *function = &result->trace->functions.items[frame->function];
    if (function->name == NO_STRING && frame->file == NO_STRING && label->kind != LABELS_TYPE)
        suggest_for_unnamed(result->trace, frame, action, &rules);
    const string_id subjects[] = { function->name, frame->file, function->module };
    for (size_t i = 0; i < COUNT_OF(subjects); i++)
        if (subjects[i] != NO_STRING)
            ARRAY_PUSH(rules, rule_for_text(action, trace_text(result->trace, subjects[i])));
    return rules;
}

void draft_from_selection(struct explorer *explorer, enum action action)
{
    enum rule_action effect = action == ACTION_LEAK_RULE ? RULE_LEAK : RULE_HIDE;
    if (effect == RULE_LEAK &&
        trace_metric_of_kind(explorer->result->trace, METRIC_LEAK) == NO_ID) {
        explorer_tell(explorer, ROLE_WARNING, "This trace measures no leaks; d makes a hide rule");
        return;
    }

    const struct outline_row *row = explorer_selected_row(explorer);
    string_list suggestions =
        row ? suggest_rules(explorer->result, row, effect) : (string_list){ 0 };
    if (suggestions.count > 0)
        open_draft(explorer, suggestions, NO_ID, suggestions.items[0]);
    else
        explorer_tell(explorer, ROLE_WARNING,
                      "There is no function, file or module here for a rule to name");
}

void draft_rule(struct explorer *explorer, rule_id edited)
{
    const struct rule *rules = explorer->adopted->query.rules.rules.items;
    open_draft(explorer, (string_list){ 0 }, edited, edited == NO_ID ? "" : rules[edited].text);
}
