#include "query/shaping.h"

#include "base/choices.h"
#include "base/regex.h"
#include "query/query.h"

transform_list transforms_copy(const transform_list *transforms)
{
    struct shaping copy = { 0 };
    ARRAY_EACH (transform, *transforms)
        shaping_add(&copy, transform->kind, transform->pattern, transform->grouping);
    return copy.transforms;
}

struct shaping shaping_copy(const struct shaping *shaping)
{
    struct shaping copy = *shaping;
    part_detach(query_options, QUERY_PART(shaping), &copy);
    copy.transforms = transforms_copy(&shaping->transforms);
    return copy;
}

void shaping_free(struct shaping *shaping)
{
    shaping_truncate(shaping, 0);
    free(shaping->transforms.items);
    part_free(query_options, QUERY_PART(shaping), shaping);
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
    bool continues = parts_are_equal(query_options, QUERY_PART(shaping), shorter, longer) &&
                     shorter->transforms.count <= longer->transforms.count;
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

static const char *const names_of_groupings[] = {
    [LABELS_FUNCTION] = "function", [LABELS_LINE] = "line",     [LABELS_FILE] = "file",
    [LABELS_CLASS] = "class",       [LABELS_MODULE] = "module",
};

static enum label_kind first_grouping(enum transform_kind kind)
{
    return kind == TRANSFORM_TAIL ? LABELS_CLASS : LABELS_FUNCTION;
}

string_list grouping_names(enum transform_kind kind)
{
    enum label_kind first = first_grouping(kind);
    return string_list_of(names_of_groupings + first, COUNT_OF(names_of_groupings) - first);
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
    if (kind != TRANSFORM_SQUEEZE && !check_pattern(argument, error))
        return false;
    shaping_add(shaping, kind, kind == TRANSFORM_SQUEEZE ? NULL : argument, LABELS_FUNCTION);
    return true;
}

bool shaping_parse_expression(void *list, const char *pattern, struct error *error)
{
    if (!check_pattern(pattern, error))
        return false;
    string_list_add(list, pattern);
    return true;
}

const char *transform_argument(const struct transform *transform)
{
    bool has_grouping = transform->kind == TRANSFORM_GROUP || transform->kind == TRANSFORM_TAIL;
    return has_grouping ? names_of_groupings[transform->grouping] : transform->pattern;
}

char *transform_pattern_for(const char *name)
{
    char *escaped = regex_escape(name);
    char *pattern = string_format("^%s$", escaped);
    free(escaped);
    return pattern;
}
