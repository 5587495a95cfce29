#include "analysis/suspects/finding.h"

#include "analysis/accounts/meaning.h"
#include "analysis/accounts/untracked.h"
#include "model/logs/breakdowns.h"
#include "model/names/names.h"
#include "model/resident.h"
#include "owners.h"

/* Within less than this, a program that is still starting grows just as a leak does. */
#define SHORTEST_RUN NANOSECONDS_PER_SECOND

/* Growth gives way to the peak if it is slight both in itself and beside that. */
enum {
    SLIGHT_BYTES = 64 * 1000,
    SLIGHT_PARTS_OF_PEAK = 100,
};

/* The line of the user's that holds most at the peak. */
struct holder {
    int64_t amount; /* 0 if there is none */
    label_id label;
    struct file_line source;
    site_id site; /* its heaviest */
};

bool finding_is_offered(const struct trace *trace)
{
    return trace_has(trace, HAS_LIVE_HEAP) && !trace_base(trace);
}

static struct holder find_holder(const struct result *result)
{
    struct holder holder = { .site = NO_ID };
    metric_id peak = trace_metric_of_kind(result->trace, METRIC_PEAK);
    if (peak == NO_ID || untracked_of(result, peak).row)
        return holder;

    struct owners owners = owners_find(result, HIDDEN_OTHERS);
    struct site_column column = result_column(result, peak);
    const owner_id *of_site = owners.groups.of_site;
    int64_t *amounts = NEW_ARRAY(int64_t, owners.groups.count);
    for (site_id site = 0; site < result->sites->count; site++)
        if (of_site[site] != NO_ID)
            amounts[of_site[site]] += site_column_cost(column, site);

    for (site_id site = 0; site < result->sites->count; site++) {
        int64_t amount = of_site[site] == NO_ID ? 0 : amounts[of_site[site]];
        if (amount <= 0 || amount < holder.amount ||
            (amount == holder.amount &&
             site_column_cost(column, site) <= site_column_cost(column, holder.site)))
            continue;
        struct owner owner = owners.all.items[of_site[site]];
        holder = (struct holder){ amount, owner.label, source_of_frame(result->trace, owner.frame),
                                  site };
    }
    free(amounts);
    owners_free(&owners);
    return holder;
}

node_id finding_peak_node(const struct result *result)
{
    struct holder holder = find_holder(result);
    if (holder.amount == 0)
        return NO_ID;
    node_id through = owner_node(result->tree->shape, holder.site, holder.label);
    return suspect_node(result, &(struct suspect){ .site = holder.site, .through = through });
}

static int64_t visible_peak(const struct result *result)
{
    metric_id peak = trace_metric_of_kind(result->trace, METRIC_PEAK);
    return peak == NO_ID
               ? 0
               : tree_weight(result->tree, result_weights(result, peak), result->top).total;
}

static bool is_too_short(const struct result *result)
{
    double unit = unit_nanoseconds(&trace_subject(result->trace)->axis);
    return unit > 0 && (double)(result->range.to - result->range.from) * unit < SHORTEST_RUN;
}

static bool has_few_trees(const struct recording *recording)
{
    size_t count = breakdown_count(recording, WHOLE_RUN);
    return count > 0 && count < TREND_LEAST_SNAPSHOTS;
}

/* What may be said where no more than a slight amount was seen to grow. The caller frees it. */
static char *word_lack_of_growth(const struct result *result, int64_t grown, bool is_noisy)
{
    int64_t unplaced = suspects_unplaced_growth(result);
    if (unplaced > 0)
        return string_format("%s grew without stacks", format_bytes(unplaced).text);
    if (resident_is_excessive(result->trace))
        return string_copy("Most RSS is unrecorded");
    ARRAY_EACH (recording, result->trace->recordings) {
        if (recording->is_incomplete && !recording->is_partial)
            return string_copy("Too incomplete for trends");
        if (has_few_trees(recording))
            return string_format("Too few %s for trends",
                                 recording->series.snapshot_count > 0 ? "snapshots" : "trees");
    }
    if (is_noisy)
        return string_copy("No growth beyond sampling noise");
    if (grown > 0)
        return string_format("Only %s is growing", format_bytes(grown).text);
    return string_format("No steady growth %s", trace_is_partial(result->trace) ? "yet" : "here");
}

