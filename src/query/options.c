#include "query/query.h"

#include <string.h>

/* Defines the parser of an option that only sets a field. */
#define SETTER(function, assignment)                                                               \
    static bool function(struct query *query, const char *argument, struct error *error)           \
    {                                                                                              \
        (void)argument;                                                                            \
        (void)error;                                                                               \
        assignment;                                                                                \
        return true;                                                                               \
    }

SETTER(set_metric, string_replace(&query->metric, string_copy(argument)))
SETTER(set_base, string_replace(&query->base, string_copy(argument)))
SETTER(set_subtree, string_replace(&query->subtree, string_copy(*argument ? argument : NULL)))
SETTER(set_time, string_replace(&query->time, string_copy(argument)))
SETTER(add_counters, string_list_add(&query->counter_files, argument))
SETTER(set_counter_delta, query->counter_mode = COUNTERS_AS_DIFFERENCES)
SETTER(set_counter_rate, query->counter_mode = COUNTERS_AS_RATES)
SETTER(set_inverted, query->is_inverted = true)
SETTER(set_full_names, query->has_full_names = true)
SETTER(set_full_command, query->has_full_command = true)
SETTER(set_full_stacks, query->shaping.has_full_stacks = true)
SETTER(fold_runtime, query->shaping.folding = FOLDING_ON)
SETTER(keep_runtime, query->shaping.folding = FOLDING_OFF)
SETTER(add_squeeze, shaping_add(&query->shaping, TRANSFORM_SQUEEZE, NULL, LABELS_FUNCTION))
SETTER(set_match, string_replace(&query->shaping.interest.functions, string_copy(argument)))
SETTER(set_types, string_replace(&query->shaping.interest.types, string_copy(argument)))
SETTER(set_signatures, string_replace(&query->shaping.interest.signatures, string_copy(argument)))
SETTER(need_finalizer, query->shaping.interest.needs_finalizer = true)
SETTER(hide_callers, query->shaping.interest.hides_callers = true)
SETTER(hide_callees, query->shaping.interest.hides_callees = true)
SETTER(match_case, query->shaping.interest.matches_case = true)
SETTER(disable_builtin, query->rules.disables_builtin = true)
SETTER(disable_embedded, query->rules.disables_embedded = true)

static bool set_instant(struct query *query, const char *typed, struct error *error)
{
    if (span_trim(span_of(typed)).length == 0 || strstr(typed, ".."))
        return error_set(error, "'%s' is not one time, such as 1.5s; --time takes a range", typed);
    string_replace(&query->time, string_format("..%s%s", *typed == '.' ? "0" : "", typed));
    return set_metric(query, "leaked", error);
}

static bool set_addresses(struct query *query, const char *list, struct error *error)
{
    string_replace(&query->shaping.interest.addresses, string_copy(list));
    address_list addresses = { 0 };
    bool is_readable = address_list_parse(list, &addresses, error);
    ARRAY_FREE(addresses);
    return is_readable;
}

static bool show_tracks(struct query *query, const char *pattern, struct error *error)
{
    return track_filter_add(&query->tracks.shown, pattern, error);
}

static bool hide_tracks(struct query *query, const char *pattern, struct error *error)
{
    return track_filter_add(&query->tracks.hidden, pattern, error);
}

static bool read_rule_file(struct query *query, const char *path, struct error *error)
{
    return rule_list_read_file(&query->rules, path, error);
}

