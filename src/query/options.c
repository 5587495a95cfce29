#include "query/query.h"

#include <string.h>

static bool set_subtree(void *subtree, const char *path, struct error *error)
{
    (void)error;
    string_replace(subtree, string_copy(*path ? path : NULL));
    return true;
}

static bool set_instant(void *query, const char *typed, struct error *error)
{
    if (span_trim(span_of(typed)).length == 0 || strstr(typed, ".."))
        return error_set(error, "'%s' is not one time, such as 1.5s; --time takes a range", typed);
    query_look_at(query, typed, "leaked");
    return true;
}

static bool set_addresses(void *field, const char *list, struct error *error)
{
    string_replace(field, string_copy(list));
    address_list addresses = { 0 };
    bool is_readable = address_list_parse(list, &addresses, error);
    ARRAY_FREE(addresses);
    return is_readable;
}

static bool add_tracks(void *patterns, const char *pattern, struct error *error)
{
    return track_filter_add(patterns, pattern, error);
}

static bool read_rule_file(void *rules, const char *path, struct error *error)
{
    return rule_list_read_file(rules, path, error);
}

static bool add_rule(void *rules, const char *typed, struct error *error)
{
    char *rule = rule_normalize(span_of(typed), error);
    if (!rule)
        return false;
    rule_list_add(rules, rule, RULE_FROM_OPTION);
    free(rule);
    return true;
}

static bool note_rule(string_list *rules, const char *typed, struct error *error)
{
    char *rule = rule_normalize(span_of(typed), error);
    if (rule)
        ARRAY_PUSH(*rules, rule);
    return rule != NULL;
}

static bool disable_rule(void *rules, const char *typed, struct error *error)
{
    return note_rule(&((struct rule_list *)rules)->to_disable, typed, error);
}

static bool enable_rule(void *rules, const char *typed, struct error *error)
{
    return note_rule(&((struct rule_list *)rules)->to_enable, typed, error);
}

static bool set_rule(void *field, const char *typed, struct error *error)
{
    char *rule = rule_normalize(span_of(typed), error);
    string_replace(field, rule);
    return rule != NULL;
}

/* A script does not fold anyway, so this has no field that the "reproduce" line would print. */
static bool keep_runtime(void *shaping, const char *none, struct error *error)
{
    (void)none;
    (void)error;
    ((struct shaping *)shaping)->folding = FOLDING_OFF;
    return true;
}

/* Defines the parser of a transform. */
#define TRANSFORM(function, kind)                                                                  \
    static bool function(void *shaping, const char *argument, struct error *error)                 \
    {                                                                                              \
        return shaping_parse(shaping, kind, argument, error);                                      \
    }

TRANSFORM(add_focus, TRANSFORM_FOCUS)
TRANSFORM(add_merge, TRANSFORM_MERGE)
TRANSFORM(add_collapse, TRANSFORM_COLLAPSE)
TRANSFORM(add_module_collapse, TRANSFORM_COLLAPSE_MODULE)
TRANSFORM(add_squeeze, TRANSFORM_SQUEEZE)
TRANSFORM(add_group, TRANSFORM_GROUP)
TRANSFORM(add_tail, TRANSFORM_TAIL)

static string_list group_kinds(void)
{
    return grouping_names(TRANSFORM_GROUP);
}

static string_list tail_scopes(void)
{
    return grouping_names(TRANSFORM_TAIL);
}

#define FIELD(member) FIELD_OF(struct query, member)
#define INTEREST(member) FIELD(shaping.interest.member), .group = GROUP_INTEREST
#define STEP(parser) FIELD(shaping), .parse = parser, .group = GROUP_TRANSFORMS
#define RULES(member) FIELD(member), .group = GROUP_RULES