static void name_line(struct finding *finding, const struct result *result, label_id label,
                      struct file_line source)
{
    struct span name = name_bare(result_name(result, label));
    finding->name = string_format("%.*s", (int)name.length, name.start);
    finding->place = file_line_format(source, false);
    if (*finding->place)
        string_replace(&finding->place, string_format(" (%s)", finding->place));
}

static struct finding of_growth(const struct result *result, const struct suspects *suspects)
{
    const struct suspect *fastest = &suspects->ranked.items[0];
    const struct unit *axis = &trace_subject(result->trace)->axis;
    size_t others = suspects->growing_count - 1;
    struct finding finding = {
        .kind = FINDING_GROWTH,
        .lead = string_copy(""),
        .claim = string_format(" %s growing: %s", fastest->trend.has_clean_up ? "kept" : "keeps",
                               suspect_format_rate(result->trace, fastest).text),
        .detail = string_format(" since %s", format_with_unit(axis, fastest->since).text),
        .aside = others > 0 ? string_format("; %zu more grow%s", others, others == 1 ? "s" : "")
                            : string_copy(""),
    };
    name_line(&finding, result, fastest->label, fastest->source);
    return finding;
}

static struct finding of_rise(const struct result *result, const struct suspect *steepest)
{
    bool is_series = trace_subject(result->trace)->series.snapshot_count > 0;
    struct finding finding = {
        .kind = FINDING_GROWTH,
        .lead = string_format("Too few %s for trends; ", is_series ? "snapshots" : "trees"),
        .claim = string_copy(" rose in each"),
        .detail = string_format(": %s", suspect_format_rate(result->trace, steepest).text),
        .aside = string_copy(""),
    };
    name_line(&finding, result, steepest->label, steepest->source);
    return finding;
}

/* Takes over the words on growth. */
static struct finding of_peak(const struct result *result, char *growth)
{
    struct holder holder = find_holder(result);
    int64_t peak = visible_peak(result);
    if (holder.amount == 0 || holder.amount > peak)
        return (struct finding){ .lead = growth };

    metric_id metric = trace_metric_of_kind(result->trace, METRIC_PEAK);
    struct finding finding = {
        .kind = FINDING_PEAK,
        .lead = string_format("%s; ", growth),
        .claim = string_format(" made %s of the %s", format_percent(holder.amount, peak).text,
                               meaning_of(result, metric).word),
        .detail = string_format(" of %s", format_bytes(peak).text),
        .aside = string_copy(""),
    };
    name_line(&finding, result, holder.label, holder.source);
    free(growth);
    return finding;
}

/* As in a compiler: the peak is long past, and the last phase builds a little until the exit. */
static bool is_last_phase(const struct result *result, const struct suspects *suspects,
                          int64_t grown)
{
    int64_t held = 0;
    ARRAY_EACH (suspect, suspects->ranked)
        held += suspect->trend.held;

    int64_t peak = visible_peak(result);
    struct trend fastest = suspects->ranked.items[0].trend;
    return fastest.has_clean_up && slice_start(fastest.since) >= 2.0 / 3 &&
           fastest.held < peak / SLIGHT_PARTS_OF_PEAK && grown < peak / 10 && held < peak / 2;
}

struct finding finding_of(const struct result *result, const struct suspects *suspects)
{
    int64_t slight = MIN(SLIGHT_BYTES, visible_peak(result) / SLIGHT_PARTS_OF_PEAK);
    if (suspects->ranked.count > 0 && suspects->ranked.items[0].trend.rise > slight)
        return of_rise(result, &suspects->ranked.items[0]);
    if (is_too_short(result))
        return of_peak(result, string_copy("Too short for trends"));

    int64_t grown = 0;
    ARRAY_EACH (suspect, suspects->ranked)
        grown += suspect->trend.shape == TREND_GROWING ? suspect->trend.held : 0;
    if (suspects->growing_count == 0 || is_last_phase(result, suspects, grown) || grown < slight)
        return of_peak(result, word_lack_of_growth(result, grown, suspects->doubtful_rate > 0));
    return of_growth(result, suspects);
}

void finding_free(struct finding *finding)
{
    free(finding->lead);
    free(finding->name);
    free(finding->place);
    free(finding->claim);
    free(finding->detail);
    free(finding->aside);
    *finding = (struct finding){ 0 };
}
