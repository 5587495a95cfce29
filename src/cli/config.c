#include "config.h"

#include "io/input.h"
#include "io/output.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

enum {
    SIZE_LIMIT = 64 * 1024
};

struct config {
    char *folder;
    option_list options;
    const setting_list *given;
    struct request *request;
};

/*
 * A line of the config holds options as people type them, and perhaps a comment:
 *
 *     --metric peak --invert
 *     suppressions = "team rules.supp"  # kept in git
 *
 * A value ends at its closing quote or else before a comment or another option. Nothing is escaped,
 * so an expression needs no doubled backslashes.
 */
struct config_entry {
    char *name;  /* as typed, with any dashes; NULL if the line has no more */
    char *value; /* NULL if there is none */
};

static bool starts_with_any(struct span text, const char *characters)
{
    return text.length > 0 && strchr(characters, text.start[0]);
}

static bool starts_anew(struct span text)
{
    bool is_option =
        span_starts_with(text, "--") && text.length > 2 && isalpha((unsigned char)text.start[2]);
    return is_option || span_starts_with(text, "#");
}

static char *take_text(struct span *line, size_t length)
{
    struct span taken = span_trim((struct span){ line->start, length });
    *line = span_trim(span_skip(*line, length));
    return span_copy(taken);
}

static bool take_quoted(struct span *line, char **value, struct error *error)
{
    const char *end = memchr(line->start + 1, line->start[0], line->length - 1);
    if (!end)
        return error_set(error, "the quote is not closed");

    struct span inside = span_between(line->start + 1, end);
    *value = span_copy(inside);
    *line = span_trim(span_skip(*line, inside.length + 2));
    return line->length == 0 || starts_anew(*line) ||
           error_set(error, "text follows the closing quote; give each value its own line");
}

static char *take_unquoted(struct span *line)
{
    size_t length = 1;
    while (length < line->length && !(isblank((unsigned char)line->start[length - 1]) &&
                                      starts_anew(span_skip(*line, length))))
        length++;
    return take_text(line, length);
}

/* Takes the next entry off the line. The caller frees its texts, even after a failure. */
static bool next_entry(struct span *line, struct config_entry *entry, struct error *error)
{
    *entry = (struct config_entry){ 0 };
    if (memchr(line->start, '\0', line->length))
        return error_set(error, "it holds zero bytes, so it is binary or UTF-16; save it as UTF-8");
    *line = span_trim(*line);
    if (memchr(line->start, '\r', line->length))
        return error_set(error,
                         "lines end in carriage returns alone; convert them with tr '\\r' '\\n'");
    if (line->length == 0 || span_starts_with(*line, "#"))
        return true;

    size_t length = 1;
    while (length < line->length && !starts_with_any(span_skip(*line, length), " \t=:"))
        length++;
    entry->name = take_text(line, length);
    if (starts_with_any(*line, "=:"))
        *line = span_trim(span_skip(*line, 1));

    if (starts_with_any(*line, "'\""))
        return take_quoted(line, &entry->value, error);
    if (line->length > 0 && !starts_anew(*line))
        entry->value = take_unquoted(line);
    return true;
}

void config_add_negations(option_list *options)
{
    option_list known = options_of(&explore_command);
    ARRAY_EACH (option, known) {
        struct known_option negation = { .name = "no-" };
        strncat(negation.name, option->name, sizeof negation.name - sizeof "no-");
        if (option->config != CONFIG_REFUSED && !text_starts_with(option->name, "no-") &&
            !option_named(options, negation.name))
            ARRAY_PUSH(*options, negation);
    }
    ARRAY_FREE(known);
}

bool option_negates(const char *name, const char *other)
{
    return text_starts_with(name, "no-") && text_equals(name + strlen("no-"), other);
}

static bool are_same_rule(const char *left, const char *right)
{
    struct error unused;
    char *rules[] = { rule_normalize(span_of(left), &unused),
                      rule_normalize(span_of(right), &unused) };
    bool are_same = rules[0] && text_equals(rules[0], rules[1]);
    free(rules[0]);
    free(rules[1]);
    return are_same;
}

static bool overrides(struct setting given, struct setting setting)
{
    const char *name = setting.option.name;
    if (option_negates(given.option.name, name) || option_negates(name, given.option.name))
        return true;
    if (text_equals(name, "no-symbolize") &&
        (text_equals(given.option.name, "symbols") || text_equals(given.option.name, "sysroot")))
        return true;
    if (given.option.type == OPTION_RULE && text_equals(name, "disable-rule"))
        return are_same_rule(given.value, setting.value);
    if (!text_equals(given.option.name, name))
        return false;
    return setting.option.config == CONFIG_REPLACED ||
           (given.option.type == OPTION_PATH && paths_are_same_file(given.value, setting.value));
}

