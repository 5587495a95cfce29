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

static bool parse_boolean(void *flag, const char *text, struct error *error)
{
    static const char *const spellings[][2] = {
        { "0", "1" }, { "no", "yes" }, { "off", "on" }, { "false", "true" }
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        bool is_true = !text || !*text || strcasecmp(text, spellings[i][true]) == 0;
        if (is_true || strcasecmp(text, spellings[i][false]) == 0) {
            *(bool *)flag = is_true;
            return true;
        }
    }
    return error_set(error, "'%s' is none of 1, 0, yes, no, on, off, true and false", text);
}

/* A negative count wraps around, as in heaptrack_print, so -1 is no limit. */
static bool parse_count(void *count, const char *text, struct error *error)
{
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    if (end == text || *end)
        return error_set(error, "'%s' is not a whole number", text);
    *(size_t *)count = (size_t)MIN(value, SIZE_MAX);
    return true;
}

static bool parse_limit(const char *text, size_t usual, size_t *limit, struct error *error)
{
    if (!text)
        *limit = usual;
    return !text || parse_count(limit, text, error);
}

static bool set_entry_limit(void *limit, const char *text, struct error *error)
{
    return parse_limit(text, DEFAULT_ENTRY_LIMIT, limit, error);
}

static bool set_backtrace_limit(void *limit, const char *text, struct error *error)
{
    return parse_limit(text, DEFAULT_BACKTRACE_LIMIT, limit, error);
}

static bool set_filter(void *filter, const char *text, struct error *error)
{
    (void)error;
    *(const char **)filter = text;
    return true;
}

static bool set_path(void *path, const char *text, struct error *error)
{
    return set_filter(path, *text ? text : NULL, error);
}

static bool set_base(void *base, const char *path, struct error *error)
{
    (void)error;
    string_replace(base, string_copy(*path ? path : NULL));
    return true;
}

static bool read_rules(void *rules, const char *path, struct error *error)
{
    return !*path || rule_list_read_file(rules, path, error);
}

static bool parse_opposite(void *flag, const char *text, struct error *error)
{
    bool value;
    if (!parse_boolean(&value, text, error))
        return false;
    *(bool *)flag = !value;
    return true;
}

static string_list boolean_names(void)
{
    return string_list_of((const char *[]){ "yes", "no" }, 2);
}

static string_list cost_names(void)
{
    return string_list_of(print_cost_names, PRINT_COST_COUNT);
}

static bool set_flame_cost(void *field, const char *text, struct error *error)
{
    uint32_t cost = choice_find("cost", text, cost_names(), error);
    if (cost != NO_ID)
        *(enum print_cost *)field = (enum print_cost)cost;
    return cost != NO_ID;
}

static bool set_threshold(void *threshold, const char *text, struct error *error)
{
    char *end;
    double percent = strtod(text, &end);
    if (end == text || *end || isnan(percent))
        return error_set(error, "'%s' is not a percentage, such as 0.5", text);
    *(double *)threshold = percent;
    return true;
}

bool print_add_file(void *list, const char *path, struct error *error)
{
    string_list *files = list;
    if (files->count > 0)
        return error_set(error, "print reads one trace, but both '%s' and '%s' are named",
                         files->items[0], path);
    string_list_add(files, path);
    return true;
}

#define FIELD(member) REQUEST_FIELD(print.options.member)
#define BOOLEAN(member) FIELD(member), .parse = parse_boolean, .choices = boolean_names
#define OUTPUT(file) REQUEST_FIELD(print.paths[file]), .parse = set_path

