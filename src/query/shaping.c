#include "query/shaping.h"

#include "base/choices.h"
#include "base/regex.h"
#include "model/names/names.h"

#include <string.h>

struct shaping shaping_copy(const struct shaping *shaping)
{
    struct shaping copy = {
        .has_full_stacks = shaping->has_full_stacks,
        .folding = shaping->folding,
        .folding_follows_metric = shaping->folding_follows_metric,
        .allocators = string_list_copy(&shaping->allocators),
        .interest = interest_copy(&shaping->interest),
    };
    ARRAY_EACH (transform, shaping->transforms)
        shaping_add(&copy, transform->kind, transform->pattern, transform->grouping);
    return copy;
}

void shaping_free(struct shaping *shaping)
{
    shaping_truncate(shaping, 0);
    free(shaping->transforms.items);
    string_list_free(&shaping->allocators);
    interest_free(&shaping->interest);
    *shaping = (struct shaping){ 0 };
}

void shaping_add(struct shaping *shaping, enum transform_kind kind, const char *pattern,
                 enum label_kind grouping)
{
    ARRAY_PUSH(shaping->transforms, (struct transform){ kind, string_copy(pattern), grouping });
}

void shaping_truncate(struct shaping *shaping, size_t count)
{
    while (shaping->transforms.count > count)
        free(shaping->transforms.items[--shaping->transforms.count].pattern);
}

size_t shaping_find(const struct shaping *shaping, enum transform_kind kind)
{
    size_t place = 0;
    while (place < shaping->transforms.count && shaping->transforms.items[place].kind != kind)
        place++;
    return place;
}

bool shaping_continues(const struct shaping *shorter, const struct shaping *longer)
{
    bool continues = shorter->has_full_stacks == longer->has_full_stacks &&
                     (shorter->folding == FOLDING_ON) == (longer->folding == FOLDING_ON) &&
                     interests_are_equal(&shorter->interest, &longer->interest) &&
                     shorter->transforms.count <= longer->transforms.count &&
                     shorter->allocators.count == longer->allocators.count;
    for (size_t i = 0; continues && i < shorter->allocators.count; i++)
        continues = text_equals(shorter->allocators.items[i], longer->allocators.items[i]);
    for (size_t i = 0; continues && i < shorter->transforms.count; i++) {
        const struct transform *left = &shorter->transforms.items[i];
        const struct transform *right = &longer->transforms.items[i];
        continues = left->kind == right->kind && left->grouping == right->grouping &&
                    text_equals(left->pattern, right->pattern);
    }
    return continues;
}

const char *transform_name(enum transform_kind kind)
{
    static const char *const names[] = {
        [TRANSFORM_FOCUS] = "focus",       [TRANSFORM_MERGE] = "merge",
        [TRANSFORM_COLLAPSE] = "collapse", [TRANSFORM_COLLAPSE_MODULE] = "collapse-module",
        [TRANSFORM_SQUEEZE] = "squeeze",   [TRANSFORM_GROUP] = "group",
        [TRANSFORM_TAIL] = "tail",
    };
    return names[kind];
}

static const char *grouping_name(enum label_kind grouping)
{
    static const char *const names[] = {
        [LABELS_FUNCTION] = "function", [LABELS_LINE] = "line",     [LABELS_FILE] = "file",
        [LABELS_CLASS] = "class",       [LABELS_MODULE] = "module",
    };
    return names[grouping];
}

static enum label_kind first_grouping(enum transform_kind kind)
{
    return kind == TRANSFORM_TAIL ? LABELS_CLASS : LABELS_FUNCTION;
}

string_list grouping_names(enum transform_kind kind)
{
    string_list names = { 0 };
    for (enum label_kind grouping = first_grouping(kind); grouping <= LABELS_MODULE; grouping++)
        string_list_add(&names, grouping_name(grouping));
    return names;
}

