/* Typing the interest filter, while the tree shows what passes. */
#include "dialogs.h"

/* The prompt's state is the filter's switches. */
static struct query query_with_filter(const struct explorer *explorer, const char *list)
{
    struct query query = query_copy(&explorer->query);
    struct interest *interest = &query.shaping.interest;
    free(interest->functions);
    *interest = (struct interest){ .matches_case = interest->matches_case };
    if (!name_list_is_empty(list)) {
        *interest = *(const struct interest *)explorer->prompt.state;
        interest->functions = string_copy(list);
    }
    return query;
}

static void preview(struct explorer *explorer, const char *list)
{
    const struct interest *switches = explorer->prompt.state;
    struct query query = query_with_filter(explorer, list);
    string_replace(&query.subtree, NULL);

    struct error error;
    if (explorer_preview(explorer, &query, &error))
        prompt_note(&explorer->prompt, ROLE_STRONG,
                    "Prefixes, as in a;b;~c. Tab: callers %s, callees %s",
                    switches->hides_callers ? "off" : "on", switches->hides_callees ? "off" : "on");
    else
        prompt_note(&explorer->prompt, ROLE_WARNING, "%s", error.message);
}

static void cancel(struct explorer *explorer)
{
    explorer_end_preview(explorer);
    prompt_close(&explorer->prompt);
}

static void accept(struct explorer *explorer, const char *list)
{
    struct query query = query_with_filter(explorer, list);
    if (query.subtree)
        explorer_end_preview(explorer);
    prompt_close(&explorer->prompt);
    explorer_reshape(explorer, &query);
}

static void next_switches(struct explorer *explorer)
{
    struct interest *switches = explorer->prompt.state;
    switches->hides_callees ^= switches->hides_callers;
    switches->hides_callers = !switches->hides_callers;
    explorer->prompt.has_unreported_change = true;
}

void ask_for_interest(struct explorer *explorer)
{
    static const struct prompt_kind kind = {
        .on_change = preview,
        .on_accept = accept,
        .on_cancel = cancel,
        .on_alternative = next_switches,
        .free_state = free,
    };
    const struct interest *interest = &explorer->query.shaping.interest;
    struct interest *switches = memory_copy(interest, 1, sizeof *interest);
    switches->functions = NULL;
    prompt_open(&explorer->prompt, &kind, switches,
                "Match: ", interest->functions ? interest->functions : "");
}
