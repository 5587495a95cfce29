/* Typing the interest filter, while the tree shows what passes. */
#include "dialogs.h"

#include "model/held.h"

#include <string.h>

struct filter_prompt {
    void (*read)(struct interest *interest, const char *text);
    const char *hint;
    bool hides_callers;
    bool hides_callees;
};

static char *list_or_null(const char *list)
{
    return name_list_is_empty(list) ? NULL : string_copy(list);
}

static void read_functions(struct interest *interest, const char *text)
{
    string_replace(&interest->functions, list_or_null(text));
}

/* The line about types is a list of them, and then the other filters as their options. */
static const char signatures_word[] = "--signatures";
static const char addresses_word[] = "--addresses";
static const char finalizable_word[] = "--finalizable";

static char *list_before_option(const char *text)
{
    const char *option = strstr(text, "--");
    struct span span = span_trim(option ? span_between(text, option) : span_of(text));
    char *list = string_copy_span(span.start, span.length);
    string_replace(&list, list_or_null(list));
    return list;
}

static char *list_after(const char *text, const char *word)
{
    const char *found = strstr(text, word);
    return found ? list_before_option(found + strlen(word)) : NULL;
}

static void read_types(struct interest *interest, const char *text)
{
    string_replace(&interest->types, list_before_option(text));
    string_replace(&interest->signatures, list_after(text, signatures_word));
    string_replace(&interest->addresses, list_after(text, addresses_word));
    interest->needs_finalizer = strstr(text, finalizable_word) != NULL;
}

static char *write_types(const struct interest *interest)
{
    string_list parts = { 0 };
    if (interest->types)
        string_list_add(&parts, interest->types);
    if (interest->signatures)
        ARRAY_PUSH(parts, string_format("%s %s", signatures_word, interest->signatures));
    if (interest->addresses)
        ARRAY_PUSH(parts, string_format("%s %s", addresses_word, interest->addresses));
    if (interest->needs_finalizer)
        string_list_add(&parts, finalizable_word);
    char *text = string_list_join(&parts, " ");
    string_list_free(&parts);
    return text;
}

static struct query query_with_filter(const struct explorer *explorer, const char *text)
{
    const struct filter_prompt *state = explorer->prompt.state;
    struct query query = query_copy(&explorer->query);
    struct interest *interest = &query.shaping.interest;
    state->read(interest, text);
    bool sifts = interest_sifts_stacks(interest) || interest_sifts_objects(interest);
    interest->hides_callers = sifts && state->hides_callers;
    interest->hides_callees = sifts && state->hides_callees;
    return query;
}

static void preview(struct explorer *explorer, const char *list)
{
    const struct filter_prompt *state = explorer->prompt.state;
    struct query query = query_with_filter(explorer, list);
    string_replace(&query.subtree, NULL);

    struct error error;
    if (explorer_preview(explorer, &query, &error))
        prompt_note(&explorer->prompt, ROLE_STRONG, "%s Tab: callers %s, callees %s", state->hint,
                    state->hides_callers ? "off" : "on", state->hides_callees ? "off" : "on");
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
        .on_cancel = cancel,
        .on_alternative = next_switches,
        .free_state = free,
    };
    state.hides_callers = explorer->query.shaping.interest.hides_callers;
    state.hides_callees = explorer->query.shaping.interest.hides_callees;
    prompt_open(&explorer->prompt, &kind, memory_copy(&state, 1, sizeof state), label, text);
}

void ask_for_types(struct explorer *explorer)
{
    struct filter_prompt state = { .read = read_types,
                                   .hint = "a;~b --signatures c --addresses 1f --finalizable" };
    char *text = write_types(&explorer->query.shaping.interest);
    ask(explorer, state, "Types: ", text);
    free(text);
}

void ask_for_interest(struct explorer *explorer)
{
    /* The paths of a heap dump have no functions. */
    const struct analysis *analysis = explorer->analysis;
    if (trace_has_objects(analysis->trace) &&
        text_equals(analysis_metric(analysis)->name, METRIC_HELD)) {
        ask_for_types(explorer);
        return;
    }
    struct filter_prompt state = { .read = read_functions, .hint = "Prefixes, as in a;b;~c." };
    const char *list = explorer->query.shaping.interest.functions;
    ask(explorer, state, "Match: ", list ? list : "");
}
