#include "query/query.h"

#include "io/output.h"

static const struct part whole = { 0, sizeof(struct query) };

struct query query_copy(const struct query *query)
{
    struct query copy = *query;
    part_detach(query_options, whole, &copy);
    copy.files = string_list_copy(&query->files);
    copy.shaping.transforms = transforms_copy(&query->shaping.transforms);
    copy.rules = rule_list_copy(&query->rules);
    return copy;
}

void query_free(struct query *query)
{
    shaping_free(&query->shaping);
    part_free(query_options, whole, query);
    string_list_free(&query->files);
    rule_list_free(&query->rules);
    *query = (struct query){ 0 };
}

static bool is_input(const char *input, const char *path)
{
    return input && paths_are_same_file(path, text_equals(input, "-") ? "/dev/stdin" : input);
}

static bool lists_file(const string_list *inputs, const char *path)
{
    ARRAY_EACH (input, *inputs)
        if (is_input(*input, path))
            return true;
    return false;
}

bool query_reads_file(const struct query *query, const char *path)
{
    return is_input(query->base, path) || lists_file(&query->files, path) ||
           lists_file(&query->counter_files, path) || lists_file(&query->rules.files, path);
}

void query_look_at(struct query *query, const char *time, const char *live_metric)
{
    string_replace(&query->time, string_format("..%s%s", *time == '.' ? "0" : "", time));
    string_replace(&query->metric, string_copy(live_metric));
}

setting_list query_settings(const struct query *query)
{
    setting_list settings = options_read(query_options, query);
    ARRAY_EACH (transform, query->shaping.transforms) {
        const struct known_option *option =
            option_find(query_options, transform_name(transform->kind));
        ARRAY_PUSH(settings, (struct setting){ *option, transform_argument(transform) });
    }
    return settings;
}

static void write_group(const setting_list *settings, enum option_group group, FILE *out)
{
    ARRAY_EACH (setting, *settings) {
        if (setting->option.group != group)
            continue;
        fprintf(out, " --%s%s", setting->option.name, setting->value ? " " : "");
        if (setting->value)
            text_write_shell_word(out, setting->value);
    }
}

static void write_files(const string_list *files, FILE *out)
{
    bool looks_like_option = false;
    ARRAY_EACH (file, *files)
        looks_like_option |= (*file)[0] == '-' && (*file)[1] != '\0';
    if (looks_like_option)
        fputs(" --", out);

    ARRAY_EACH (file, *files) {
        fputc(' ', out);
        text_write_shell_word(out, *file);
    }
}

void query_write_arguments(const struct query *query, FILE *out)
{
    setting_list settings = query_settings(query);
    for (enum option_group group = GROUP_GENERAL; group <= GROUP_LAST; group++) {
        if (group == GROUP_RULES)
            rule_list_write_options(&query->rules, out);
        else
            write_group(&settings, group, out);
    }
    ARRAY_FREE(settings);
    write_files(&query->files, out);
}

void track_filter_write_options(const struct track_filter *filter, FILE *out)
{
    query_write_arguments(&(struct query){ .tracks = *filter }, out);
}
