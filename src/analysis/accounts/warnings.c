/* What makes figures doubtful: faults of the input, and parts of the query that can do nothing. */
#include "../engine/stages.h"
#include "analysis/accounts/untracked.h"
#include "analysis/reports/modules.h"
#include "analysis/time/counters.h"
#include "analysis/time/time_range.h"
#include "model/naming/call_site.h"

static bool has_own_leak_rule(const struct rule_list *list)
{
    ARRAY_EACH (rule, list->rules)
        if (rule->is_enabled && rule->source != RULE_BUILT_IN && rule->source != RULE_FROM_TRACE &&
            rule_action_of(rule) == RULE_LEAK)
            return true;
    return false;
}

/* A file of rules outlives the build, and the next one may well have a function at that offset. */
static void warn_of_kept_offsets(const struct result *result, string_list *warnings)
{
    for (struct id_walk used = { .set = result->stages->matches->used_rules };
         id_walk_next(&used);) {
        const struct rule *rule = &result->query.rules.rules.items[used.id];
        if (rule->is_enabled && rule->source == RULE_FROM_FILE &&
            text_has_code_offset(rule->text)) {
            string_list_format(warnings,
                               "%s matches by offset, so it may hit other code if the program was "
                               "built again since the rule was written",
                               rule->text);
            return;
        }
    }
}

static void warn_of_rules(const struct result *result, string_list *warnings)
{
    ARRAY_EACH (warning, result->query.rules.warnings)
        string_list_add(warnings, *warning);
    if (trace_metric_of_kind(result->trace, METRIC_LEAK) == NO_ID &&
        has_own_leak_rule(&result->query.rules))
        string_list_add(warnings, "leak rules do nothing, as this trace measures no leaks; "
                                  "hide:PATTERN takes stacks out of any metric");
}

static void warn_of_range(const struct result *result, string_list *warnings)
{
    if (result->query.time &&
        time_range_effect(result->trace, result->metric) == RANGE_LIMITS_COUNTERS &&
        !counters_stand_alone(result->trace))
        string_list_add(warnings,
                        "the stacks have no times, so the range limits only the counters");
    if (result->query.time && time_range_is_unseen(result->trace, result->metric, result->range))
        string_list_format(warnings, "no snapshot%s lies in the range, so nothing is known of it",
                           trace_base(result->trace) ? " of one side" : "");
}

/* The total of a metric that is not chosen is true as long as it has all the stacks. */
static void warn_of_borrowed_stacks(const struct result *result, string_list *warnings)
{
    for (metric_id metric = 0; metric < result->trace->metrics.count; metric++) {
        struct untracked untracked = untracked_of(result, metric);
        if (untracked.row && (metric == result->metric || untracked.taints_visible))
            string_list_format(warnings,
                               "%s has the row %s, as its snapshot lacks a tree; record with "
                               "--detailed-freq=1",
                               result->trace->metrics.items[metric].name, untracked.row);
    }
}

static bool has_finalizers(const struct trace *trace)
{
    ARRAY_EACH (function, trace->functions)
        if (function->is_finalizable)
            return true;
    ARRAY_EACH (recording, trace->recordings) {
        if (!recording->objects)
            continue;
        ARRAY_EACH (flags, recording->objects->flags)
            if (*flags & OBJECT_FINALIZABLE)
                return true;
    }
    return false;
}

static void warn_of_interest(const struct result *result, string_list *warnings)
{
    const struct interest *interest = &result->query.shaping.interest;
    if (!name_list_is_empty(interest->signatures) && !result->labels->has_signatures)
        string_list_add(warnings, "--signatures does nothing, as this trace has none");
    if (interest->needs_finalizer && !has_finalizers(result->trace))
        string_list_add(warnings, "--finalizable finds nothing, as this trace has no finalizers");
    if (!name_list_is_empty(interest->addresses) && !result_metric(result)->is_held)
        string_list_add(warnings, "--addresses acts only on the metric " METRIC_HELD);
}

