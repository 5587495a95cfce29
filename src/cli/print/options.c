/* What each of heaptrack_print's options means. An empty file name or filter is as good as none. */
#include "options.h"

#include "base/choices.h"

#include <math.h>
#include <strings.h>

enum {
    DEFAULT_ENTRY_LIMIT = 10,
    DEFAULT_BACKTRACE_LIMIT = 5,
};

const struct print_options print_defaults = {
    .has_section = { [PRINT_ALLOCATIONS] = true, [PRINT_PEAK] = true, [PRINT_TEMPORARY] = true },
    .merges = true,
    .entry_limit = DEFAULT_ENTRY_LIMIT,
    .backtrace_limit = DEFAULT_BACKTRACE_LIMIT,
    .filter = "",
    .flame_cost = PRINT_ALLOCATIONS,
    .massif_threshold = 1,
    .massif_interval = 2,
};

static bool parse_boolean(const char *text, bool *value, struct error *error)
{
    static const char *const spellings[][2] = {
        { "0", "1" }, { "no", "yes" }, { "off", "on" }, { "false", "true" }
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        bool is_true = !text || !*text || strcasecmp(text, spellings[i][true]) == 0;
        if (is_true || strcasecmp(text, spellings[i][false]) == 0) {
            *value = is_true;
            return true;
        }
    }
    return error_set(error, "'%s' is none of 1, 0, yes, no, on, off, true and false", text);
}

/* A negative count wraps around, as in heaptrack_print, so -1 is no limit. */
static bool parse_count(const char *text, size_t *count, struct error *error)
{
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    if (end == text || *end)
        return error_set(error, "'%s' is not a whole number", text);
    *count = (size_t)MIN(value, SIZE_MAX);
    return true;
}

static bool parse_limit(const char *text, size_t usual, size_t *limit, struct error *error)
{
    if (!text)
        *limit = usual;
    return !text || parse_count(text, limit, error);
}

/* Defines the parser of an option from an expression that tells whether it succeeded. */
#define PARSER(function, ...)                                                                      \
    static bool function(struct request *request, const char *text, struct error *error)           \
    {                                                                                              \
        struct print_options *options = &request->print.options;                                   \
        (void)options;                                                                             \
        (void)text;                                                                                \
        (void)error;                                                                               \
        return (__VA_ARGS__);                                                                      \
    }

static bool set_path(struct request *request, enum print_file file, const char *path)
{
    request->print.paths[file] = *path ? path : NULL;
    return true;
}

PARSER(set_merging, parse_boolean(text, &options->merges, error))
PARSER(set_peaks, parse_boolean(text, &options->has_section[PRINT_PEAK], error))
PARSER(set_allocators, parse_boolean(text, &options->has_section[PRINT_ALLOCATIONS], error))
PARSER(set_temporary, parse_boolean(text, &options->has_section[PRINT_TEMPORARY], error))
PARSER(set_leaks, parse_boolean(text, &options->has_section[PRINT_LEAKED], error))
PARSER(set_statistics, parse_boolean(text, &options->lists_suppressions, error))
PARSER(set_entry_limit, parse_limit(text, DEFAULT_ENTRY_LIMIT, &options->entry_limit, error))
PARSER(set_backtrace_limit,
       parse_limit(text, DEFAULT_BACKTRACE_LIMIT, &options->backtrace_limit, error))
PARSER(set_interval, parse_count(text, &options->massif_interval, error))
PARSER(set_histogram, set_path(request, PRINT_HISTOGRAM_FILE, text))
PARSER(set_flame_graph, set_path(request, PRINT_FLAME_GRAPH_FILE, text))
PARSER(set_massif, set_path(request, PRINT_MASSIF_FILE, text))
PARSER(set_filter, options->filter = text, true)
PARSER(set_base, string_replace(&request->query.base, string_copy(*text ? text : NULL)), true)
PARSER(read_rules, !*text || rule_list_read_file(&request->query.rules, text, error))
PARSER(disable_embedded, request->query.rules.disables_embedded = true)
PARSER(disable_builtin, request->query.rules.disables_builtin = true)
PARSER(show_secrets, request->query.has_full_command = true)
PARSER(force, request->is_forced = true)
PARSER(ask_for_help, request->wants_help = true)
PARSER(ask_for_version, request->wants_version = true)

