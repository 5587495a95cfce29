#include "query/query.h"

#include "io/output.h"

struct query query_copy(const struct query *query)
{
    struct query copy = *query;
    copy.files = string_list_copy(&query->files);
    copy.base = string_copy(query->base);
    copy.counter_files = string_list_copy(&query->counter_files);
    copy.metric = string_copy(query->metric);
    copy.subtree = string_copy(query->subtree);
    copy.time = string_copy(query->time);
    copy.tracks = track_filter_copy(&query->tracks);
    copy.shaping = shaping_copy(&query->shaping);
    copy.rules = rule_list_copy(&query->rules);
    copy.hidden_by = string_copy(query->hidden_by);
    return copy;
}

void query_free(struct query *query)
{
    string_list_free(&query->files);
    free(query->base);
    string_list_free(&query->counter_files);
    free(query->metric);
    free(query->subtree);
    free(query->time);
    track_filter_free(&query->tracks);
    shaping_free(&query->shaping);
    rule_list_free(&query->rules);
    free(query->hidden_by);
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

static void write_switch(FILE *out, const char *name, bool is_on)
{
    if (is_on)
        fprintf(out, " --%s", name);
}

static void write_option(FILE *out, const char *name, const char *value)
{
    if (!value)
        return;
    fprintf(out, " --%s ", name);
    text_write_shell_word(out, value);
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
    write_option(out, "metric", query->metric);
    write_option(out, "time", query->time);
    track_filter_write_options(&query->tracks, out);
    write_switch(out, "invert", query->is_inverted);
    write_switch(out, "full-names", query->has_full_names);
    write_switch(out, "full-command", query->has_full_command);
    shaping_write_options(&query->shaping, out);
    rule_list_write_options(&query->rules, out);
    write_option(out, "hidden-by", query->hidden_by);
    write_option(out, "subtree", query->subtree);
    write_option(out, "diff", query->base);
    ARRAY_EACH (path, query->counter_files)
        write_option(out, "counters", *path);
    write_switch(out, "counter-delta", query->counter_mode == COUNTERS_AS_DIFFERENCES);
    write_switch(out, "counter-rate", query->counter_mode == COUNTERS_AS_RATES);
    write_files(&query->files, out);
}
