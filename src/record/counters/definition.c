#include "record/definition.h"

#include "base/nearest.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

static const struct field_type {
    const char *name;
    enum counter_type type;
    enum field_encoding encoding;
    size_t width;
} field_types[] = {
    { "int", COUNTER_SIGNED, FIELD_TEXT, 0 },
    { "uint", COUNTER_UNSIGNED, FIELD_TEXT, 0 },
    { "int_hex", COUNTER_SIGNED, FIELD_HEX, 0 },
    { "uint_hex", COUNTER_UNSIGNED, FIELD_HEX, 0 },
    { "float", COUNTER_REAL, FIELD_TEXT, 0 },
    { "double", COUNTER_REAL, FIELD_TEXT, 0 },
    { "int8_bin", COUNTER_SIGNED, FIELD_BINARY, 1 },
    { "uint8_bin", COUNTER_UNSIGNED, FIELD_BINARY, 1 },
    { "int16_bin", COUNTER_SIGNED, FIELD_BINARY, 2 },
    { "uint16_bin", COUNTER_UNSIGNED, FIELD_BINARY, 2 },
    { "int32_bin", COUNTER_SIGNED, FIELD_BINARY, 4 },
    { "uint32_bin", COUNTER_UNSIGNED, FIELD_BINARY, 4 },
    { "int64_bin", COUNTER_SIGNED, FIELD_BINARY, 8 },
    { "uint64_bin", COUNTER_UNSIGNED, FIELD_BINARY, 8 },
    { "float_bin", COUNTER_REAL, FIELD_BINARY, 4 },
    { "double_bin", COUNTER_REAL, FIELD_BINARY, 8 },
};

static const struct preset {
    const char *name;
    const char *definitions[2];
} presets[] = {
    { "rss", { "rss:uint@/proc/{pid}/status+k=VmRSS;u=kB" } },
    { "cgroup", { "cgroup memory:uint@{cgroup}+u=B" } },
    { "io", { "read:uint@/proc/{pid}/io+k=rchar;u=B", "written:uint@/proc/{pid}/io+k=wchar;u=B" } },
    { "threads", { "threads:uint@/proc/{pid}/status+k=Threads" } },
};

/* Frees the names. */
static struct suggestion suggest(struct span typed, string_list names)
{
    char *word = span_copy(typed);
    struct suggestion suggestion = suggestion_for(word, &names);
    free(word);
    string_list_free(&names);
    return suggestion;
}

static string_list type_names(void)
{
    string_list names = { 0 };
    for (size_t i = 0; i < COUNT_OF(field_types); i++)
        string_list_add(&names, field_types[i].name);
    return names;
}

string_list counter_preset_names(void)
{
    string_list names = { 0 };
    for (size_t i = 0; i < COUNT_OF(presets); i++)
        string_list_add(&names, presets[i].name);
    return names;
}

static bool parse_type(struct counter_definition *definition, struct span name, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(field_types); i++) {
        if (span_equals_in_any_case(name, field_types[i].name)) {
            definition->type = field_types[i].type;
            definition->encoding = field_types[i].encoding;
            definition->width = field_types[i].width;
            return true;
        }
    }
    return error_set(
        error,
        "there is no type '%.*s'%s; choose int, uint, int_hex, uint_hex, float, double, "
        "int8_bin to int64_bin, uint8_bin to uint64_bin, float_bin or double_bin",
        (int)name.length, name.start, suggest(name, type_names()).text);
}

/* As in the plugin, no digits mean 0. Its own examples have `r=3s= `, where the rest is idle. */
static bool parse_number(struct span text, int base, uint64_t *number, struct error *error)
{
    span_take_suffix(&text, "s=");
    char *digits = span_copy(text);
    char *end;
    errno = 0;
    *number = strtoull(digits, &end, base);
    bool is_number = (text.length == 0 || isdigit((unsigned char)digits[0])) && *end == '\0' &&
                     errno == 0 && *number <= INT64_MAX;
    free(digits);
    return is_number ||
           error_set(error, "it needs a number, from 0, and a semicolon before the next option");
}

static bool parse_unit(struct counter_definition *definition, struct span name, struct error *error)
{
    /* The kernel's kB is 1024 bytes. */
    if (span_equals_in_any_case(name, "B") || span_equals_in_any_case(name, "kB"))
        definition->bytes_per_unit = name.length == 1 ? 1 : 1024;
    else
        return error_set(error, "the unit is B or kB");
    return true;
}

