/* A suspect in words, the same on screen and in exports. */
#include "analysis/suspects/suspects.h"

#include "analysis/time/time_range.h"

static struct amount_text format_rate(const struct trace *trace, bool grows, int64_t amount)
{
    struct amount_text rate = { "" };
    if (grows)
        snprintf(rate.text, sizeof rate.text, "%.30s/%s",
                 amount > 0 ? format_bytes(amount).text : "<1 B", suspects_period(trace).symbol);
    return rate;
}

struct amount_text suspect_format_rate(const struct trace *trace, const struct suspect *suspect)
{
    if (suspect->trend.shape == TREND_RISING) {
        struct amount_text rise;
        snprintf(rise.text, sizeof rise.text, "+%.30s", format_bytes(suspect->trend.rise).text);
        return rise;
    }
    return format_rate(trace, suspect->trend.shape == TREND_GROWING, suspect->rate);
}

struct amount_text suspect_format_rate_before(const struct trace *trace,
                                              const struct suspect *suspect)
{
    return format_rate(trace, suspect->grew_before, suspect->rate_before);
}

const char *suspect_shape_name(const struct suspect *suspect)
{
    return suspect_is_gone(suspect) ? "gone" : trend_shape_name(suspect->trend.shape);
}

static const char *describe_shape(struct trend trend)
{
    if (trend.shape == TREND_SPIKE)
        return "Rose briefly and fell again";
    if (trend.shape == TREND_START_UP)
        return "There from early on";
    if (trend.shape == TREND_RISING)
        return "Rose with each snapshot, but they are too few for a trend";
    if (trend.shape == TREND_UNCLEAR)
        return "Too little was recorded for a trend";
    static const char *const motions[] = {
        [MOTION_LEVELLED] = "Grew, then levelled off",
        [MOTION_ROSE_LATE] = "Jumped just before the end",
        [MOTION_SWINGS] = "Rises and falls",
        [MOTION_SHRANK] = "Has shrunk",
    };
    return motions[trend.motion];
}

char *suspect_format_verdict(const struct trace *trace, const struct suspect *suspect)
{
    if (suspect_is_gone(suspect))
        return string_copy("Grew in the base, and matches no suspect of the newer trace");

    struct trend trend = suspect->trend;
    char *text =
        trend.shape != TREND_GROWING
            ? string_copy(describe_shape(trend))
            : string_format("%s since %s", trend.has_clean_up ? "Grew" : "Growing like a leak",
                            format_with_unit(time_axis(trace), suspect->since).text);
    struct amount_text held = format_bytes(trend.held);
    struct amount_text highest = format_bytes(trend.highest);
    string_replace(&text,
                   string_format(trend.has_clean_up ? "%s: held %s until the exit" : "%s: holds %s",
                                 text, held.text));
    if (!text_equals(held.text, highest.text))
        string_replace(&text, string_format("%s, at most %s", text, highest.text));
    return text;
}

struct amount_text suspect_format_since(const struct trace *trace, const struct suspect *suspect)
{
    if (suspect->trend.shape != TREND_GROWING)
        return (struct amount_text){ "" };
    return format_amount(&trace_subject(trace)->axis, suspect->since);
}

char *suspect_format_place(const struct result *result, const struct suspect *suspect,
                           bool has_directories)
{
    char *place = file_line_or_call_format(suspect->source, has_directories);
    if (suspect->allocator != NO_ID)
        string_replace(&place, string_format("%s%svia %s", place, *place ? "  " : "",
                                             result_name(result, suspect->allocator)));
    if (suspect->partner_count > 0)
        string_replace(&place,
                       string_format("%s%sin turn with %s other line%s", place, *place ? "  " : "",
                                     format_count(suspect->partner_count).text,
                                     text_plural(suspect->partner_count)));
    return place;
}