/* Of the other snapshots there are only the sizes by path. */
static void warn_of_lone_graph(const struct result *result, string_list *warnings)
{
    const struct metric *metric = result_metric(result);
    if (!metric->is_timed || !text_equals(metric->name, METRIC_HELD))
        return;
    if (result->query.time && metric->is_held)
        string_list_add(warnings, "single objects and retained sizes are the last snapshot's");
    if (interest_sifts_objects(&result->query.shaping.interest))
        string_list_add(warnings, "across a series, objects are filtered by type alone, and "
                                  "the sizes of their holders do not count");
}

/* In a diff, such a metric would look as if all of it had come or gone. */
static void warn_of_lacking_metrics(const struct trace *trace, string_list *warnings)
{
    ARRAY_EACH (recording, trace->recordings) {
        string_list lacking = { 0 };
        for (metric_id metric = 0; metric < trace->metrics.count; metric++)
            if (recording_own_metric(recording, metric) == NO_ID)
                string_list_add(&lacking, trace->metrics.items[metric].name);

        char *names = string_list_join(&lacking, ", ");
        if (lacking.count > 0)
            string_list_format(warnings, "%s: what it does not measure counts as zero: %s",
                               recording_name(recording), names);
        free(names);
        string_list_free(&lacking);
    }
}

static void warn_of_unreached(const struct result *result, string_list *warnings)
{
    const struct trace *trace = result->trace;
    bool is_named = trace->recordings.count > 1;
    for (size_t i = 0; result->sites->held && i < trace->recordings.count; i++) {
        const struct held_objects *held = &result->sites->held[i];
        if (held->unreached_count > 0 && trace->recordings.items[i].objects->is_all_live)
            string_list_format(
                warnings,
                "%s%sno root reaches %s of %s (%s object%s), which " METRIC_HELD " leaves out",
                is_named ? recording_name(&trace->recordings.items[i]) : "", is_named ? ": " : "",
                format_bytes(held->unreached_size).text, format_bytes(held->size).text,
                format_count(held->unreached_count).text,
                text_plural((uint64_t)held->unreached_count));
    }
}

static void warn_of_lone_rss(const struct trace *trace, string_list *warnings)
{
    ARRAY_EACH (recording, trace->recordings)
        if (recording->series.process_count > 1 && trace_peak_rss(trace) > 0)
            string_list_format(
                warnings, "%s: RSS is that of the first process alone, not of all %s",
                recording_name(recording), format_count(recording->series.process_count).text);
}

void result_add_faults(const struct result *result, string_list *warnings)
{
    ARRAY_EACH (warning, result->trace->warnings)
        string_list_add(warnings, *warning);
    warn_of_unreached(result, warnings);
    warn_of_lone_rss(result->trace, warnings);
    if (trace_base(result->trace))
        warn_of_lacking_metrics(result->trace, warnings);
    warn_of_rules(result, warnings);
    warn_of_kept_offsets(result, warnings);
    warn_of_range(result, warnings);
    warn_of_borrowed_stacks(result, warnings);
    warn_of_interest(result, warnings);
    warn_of_lone_graph(result, warnings);
}

static void warn_of_growth(const struct trace *trace, string_list *warnings)
{
    instant duration = trace_duration(trace);
    bool has_leaks = trace_metric_of_kind(trace, METRIC_LEAK) != NO_ID;
    if (trace_is_partial(trace))
        string_list_format(warnings, "the trace was still growing%s%s%s",
                           duration > 0 ? " at " : "",
                           duration > 0 ? format_with_unit(time_axis(trace), duration).text : "",
                           has_leaks ? ": leaked means live at that time" : "");
}

void result_add_sampling(const struct result *result, string_list *warnings)
{
    int64_t period = 0;
    ARRAY_EACH (recording, result->trace->recordings)
        period = MAX(period, recording->sampling_period);
    if (period > 0)
        string_list_format(warnings,
                           "the figures are estimates, from one sample for about every %s "
                           "allocated; amounts of a few times that are noise",
                           format_bytes(period).text);
}

string_list result_warnings(const struct result *result)
{
    string_list warnings = { 0 };
    warn_of_growth(result->trace, &warnings);
    result_add_faults(result, &warnings);
    result_add_sampling(result, &warnings);
    return warnings;
}

string_list result_warnings_with_advice(const struct result *result)
{
    string_list warnings = result_warnings(result);
    modules_add_warnings(result, "through --symbols DIR", &warnings);
    return warnings;
}