static bool set_shortening(struct request *request, const char *text, struct error *error)
{
    bool shortens;
    if (!parse_boolean(text, &shortens, error))
        return false;
    request->query.has_full_names = !shortens;
    return true;
}

static bool set_flame_cost(struct request *request, const char *text, struct error *error)
{
    string_list names = string_list_of(print_cost_names, PRINT_COST_COUNT);
    uint32_t cost = choice_find("cost", text, names, error);
    if (cost != NO_ID)
        request->print.options.flame_cost = (enum print_cost)cost;
    return cost != NO_ID;
}

static bool set_threshold(struct request *request, const char *text, struct error *error)
{
    char *end;
    double percent = strtod(text, &end);
    if (end == text || *end || isnan(percent))
        return error_set(error, "'%s' is not a percentage, such as 0.5", text);
    request->print.options.massif_threshold = percent;
    return true;
}

bool print_add_file(struct request *request, const char *path, struct error *error)
{
    string_list *files = &request->query.files;
    if (files->count > 0)
        return error_set(error, "print reads one trace, but both '%s' and '%s' are named",
                         files->items[0], path);
    string_list_add(files, path);
    return true;
}

const struct command_option print_command_options[] = {
    { "file", 'f', "FILE", "the trace; -f may be left out", print_add_file },
    { "diff", 'd', "FILE", "subtract this older trace", set_base },
    { "shorten-templates", 't', "[BOOL]", "empty the angle brackets (on)", set_shortening },
    { "merge-backtraces", 'm', "[BOOL]", "one entry for each allocating place (on)", set_merging },
    { "print-peaks", 'p', "[BOOL]", "list what was live at the peak (on)", set_peaks },
    { "print-allocators", 'a', "[BOOL]", "list what allocated most often (on)", set_allocators },
    { "print-temporary", 'T', "[BOOL]", "list what was freed at once (on)", set_temporary },
    { "print-leaks", 'l', "[BOOL]", "list what was never freed (off)", set_leaks },
    { "peak-limit", 'n', "[N]", "entries in each list (10)", set_entry_limit },
    { "sub-peak-limit", 's', "[N]", "backtraces in a merged entry (5)", set_backtrace_limit },
    { "print-histogram", 'H', "FILE", "write how often each size was allocated", set_histogram },
    { "print-flamegraph", 'F', "FILE", "write folded stacks for flamegraph.pl", set_flame_graph },
    { "flamegraph-cost-type", 0, "COST", "allocations (the default), temporary, leaked or peak",
      set_flame_cost },
    { "print-massif", 'M', "FILE", "write the heap over time for ms_print", set_massif },
    { "massif-threshold", 0, "P", "sum up branches below P% of a snapshot (1)", set_threshold },
    { "massif-detailed-freq", 0, "N", "a tree in every Nth snapshot (2); 0 for none",
      set_interval },
    { "full-command", 0, NULL, "do not mask secrets in the traced command", show_secrets },
    { "force", 0, NULL, "let -H, -F and -M write over a recording", force },
    { "filter-bt-function", 0, "STR", "only backtraces with STR in a function's name", set_filter },
    { "suppressions", 0, "FILE", "load a rule file; see stackdive-rules(5)", read_rules },
    { "disable-embedded-suppressions", 0, NULL, "switch the trace's own rules off",
      disable_embedded },
    { "disable-builtin-suppressions", 0, NULL, "switch the built-in rules off", disable_builtin },
    { "print-suppressions", 0, "[BOOL]", "list what each rule suppressed (off)", set_statistics },
    { "help", 'h', NULL, "show this help", ask_for_help },
    { "version", 'v', NULL, "show the version and the optional libraries", ask_for_version },
    { 0 },
};
