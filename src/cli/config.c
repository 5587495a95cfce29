#include "config.h"

#include "config_line.h"
#include "io/input.h"
#include "io/output.h"
#include "unknown_option.h"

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
        is_good = config_line_next(&line, &entry, error) &&
                  (!entry.name || apply_entry(config, entry, error));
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
