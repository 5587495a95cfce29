/* Typing the interest filter, while the tree shows what passes. */
#include "dialogs.h"

#include "analysis/accounts/meaning.h"

#include <string.h>

struct filter_prompt {
    bool (*read)(struct interest *interest, const char *text, struct error *error);
    const char *hint;
    bool hides_callers;
    bool hides_callees;
};

static char *list_or_null(struct span text)
{
    text = span_trim(text);
    char *list = string_copy_span(text.start, text.length);
    if (name_list_is_empty(list))
        string_replace(&list, NULL);
    return list;
}

static bool read_functions(struct interest *interest, const char *text, struct error *error)
{
    (void)error;
    string_replace(&interest->functions, list_or_null(span_of(text)));
    return true;
}

/* The line about types is a list of them, and then the other filters as their options. */
static const char signatures_word[] = "--signatures";
static const char addresses_word[] = "--addresses";
static const char finalizable_word[] = "--finalizable";

/* Takes the text up to the next option. */
static char *take_list(const char **text)
{
    const char *option = strstr(*text, "--");
    struct span list = option ? span_between(*text, option) : span_of(*text);
    *text += list.length;
    return list_or_null(list);
}

static bool take_word(const char **text, const char *word)
{
    bool is_next = text_starts_with(*text, word) && strchr(" =", (*text)[strlen(word)]);
    if (is_next)
        *text += strlen(word) + strspn(*text + strlen(word), " =");
    return is_next;
}

static bool read_types(struct interest *interest, const char *text, struct error *error)
{
    string_replace(&interest->types, take_list(&text));
    string_replace(&interest->signatures, NULL);
    string_replace(&interest->addresses, NULL);
    interest->needs_finalizer = false;
    while (*text) {
        if (take_word(&text, signatures_word))
            string_replace(&interest->signatures, take_list(&text));
        else if (take_word(&text, addresses_word))
            string_replace(&interest->addresses, take_list(&text));
        else if (take_word(&text, finalizable_word))
            interest->needs_finalizer = true;
        else
            return error_set(error, "expected %s, %s or %s at '%s'", signatures_word,
                             addresses_word, finalizable_word, text);
    }
    return true;
}

static char *write_types(const struct interest *interest)
{
    string_list parts = { 0 };
    if (interest->types)
        string_list_add(&parts, interest->types);
    if (interest->signatures)
        string_list_format(&parts, "%s %s", signatures_word, interest->signatures);
    if (interest->addresses)
        string_list_format(&parts, "%s %s", addresses_word, interest->addresses);
    if (interest->needs_finalizer)
        string_list_add(&parts, finalizable_word);
    char *text = string_list_join(&parts, " ");
    string_list_free(&parts);
    return text;
}

/* On failure there is no query to free. */
static bool read_query(const struct explorer *explorer, const char *text, struct query *query,
                       struct error *error)
{
    const struct filter_prompt *state = explorer->prompt.state;
    *query = query_copy(&explorer->adopted->query);
    struct interest *interest = &query->shaping.interest;
    if (!state->read(interest, text, error)) {
        query_free(query);
        return false;
    }
    bool sifts = interest_sifts_stacks(interest) || interest_sifts_objects(interest);
    interest->hides_callers = sifts && state->hides_callers;
    interest->hides_callees = sifts && state->hides_callees;
    return true;
}

static bool preview(struct explorer *explorer, const char *text)
{
    const struct filter_prompt *state = explorer->prompt.state;
    struct query query;
    struct error error;
    if (!read_query(explorer, text, &query, &error))
        return prompt_refuse(explorer, &error);

    string_replace(&query.subtree, NULL);
    if (prompt_preview(explorer, &query))
        prompt_note(&explorer->prompt, ROLE_STRONG, "%s Tab: callers %s, callees %s", state->hint,
                    state->hides_callers ? "off" : "on", state->hides_callees ? "off" : "on");
    return true;
}

static void accept(struct explorer *explorer, const char *text)
{
    struct query query;
    struct error error;
    if (!read_query(explorer, text, &query, &error))
        return;

    if (query.subtree)
        explorer_end_preview(explorer);
    prompt_close(&explorer->prompt);
    explorer_reshape(explorer, &query);
}

static void next_switches(struct explorer *explorer)
{
    struct filter_prompt *switches = explorer->prompt.state;
    switches->hides_callees ^= switches->hides_callers;
    switches->hides_callers = !switches->hides_callers;
    explorer->prompt.has_unreported_change = true;
}

static void ask(struct explorer *explorer, struct filter_prompt state, const char *label,
                const char *text)
{
    static const struct prompt_kind kind = {
        .on_change = preview,
        .on_accept = accept,
        .on_cancel = prompt_abandon_preview,
        .on_alternative = next_switches,
        .free_state = free,
    };
    state.hides_callers = explorer->adopted->query.shaping.interest.hides_callers;
    state.hides_callees = explorer->adopted->query.shaping.interest.hides_callees;
    prompt_open(&explorer->prompt, &kind, memory_copy(&state, 1, sizeof state), label, text);
}

void ask_for_types(struct explorer *explorer)
{
    struct filter_prompt state = { .read = read_types,
                                   .hint = "a;~b --signatures c --addresses 1f --finalizable" };
    char *text = write_types(&explorer->adopted->query.shaping.interest);
    ask(explorer, state, "Types: ", text);
    free(text);
}

void ask_for_interest(struct explorer *explorer)
{
    /* The paths of a heap dump have no functions. */
    if (result_metric(explorer->result)->is_held) {
        ask_for_types(explorer);
        return;
    }
    struct filter_prompt state = { .read = read_functions, .hint = "Prefixes, as in a;b;~c." };
    const char *list = explorer->adopted->query.shaping.interest.functions;
    ask(explorer, state, "Match: ", list ? list : "");
}