/* Only the first letter counts, so `col=1` is `c=1`. */
static bool parse_option(struct counter_definition *definition, struct span option,
                         struct error *error)
{
    struct span name, raw_value;
    bool has_value = span_split(option, '=', &name, &raw_value);
    struct span value = span_trim(raw_value);

    int letter = tolower((unsigned char)span_trim(option).start[0]);
    if (!has_value && strchr("rlcb", letter))
        return error_set(error, "it needs = and a number, as in %c=1", letter);

    switch (letter) {
    case 'r':
    case 'l':
        string_replace(&definition->key, NULL);
        return parse_number(value, 10, &definition->line, error);
    case 'c':
        definition->has_column = true;
        return parse_number(value, 10, &definition->column, error);
    case 'b':
        return parse_number(value, 0, &definition->offset, error);
    case 's':
        if (raw_value.length > 0)
            definition->separator = raw_value.start[0];
        return (raw_value.length > 0 && span_trim(span_skip(raw_value, 1)).length == 0) ||
               error_set(error,
                         "the separator is one character, and neither a comma nor a semicolon");
    case 'k':
        string_replace(&definition->key,
                       string_copy_span(value.start, value.length - span_ends_with(value, ":")));
        return *definition->key || error_set(error, "it needs the word that starts the line");
    case 'u':
        return parse_unit(definition, value, error);
    case 'd':
        definition->is_difference = true;
        return true;
    case 'p':
    case 'a':
        definition->is_points = letter == 'p';
        return true;
    default:
        return error_set(error,
                         "there is none like it; choose r=, l=, k=, c=, s=, b=, u=, d, p or a");
    }
}

static bool parse_options(struct counter_definition *definition, struct span options,
                          struct error *error)
{
    for (bool has_more = true; has_more;) {
        struct span option;
        has_more = span_split(options, ';', &option, &options);
        if (span_trim(option).length > 0 && !parse_option(definition, option, error))
            return error_prefix(error, "option '%.*s'", (int)option.length, option.start);
    }
    return true;
}

static bool parse_definition(struct counter_definition *definition, struct span rest,
                             struct error *error)
{
    struct span head;
    if (!span_split(rest, '+', &head, &rest))
        return error_set(
            error,
            "write [NAME:][TYPE@]PATH+[OPTION;...], with the + even without options, or a preset: "
            "rss, cgroup, io, threads%s",
            span_contains(head, "/") ? "" : suggest(span_trim(head), counter_preset_names()).text);

    struct span name = span_of("");
    if (span_contains(head, ":"))
        span_split(head, ':', &name, &head);
    struct span type;
    if (span_contains(head, "@") && span_split(head, '@', &type, &head) &&
        !parse_type(definition, span_trim(type), error))
        return false;

    struct span path = span_trim(head);
    if (path.length == 0)
        return error_set(error, "the path is missing");
    definition->path = span_copy(path);
    if (!parse_options(definition, rest, error))
        return false;

    name = span_trim(name);
    if (name.length == 0)
        name = span_of(definition->key ? definition->key : text_base_name(definition->path));
    definition->name = span_copy(name);
    return true;
}

static bool add_definition(counter_definitions *definitions, struct span text, struct error *error)
{
    ARRAY_PUSH(*definitions,
               (struct counter_definition){ .text = span_copy(text), .separator = ' ' });
    struct counter_definition *definition = &ARRAY_LAST(*definitions);
    return parse_definition(definition, text, error) ||
           error_prefix(error, "counter '%s'", definition->text);
}

static bool add_entry(counter_definitions *definitions, struct span text, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        if (!span_equals_in_any_case(span_trim(text), presets[i].name))
            continue;
        for (size_t k = 0; k < COUNT_OF(presets[i].definitions) && presets[i].definitions[k]; k++)
            add_definition(definitions, span_of(presets[i].definitions[k]), error);
        return true;
    }
    return span_trim(text).length == 0 || add_definition(definitions, text, error);
}

bool definitions_parse(counter_definitions *definitions, const char *list, struct error *error)
{
    struct span rest = span_of(list);
    for (bool has_more = true; has_more;) {
        struct span text;
        has_more = span_split(rest, ',', &text, &rest);
        if (!add_entry(definitions, text, error))
            return false;
        if (definitions->count > RECORDED_COUNTER_LIMIT)
            return error_set(error, "there are more counters than the limit of %d",
                             RECORDED_COUNTER_LIMIT);
    }
    return true;
}

void definitions_free(counter_definitions *definitions)
{
    ARRAY_EACH (definition, *definitions) {
        free(definition->text);
        free(definition->name);
        free(definition->path);
        free(definition->key);
    }
    ARRAY_FREE(*definitions);
}