static bool parse_grouping(struct shaping *shaping, enum transform_kind kind, const char *name,
                           struct error *error)
{
    if (shaping_find(shaping, kind) < shaping->transforms.count)
        return error_set(error, "give this option only once");

    uint32_t place = choice_find("kind", name, grouping_names(kind), error);
    if (place != NO_ID)
        shaping_add(shaping, kind, NULL, (enum label_kind)(first_grouping(kind) + place));
    return place != NO_ID;
}

static bool check_pattern(const char *pattern, struct error *error)
{
    if (!*pattern)
        return error_set(error, "the expression is empty and would match everything");

    struct regex *regex = regex_compile(pattern, REGEX_MATCH_CASE, error);
    if (!regex)
        return error_prefix(error, "bad expression");
    regex_free(regex);
    return true;
}

bool shaping_parse(struct shaping *shaping, enum transform_kind kind, const char *argument,
                   struct error *error)
{
    if (kind == TRANSFORM_GROUP || kind == TRANSFORM_TAIL)
        return parse_grouping(shaping, kind, argument, error);
    if (!check_pattern(argument, error))
        return false;
    shaping_add(shaping, kind, argument, LABELS_FUNCTION);
    return true;
}

bool shaping_parse_allocator(struct shaping *shaping, const char *pattern, struct error *error)
{
    if (!check_pattern(pattern, error))
        return false;
    string_list_add(&shaping->allocators, pattern);
    return true;
}

/* NULL for a transform without one. */
static const char *argument_of(const struct transform *transform)
{
    bool has_grouping = transform->kind == TRANSFORM_GROUP || transform->kind == TRANSFORM_TAIL;
    return has_grouping ? grouping_name(transform->grouping) : transform->pattern;
}

void shaping_write_options(const struct shaping *shaping, FILE *out)
{
    fputs(shaping->has_full_stacks ? " --full-stacks" : "", out);
    fputs(shaping->folding == FOLDING_ON ? " --fold-runtime" : "", out);
    ARRAY_EACH (pattern, shaping->allocators) {
        fputs(" --allocator ", out);
        text_write_shell_word(out, *pattern);
    }
    interest_write_options(&shaping->interest, out);

    ARRAY_EACH (transform, shaping->transforms) {
        fprintf(out, " --%s%s", transform_name(transform->kind), argument_of(transform) ? " " : "");
        if (argument_of(transform))
            text_write_shell_word(out, argument_of(transform));
    }
}

char *transform_pattern_for(const char *name)
{
    char *escaped = regex_escape(name);
    char *pattern = string_format("^%s$", escaped);
    free(escaped);
    return pattern;
}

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
    if (!argument_of(transform))
        return string_copy(name);
    if (!transform->pattern)
        return string_format("%s by %s", name, argument_of(transform));

    char *subject =
        readable_pattern(transform->pattern, transform->kind == TRANSFORM_COLLAPSE_MODULE);
    char *description = string_format("%s %s", name, subject);
    free(subject);
    return description;
}

void shaping_describe(const struct shaping *shaping, bool has_folded_runtime, string_list *crumbs)
{
    if (shaping->has_full_stacks)
        string_list_add(crumbs, "full stacks");
    if (has_folded_runtime)
        string_list_add(crumbs, "runtime folded");
    ARRAY_EACH (pattern, shaping->allocators) {
        char *name = readable_pattern(*pattern, false);
        string_list_format(crumbs, "allocator %s", name);
        free(name);
    }
    char *filter = interest_describe(&shaping->interest);
    if (filter)
        string_list_format(crumbs, "%s (filters)", filter);
    free(filter);
    ARRAY_EACH (transform, shaping->transforms) {
        ARRAY_PUSH(*crumbs, describe_transform(transform));
        if (transform->kind == TRANSFORM_FOCUS)
            string_replace(&ARRAY_LAST(*crumbs),
                           string_format("%s (filters)", ARRAY_LAST(*crumbs)));
    }
}