const struct known_option query_options[] = {
    { "metric", OPTION_METRIC, "METRIC", "leaked, peak, cycles or another that summary lists",
      FIELD(metric), .config = CONFIG_REPLACED },
    { "time", OPTION_TEXT, "FROM..TO", "count only this range: 500ms..2s, 1.5m.., ..10",
      FIELD(time) },
    { "at", OPTION_TEXT, "TIME", "the heap as it stood then", .parse = set_instant },
    { "threads", OPTION_TEXT, "PATTERN", "keep these tracks: PROCESS,THREAD or /REGEX/",
      FIELD(tracks.shown), .parse = add_tracks },
    { "hide-threads", OPTION_TEXT, "PATTERN", "then hide these; a range is MIN:MAX:STRIDE",
      FIELD(tracks.hidden), .parse = add_tracks },
    { "label", OPTION_TEXT, "KEY=VALUE", "keep the samples with this pprof label",
      FIELD(tracks.tags), .parse = tag_filter_add, .wording = "label" },
    { "invert", OPTION_SWITCH, NULL, "bottom-up: start at the innermost functions",
      FIELD(is_inverted), .config = CONFIG_REPLACED },
    { "subtree", OPTION_TEXT, "'a;b;c'", "start at that call path", FIELD(subtree),
      .parse = set_subtree, .group = GROUP_LAST, .selects = true },
    { "diff", OPTION_PATH, "BASE", "show the change from that earlier trace to this one",
      FIELD(base), .group = GROUP_LAST },
    { "series", OPTION_SWITCH, NULL, "the files are one process at several moments",
      CONSTANT_OF(struct query, series, SERIES_ON) },
    { "no-series", OPTION_SWITCH, NULL, "add the files, even if they are of one process",
      CONSTANT_OF(struct query, series, SERIES_OFF) },
    { "full-names", OPTION_SWITCH, NULL, "do not shorten templates", FIELD(has_full_names),
      .config = CONFIG_REPLACED },
    { "full-command", OPTION_SWITCH, NULL, "do not mask secrets in the traced command",
      FIELD(has_full_command) },
    { "symbolize", OPTION_SWITCH, NULL, "name addresses from programs and debug files here",
      CONSTANT_OF(struct query, symbolizing, SYMBOLIZING_ON), .config = CONFIG_REPLACED },
    { "no-symbolize", OPTION_SWITCH, NULL, "show only the names that the trace has",
      CONSTANT_OF(struct query, symbolizing, SYMBOLIZING_OFF), .config = CONFIG_REPLACED },
    { "symbols", OPTION_PATH, "DIR", "look for debug files there too", FIELD(symbols.folders),
      .config = CONFIG_ADDED_TO },
    { "sysroot", OPTION_PATH, "DIR", "the traced machine's files are below it",
      FIELD(symbols.sysroot), .config = CONFIG_REPLACED },
    { "full-stacks", OPTION_SWITCH, NULL, "do not cut heaptrack's stacks above main",
      FIELD(shaping.has_full_stacks), .config = CONFIG_REPLACED, .wording = "full stacks" },
    { "fold-runtime", OPTION_SWITCH, NULL, "charge allocators and standard libraries to callers",
      CONSTANT_OF(struct query, shaping.folding, FOLDING_ON), .config = CONFIG_REPLACED,
      .wording = "runtime folded" },
    { "no-fold-runtime", OPTION_SWITCH, NULL, "start the explorer without that", FIELD(shaping),
      .parse = keep_runtime, .config = CONFIG_REPLACED },
    { "allocator", OPTION_REGEX, "REGEX", "these are allocators too: charge their callers",
      FIELD(shaping.allocators), .parse = shaping_parse_expression, .config = CONFIG_ADDED_TO,
      .wording = "allocator" },
    { "focus", OPTION_REGEX, "REGEX", "re-root at a function, dropping stacks without it",
      STEP(add_focus), .config = CONFIG_REPLACED, .selects = true },
    { "merge", OPTION_REGEX, "REGEX", "remove a function, charging its caller", STEP(add_merge),
      .config = CONFIG_ADDED_TO },
    { "collapse", OPTION_REGEX, "REGEX", "fold a function's callees into it", STEP(add_collapse),
      .config = CONFIG_ADDED_TO },
    { "collapse-module", OPTION_REGEX, "REGEX", "turn a module's frames into one node",
      STEP(add_module_collapse), .config = CONFIG_ADDED_TO },
    { "squeeze", OPTION_SWITCH, NULL, "remove repeated blocks of frames (recursion)",
      STEP(add_squeeze), .config = CONFIG_REPLACED },
    { "group", OPTION_TEXT, "KIND", "a node is a line, function, file, class or module",
      STEP(add_group), .choices = group_kinds, .config = CONFIG_REPLACED },
    { "tail", OPTION_TEXT, "SCOPE", "group just the innermost class or module", STEP(add_tail),
      .choices = tail_scopes, .config = CONFIG_REPLACED },
    { "group-label", OPTION_TEXT, "KEY", "make a pprof label the top level of the tree",
      FIELD(shaping.top_tag), .wording = "by label" },
    { "match", OPTION_TEXT, "'a;~b'", "keep stacks with a function that starts so",
      INTEREST(functions), .config = CONFIG_REPLACED, .wording = "match", .selects = true },
    { "types", OPTION_TEXT, "'a;~b'", "keep objects and allocations whose type starts so",
      INTEREST(types), .wording = "types", .selects = true },
    { "signatures", OPTION_TEXT, "'a;~b'", "likewise by a function's or an object's signature",
      INTEREST(signatures), .wording = "signatures", .selects = true },
    { "addresses", OPTION_TEXT, "'1f40;@7'", "keep the objects with these addresses or ids",
      INTEREST(addresses), .parse = set_addresses, .wording = "addresses", .selects = true },
    { "finalizable", OPTION_SWITCH, NULL, "keep the types that have a finalizer",
      INTEREST(needs_finalizer), .wording = "finalizable", .selects = true },
    { "no-callers", OPTION_SWITCH, NULL, "with these: drop the frames or holders above",
      INTEREST(hides_callers), .wording = "no callers" },
    { "no-callees", OPTION_SWITCH, NULL, "with these: keep only their own costs",
      INTEREST(hides_callees), .wording = "no callees" },
    { "match-case", OPTION_SWITCH, NULL, "with these: tell capitals apart",
      INTEREST(matches_case) },
    { "suppressions", OPTION_PATH, "FILE", "load a rule file; see stackdive-rules(5)", RULES(rules),
      .parse = read_rule_file, .config = CONFIG_ADDED_TO },
    { "suppress", OPTION_RULE, "RULE", "add a rule, such as leak:NAME or hide-re:REGEX",
      RULES(rules), .parse = add_rule, .config = CONFIG_ADDED_TO },
    { "disable-rule", OPTION_RULE, "RULE", "switch a loaded rule off", RULES(rules),
      .parse = disable_rule, .config = CONFIG_ADDED_TO },
    { "enable-rule", OPTION_RULE, "RULE", "switch a loaded rule on", RULES(rules),
      .parse = enable_rule, .config = CONFIG_ADDED_TO },
    { "disable-builtin-suppressions", OPTION_SWITCH, NULL, "switch the built-in rules off",
      RULES(rules.disables_builtin), .config = CONFIG_REPLACED },
    { "disable-embedded-suppressions", OPTION_SWITCH, NULL, "switch the trace's own rules off",
      RULES(rules.disables_embedded), .config = CONFIG_REPLACED },
    { "hidden-by", OPTION_RULE, "RULE", "show just what that rule hides", FIELD(hidden_by),
      .parse = set_rule, .group = GROUP_HIDDEN_BY, .selects = true },
    { "counters", OPTION_PATH, "FILE", "add the counters that 'record' wrote there",
      FIELD(counter_files), .group = GROUP_LAST },
    { "counter-delta", OPTION_SWITCH, NULL, "show counters as differences from their start",
      CONSTANT_OF(struct query, counter_mode, COUNTERS_AS_DIFFERENCES), .group = GROUP_LAST,
      .config = CONFIG_REPLACED },
    { "counter-rate", OPTION_SWITCH, NULL, "show counters as their change per second",
      CONSTANT_OF(struct query, counter_mode, COUNTERS_AS_RATES), .group = GROUP_LAST,
      .config = CONFIG_REPLACED },
    { .name = "" },
};