/* The config is the same in every directory, so its paths must be too. */
static char *resolve_path(const struct config *config, const char *path)
{
    const char *home = getenv("HOME");
    if (home && (text_starts_with(path, "~/") || text_equals(path, "~")))
        return string_format("%s%s", home, path + 1);
    return *path == '/' ? string_copy(path) : string_format("%s/%s", config->folder, path);
}

static char *resolve_value(const struct config *config, struct setting setting)
{
    if (setting.option.type == OPTION_PATH)
        return resolve_path(config, setting.value);

    const char *equals = setting.option.type == OPTION_PATH_MAP ? strchr(setting.value, '=') : NULL;
    if (!equals)
        return string_copy(setting.value);

    struct span old = span_trim(span_between(setting.value, equals));
    char *new = resolve_path(config, equals + 1 + strspn(equals + 1, " \t"));
    char *map = string_format("%.*s=%s", (int)old.length, old.start, new);
    free(new);
    return map;
}

static bool apply_default(const struct config *config, struct setting setting, struct error *error)
{
    ARRAY_EACH (given, *config->given)
        if (overrides(*given, setting))
            return true;
    if (setting.option.type != OPTION_METRIC)
        return setting_apply(setting, config->request, error);

    string_replace(&config->request->defaults.metric, string_copy(setting.value));
    return true;
}

static bool apply_entry(const struct config *config, struct config_entry entry, struct error *error)
{
    const char *name = entry.name + strspn(entry.name, "-");
    const struct known_option *option = option_named(&config->options, name);
    if (!option)
        return option_refuse(&explore_command, entry.name, error);

    if (option->config == CONFIG_REFUSED)
        return error_set(
            error, "--%s cannot be a default for every trace; give it on the command line", name);
    if (option_takes_value(option) && (!entry.value || !*entry.value))
        return error_set(error, "--%s needs a value", name);
    if (!option_takes_value(option) && entry.value)
        return error_set(error, "--%s takes no value; write it alone, or leave it out", name);

    struct setting setting = { *option, entry.value };
    char *resolved = entry.value ? resolve_value(config, setting) : NULL;
    setting.value = resolved;
    bool is_applied = apply_default(config, setting, error);
    free(resolved);
    return is_applied;
}

static bool apply_line(const struct config *config, struct span line, struct error *error)
{
    bool is_good = true;
    for (bool has_more = true; is_good && has_more;) {
        struct config_entry entry;
        is_good =
            next_entry(&line, &entry, error) && (!entry.name || apply_entry(config, entry, error));
        has_more = entry.name != NULL;
        free(entry.name);
        free(entry.value);
    }
    return is_good;
}

static bool apply_file(const struct config *config, const char *path, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode))
        return error_set(error, "%s: it is not a regular file", path);

    struct input input;
    if (!input_open(&input, path, NULL, error))
        return error_prefix(error, "%s", path);

    struct span text = input_peek(&input, SIZE_LIMIT + 1);
    bool is_good = input_check(&input, error) || error_prefix(error, "%s", path);
    if (is_good && text.length > SIZE_LIMIT)
        is_good =
            error_set(error, "%s: it is larger than the limit of %d KiB", path, SIZE_LIMIT >> 10);

    size_t number = 1;
    for (struct span line; is_good && span_next_line(&text, &line); number++)
        is_good = apply_line(config, line, error) || error_prefix(error, "%s:%zu", path, number);
    input_close(&input);
    return is_good;
}

/* NULL if there is no home. By the XDG specification, a relative setting counts as none. */
static char *find_folder(void)
{
    const char *base = getenv("XDG_CONFIG_HOME");
    if (base && *base == '/')
        return string_format("%s/stackdive", base);
    const char *home = getenv("HOME");
    return home && *home ? string_format("%s/.config/stackdive", home) : NULL;
}

bool config_apply(const setting_list *given, struct request *request, struct error *error)
{
    struct config config = { .folder = find_folder(), .given = given, .request = request };
    if (!config.folder)
        return true;

    config.options = options_of(&explore_command);
    char *path = string_format("%s/config", config.folder);
    bool is_applied = apply_file(&config, path, error);
    if (!is_applied) {
        struct error cause = *error;
        error_format(error, "%s. --no-config skips the config", cause.message);
    }
    request->defaults.source_maps = request->source_maps;
    request->source_maps = (string_list){ 0 };

    free(path);
    ARRAY_FREE(config.options);
    free(config.folder);
    return is_applied;
}
