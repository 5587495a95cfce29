/* Why a limit cannot be judged, in words. */
#include "parts.h"

static char *describe_no_match(const struct result *result)
{
    const struct trace *trace = result->trace;
    string_list selectors = query_selectors(&result->query);
    char *listed = string_list_join(&selectors, " with ");
    char *text = string_format(
        "nothing in %s matches %s; if it was renamed or inlined, 'stackdive export --view "
        "functions' lists the names that there are",
        trace_merged_count(trace) > 1 ? "the files" : recording_name(trace_subject(trace)), listed);
    free(listed);
    string_list_free(&selectors);
    return text;
}

/* What the recording has in place of a leak metric that it lacks, or NO_ID. */
static metric_id other_leak_metric(const struct trace *trace, const struct recording *recording,
                                   metric_id metric)
{
    const struct metric *wanted = &trace->metrics.items[metric];
    ARRAY_EACH (joined, recording->joined_metrics) {
        const struct metric *own = &trace->metrics.items[*joined];
        if (wanted->kind == METRIC_LEAK && own->kind == METRIC_LEAK &&
            text_equals(own->unit.name, wanted->unit.name))
            return *joined;
    }
    return NO_ID;
}

static char *describe_no_metric(const struct trace *trace, const struct recording *recording,
                                metric_id metric)
{
    metric_id other = other_leak_metric(trace, recording, metric);
    return string_format("%s does not measure %s%s%s; record all the files alike",
                         recording_name(recording), trace->metrics.items[metric].name,
                         other == NO_ID ? "" : ", but ",
                         other == NO_ID ? "" : trace->metrics.items[other].name);
}

static char *describe_no_rss(const struct result *result, const char *file)
{
    return string_format("%s has no reading of RSS%s; 'stackdive record' takes them", file,
                         result->query.time ? " in the range" : "");
}

/* The gaps of a limit on growth alone. */
static char *describe_no_trend(const struct result *result, struct gap gap)
{
    const char *file = gap.recording ? recording_name(gap.recording) : "";
    switch (gap.kind) {
    case GAP_NO_COURSE:
        return string_format("%s does not follow the live heap over time; record with 'stackdive "
                             "record', or limit a total with --diff",
                             file);
    case GAP_TOO_SHORT:
        return string_format(
            "%s has under %d s%s, too little to show a trend; judge a longer run, or limit leaked",
            file, TREND_LEAST_SECONDS, result->query.time ? " in the range" : "");
    case GAP_FEW_TREES:
        return string_format(
            "%s has under %d snapshots with stacks%s, too few to show a trend; "
            "take more%s",
            file, TREND_LEAST_SNAPSHOTS, result->query.time ? " in the range" : "",
            gap.recording->series.snapshot_count > 0 ? "" : ", with massif by --detailed-freq=1");
    case GAP_UNPLACED:
        return string_format("the heap grew by %s after the last snapshot with a tree; record with "
                             "--detailed-freq=1, or judge the time before with --allow-incomplete",
                             format_bytes(suspects_unplaced_growth(result)).text);
    case GAP_NOISY:
        return string_copy("a line rises faster than the limit, but by no more than the noise of "
                           "sampling; record for longer or sample more often, or pass over such "
                           "rises with --allow-incomplete");
    case GAP_BRIEF:
        return string_copy(
            "a line rises faster than the limit, but only for the last moment, as in "
            "a request that is under way; judge a longer run, or pass over such "
            "rises with --allow-incomplete");
    default:
        return NULL;
    }
}

char *gap_describe(const struct result *result, struct limit limit, struct gap gap)
{
    const char *name = limit_name(result->trace, limit);
    const char *file = gap.recording ? recording_name(gap.recording) : "";
    switch (gap.kind) {
    case GAP_NO_TIMES:
        return string_format("%s has no times in this trace; leave out the range", name);
    case GAP_NO_EVENTS:
        return string_format("%s has no events; record the program itself, not a script that "
                             "starts it, and look for errors from the recorder",
                             file);
    case GAP_NO_METRIC:
    case GAP_NO_BASE:
        return limit.kind == LIMIT_RSS
                   ? describe_no_rss(result, file)
                   : describe_no_metric(result->trace, gap.recording, limit.metric);
    case GAP_NO_RSS:
        return describe_no_rss(result, file);
    case GAP_ONE_RSS:
        return string_format("%s has the RSS of its first process alone; limit a metric of the "
                             "heap, or judge that process with --allow-incomplete",
                             file);
    case GAP_NO_MATCH:
        return describe_no_match(result);
    case GAP_INCOMPLETE:
        return string_format("%s is cut off or damaged, or misses part of the run; record it "
                             "again, heeding the warning, or judge what there is with "
                             "--allow-incomplete",
                             file);
    case GAP_SHORT:
        return string_format("only a part of %s was reported; run the check again, heeding the "
                             "warning, or judge that part with --allow-incomplete",
                             name);
    case GAP_NO_STACKS:
        return string_format("some of %s has no stacks, and may belong to what is selected; have "
                             "every record listed, or judge the rest with --allow-incomplete",
                             name);
    case GAP_UNSEEN:
        return string_format("no snapshot%s lies in the range; widen it",
                             trace_base(result->trace) ? " of a side or a process" : "");
    case GAP_SPARSE:
        return string_copy("a process that grew by more has too few snapshots in the range; take "
                           "more, or judge the others with --allow-incomplete");
    case GAP_BLIND_BASE:
        return string_format("nothing in %s matches, as it lacks names or those threads; name it "
                             "with --symbolize, or select what both sides have",
                             file);
    case GAP_NO_TREE:
        return string_format("the snapshot of %s lacks a tree, so only its whole heap is known; "
                             "record with --detailed-freq=1, or judge the stacks of another "
                             "moment with --allow-incomplete",
                             name);
    default:
        return describe_no_trend(result, gap);
    }
}