const struct known_option print_command_options[] = {
    { "file", OPTION_PATH, "FILE", "the trace; -f may be left out", .letter = 'f',
      REQUEST_FIELD(query.files), .parse = print_add_file },
    { "diff", OPTION_PATH, "FILE", "subtract this older trace", .letter = 'd',
      REQUEST_FIELD(query.base), .parse = set_base },
    { "shorten-templates", OPTION_OPTIONAL, "[BOOL]", "empty the angle brackets (on)",
      .letter = 't', REQUEST_FIELD(query.has_full_names), .parse = parse_opposite,
      .choices = boolean_names },
    { "merge-backtraces", OPTION_OPTIONAL, "[BOOL]", "one entry for each allocating place (on)",
      .letter = 'm', BOOLEAN(merges) },
    { "print-peaks", OPTION_OPTIONAL, "[BOOL]", "list what was live at the peak (on)",
      .letter = 'p', BOOLEAN(has_section[PRINT_PEAK]) },
    { "print-allocators", OPTION_OPTIONAL, "[BOOL]", "list what allocated most often (on)",
      .letter = 'a', BOOLEAN(has_section[PRINT_ALLOCATIONS]) },
    { "print-temporary", OPTION_OPTIONAL, "[BOOL]", "list what was freed at once (on)",
      .letter = 'T', BOOLEAN(has_section[PRINT_TEMPORARY]) },
    { "print-leaks", OPTION_OPTIONAL, "[BOOL]", "list what was never freed (off)", .letter = 'l',
      BOOLEAN(has_section[PRINT_LEAKED]) },
    { "peak-limit", OPTION_OPTIONAL, "[N]", "entries in each list (10)", .letter = 'n',
      FIELD(entry_limit), .parse = set_entry_limit },
    { "sub-peak-limit", OPTION_OPTIONAL, "[N]", "backtraces in a merged entry (5)", .letter = 's',
      FIELD(backtrace_limit), .parse = set_backtrace_limit },
    { "print-histogram", OPTION_PATH, "FILE", "write how often each size was allocated",
      .letter = 'H', OUTPUT(PRINT_HISTOGRAM_FILE) },
    { "print-flamegraph", OPTION_PATH, "FILE", "write folded stacks for flamegraph.pl",
      .letter = 'F', OUTPUT(PRINT_FLAME_GRAPH_FILE) },
    { "flamegraph-cost-type", OPTION_TEXT, "COST",
      "allocations (the default), temporary, leaked or peak", FIELD(flame_cost),
      .parse = set_flame_cost, .choices = cost_names },
    { "print-massif", OPTION_PATH, "FILE", "write the heap over time for ms_print", .letter = 'M',
      OUTPUT(PRINT_MASSIF_FILE) },
    { "massif-threshold", OPTION_TEXT, "P", "sum up branches below P% of a snapshot (1)",
      FIELD(massif_threshold), .parse = set_threshold },
    { "massif-detailed-freq", OPTION_TEXT, "N", "a tree in every Nth snapshot (2); 0 for none",
      FIELD(massif_interval), .parse = parse_count },
    { "full-command", OPTION_SWITCH, NULL, "do not mask secrets in the traced command",
      REQUEST_FIELD(query.has_full_command) },
    { "symbolize", OPTION_SWITCH, NULL, "name addresses from programs and debug files here",
      CONSTANT_OF(struct request, query.symbolizing, SYMBOLIZING_ON) },
    { "symbols", OPTION_PATH, "DIR", "look for debug files there too",
      REQUEST_FIELD(query.symbols.folders) },
    { "sysroot", OPTION_PATH, "DIR", "the traced machine's files are below it",
      REQUEST_FIELD(query.symbols.sysroot) },
    { "force", OPTION_SWITCH, NULL, "let -H, -F and -M write over a recording",
      REQUEST_FIELD(is_forced) },
    { "filter-bt-function", OPTION_TEXT, "STR", "only backtraces with STR in a function's name",
      FIELD(filter), .parse = set_filter },
    { "suppressions", OPTION_PATH, "FILE", "load a rule file; see stackdive-rules(5)",
      REQUEST_FIELD(query.rules), .parse = read_rules },
    { "disable-embedded-suppressions", OPTION_SWITCH, NULL, "switch the trace's own rules off",
      REQUEST_FIELD(query.rules.disables_embedded) },
    { "disable-builtin-suppressions", OPTION_SWITCH, NULL, "switch the built-in rules off",
      REQUEST_FIELD(query.rules.disables_builtin) },
    { "print-suppressions", OPTION_OPTIONAL, "[BOOL]", "list what each rule suppressed (off)",
      BOOLEAN(lists_suppressions) },
    { "help", OPTION_SWITCH, NULL, "show this help", .letter = 'h', REQUEST_FIELD(wants_help) },
    { "version", OPTION_SWITCH, NULL, "show the version and the optional libraries", .letter = 'v',
      REQUEST_FIELD(wants_version) },
    { .name = "" },
};