static bool add_rule(struct query *query, const char *typed, struct error *error)
{
    char *rule = rule_normalize(span_of(typed), error);
    if (!rule)
        return false;
    rule_list_add(&query->rules, rule, RULE_FROM_OPTION);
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

static bool disable_rule(struct query *query, const char *typed, struct error *error)
{
    return note_rule(&query->rules.to_disable, typed, error);
}

static bool enable_rule(struct query *query, const char *typed, struct error *error)
{
    return note_rule(&query->rules.to_enable, typed, error);
}

static bool set_hidden_by(struct query *query, const char *typed, struct error *error)
{
    string_replace(&query->hidden_by, rule_normalize(span_of(typed), error));
    return query->hidden_by != NULL;
}

static bool add_allocator(struct query *query, const char *pattern, struct error *error)
{
    return shaping_parse_allocator(&query->shaping, pattern, error);
}

/* Defines the parser of a transform that takes an argument. */
#define TRANSFORM(function, kind)                                                                  \
    static bool function(struct query *query, const char *argument, struct error *error)           \
    {                                                                                              \
        return shaping_parse(&query->shaping, kind, argument, error);                              \
    }

TRANSFORM(add_focus, TRANSFORM_FOCUS)
TRANSFORM(add_merge, TRANSFORM_MERGE)
TRANSFORM(add_collapse, TRANSFORM_COLLAPSE)
TRANSFORM(add_module_collapse, TRANSFORM_COLLAPSE_MODULE)
TRANSFORM(add_group, TRANSFORM_GROUP)
TRANSFORM(add_tail, TRANSFORM_TAIL)

const struct query_option query_options[] = {
    { "metric", "METRIC", "leaked, peak, cycles or another that summary lists", set_metric },
    { "time", "FROM..TO", "count only this range: 500ms..2s, 1.5m.., ..10", set_time },
    { "at", "TIME", "the heap as it stood then", set_instant },
    { "threads", "PATTERN", "keep these tracks: PROCESS,THREAD or /REGEX/", show_tracks },
    { "hide-threads", "PATTERN", "then hide these; a range is MIN:MAX:STRIDE", hide_tracks },
    { "invert", NULL, "bottom-up: start at the innermost functions", set_inverted },
    { "subtree", "'a;b;c'", "start at that call path", set_subtree },
    { "diff", "BASE", "show the change from that earlier trace to this one", set_base },
    { "full-names", NULL, "do not shorten templates", set_full_names },
    { "full-command", NULL, "do not mask secrets in the traced command", set_full_command },
    { "full-stacks", NULL, "do not cut heaptrack's stacks above main", set_full_stacks },
    { "fold-runtime", NULL, "charge allocators and standard libraries to callers", fold_runtime },
    { "no-fold-runtime", NULL, "start the explorer without that", keep_runtime },
    { "allocator", "REGEX", "these are allocators too: charge their callers", add_allocator },
    { "focus", "REGEX", "re-root at a function, dropping stacks without it", add_focus },
    { "merge", "REGEX", "remove a function, charging its caller", add_merge },
    { "collapse", "REGEX", "fold a function's callees into it", add_collapse },
    { "collapse-module", "REGEX", "turn a module's frames into one node", add_module_collapse },
    { "squeeze", NULL, "remove repeated blocks of frames (recursion)", add_squeeze },
    { "group", "KIND", "a node is a line, function, file, class or module", add_group },
    { "tail", "SCOPE", "group just the innermost class or module", add_tail },
    { "match", "'a;~b'", "keep stacks with a function that starts so", set_match },
    { "types", "'a;~b'", "keep objects and allocations whose type starts so", set_types },
    { "signatures", "'a;~b'", "likewise by a function's or an object's signature", set_signatures },
    { "addresses", "'1f40;@7'", "keep the objects with these addresses or ids", set_addresses },
    { "finalizable", NULL, "keep the types that have a finalizer", need_finalizer },
    { "no-callers", NULL, "with these: drop the frames or holders above", hide_callers },
    { "no-callees", NULL, "with these: keep only their own costs", hide_callees },
    { "match-case", NULL, "with these: tell capitals apart", match_case },
    { "suppressions", "FILE", "load a rule file; see stackdive-rules(5)", read_rule_file },
    { "suppress", "RULE", "add a rule, such as leak:NAME or hide-re:REGEX", add_rule },
    { "disable-rule", "RULE", "switch a loaded rule off", disable_rule },
    { "enable-rule", "RULE", "switch a loaded rule on", enable_rule },
    { "disable-builtin-suppressions", NULL, "switch the built-in rules off", disable_builtin },
    { "disable-embedded-suppressions", NULL, "switch the trace's own rules off", disable_embedded },
    { "hidden-by", "RULE", "show just what that rule hides", set_hidden_by },
    { "counters", "FILE", "add the counters that 'record' wrote there", add_counters },
    { "counter-delta", NULL, "show counters as differences from their start", set_counter_delta },
    { "counter-rate", NULL, "show counters as their change per second", set_counter_rate },
    { 0 },
};
