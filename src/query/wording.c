/* The query in words. */
#include "query/query.h"

#include "model/names/names.h"

#include <string.h>

/* A pattern that transform_pattern_for made reads better as the bare name that it matches. */
static char *readable_pattern(const char *pattern, bool is_module)
{
    char *literal = string_copy(pattern);
    char *out = literal;
    for (const char *cursor = pattern + (*pattern != '\0'); *cursor && cursor[1]; cursor++) {
        cursor += *cursor == '\\';
        *out++ = *cursor;
    }
    *out = '\0';

    char *remade = transform_pattern_for(literal);
    char *shortened = name_shorten(is_module ? text_base_name(literal) : literal);
    struct span name = strcmp(remade, pattern) == 0 ? name_bare(shortened) : span_of(pattern);
    char *readable = string_copy_span(name.start, name.length);
    free(shortened);
    free(remade);
    free(literal);
    return readable;
}

static char *describe_transform(const struct transform *transform)
{
    const char *name = transform_name(transform->kind);
    if (!transform_argument(transform))
        return string_copy(name);
    if (!transform->pattern)
        return string_format("%s by %s", name, transform_argument(transform));

    char *words =
        readable_pattern(transform->pattern, transform->kind == TRANSFORM_COLLAPSE_MODULE);
    string_replace(&words, string_format("%s %s%s", name, words,
                                         transform->kind == TRANSFORM_FOCUS ? " (filters)" : ""));
    return words;
}

/* Adds the words for one group's settings, and tells whether any of them selects. */
static bool describe_group(const struct query *query, enum option_group group, string_list *words)
{
    bool selects = false;
    setting_list settings = query_settings(query);
    ARRAY_EACH (setting, settings) {
        const struct known_option *option = &setting->option;
        if (option->group != group || !option->wording)
            continue;

        bool is_expression = option->type == OPTION_REGEX && setting->value;
        char *value =
            is_expression ? readable_pattern(setting->value, false) : string_copy(setting->value);
        ARRAY_PUSH(*words, value ? string_format("%s %s", option->wording, value)
                                 : string_copy(option->wording));
        selects |= option->selects;
        free(value);
    }
    ARRAY_FREE(settings);
    return selects;
}

void query_describe_steps(const struct query *query, bool has_folded_runtime, string_list *steps)
{
    struct query effective = *query;
    effective.shaping.folding = has_folded_runtime ? FOLDING_ON : FOLDING_OFF;
    describe_group(&effective, GROUP_GENERAL, steps);

    string_list interest = { 0 };
    if (describe_group(query, GROUP_INTEREST, &interest)) {
        char *filter = string_list_join(&interest, ", ");
        string_list_format(steps, "%s (filters)", filter);
        free(filter);
    }
    string_list_free(&interest);

    ARRAY_EACH (transform, query->shaping.transforms)
        ARRAY_PUSH(*steps, describe_transform(transform));
}

/* Names are the likeliest to be mistyped, so they come first, and switches last. */
static unsigned selector_rank(const struct setting *setting)
{
    if (!setting->value)
        return 3;
    enum option_group group = setting->option.group;
    return group == GROUP_TRANSFORMS ? 0 : group == GROUP_INTEREST ? 1 : 2;
}

string_list query_selectors(const struct query *query)
{
    string_list selectors = { 0 };
    setting_list settings = query_settings(query);
    for (unsigned rank = 0; rank <= 3; rank++)
        ARRAY_EACH (setting, settings) {
            const char *name = setting->option.name;
            if (setting->option.selects && selector_rank(setting) == rank)
                ARRAY_PUSH(selectors, setting->value
                                          ? string_format("--%s '%s'", name, setting->value)
                                          : string_format("--%s", name));
        }
    ARRAY_FREE(settings);
    if (!track_filter_is_empty(&query->tracks))
        string_list_add(&selectors, "the thread filter");
    return selectors;
}
