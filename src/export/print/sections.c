/* The report's lists of backtraces, one for each cost. */
#include "../syntax/escape.h"
#include "report.h"

#include <inttypes.h>

enum {
    INDENT = 2
};

static const struct wording {
    const char *title;
    const char *of_entry;
    const char *of_backtrace; /* within a merged entry */
} wordings[PRINT_COST_COUNT] = {
    [PRINT_ALLOCATIONS] = { "MOST CALLS TO ALLOCATION FUNCTIONS", "calls to allocation functions",
                            "calls" },
    [PRINT_PEAK] = { "PEAK MEMORY CONSUMERS", "peak memory consumed", "consumed" },
    [PRINT_LEAKED] = { "MEMORY LEAKS", "leaked", "leaked" },
    [PRINT_TEMPORARY] = { "MOST TEMPORARY ALLOCATIONS", "temporary allocations",
                          "temporary allocations" },
};

struct section {
    struct report *report;
    const struct backtraces *backtraces;
    enum print_cost cost;
    FILE *out;
};

struct ranked {
    uint32_t id;
    int64_t magnitude;
};

/* The few costliest of millions, found without sorting them all. The caller frees `best`. */
struct ranking {
    size_t limit;
    int64_t bar; /* what a candidate must exceed */
    ARRAY(struct ranked) best;
};

static int compare_ranked(const void *left_item, const void *right_item)
{
    const struct ranked *left = left_item;
    const struct ranked *right = right_item;
    return left->magnitude != right->magnitude ? COMPARE(right->magnitude, left->magnitude)
                                               : COMPARE(left->id, right->id);
}

/* Leaves the best in order, the lower id first among equals. */
static void ranking_settle(struct ranking *ranking)
{
    ARRAY_SORT(ranking->best, compare_ranked);
    if (ranking->best.count > ranking->limit) {
        ranking->bar = ranking->best.items[ranking->limit].magnitude;
        ranking->best.count = ranking->limit;
    }
}

/* Offer ids in rising order. The sign does not matter, and a cost of zero never ranks. */
static void ranking_offer(struct ranking *ranking, uint32_t id, int64_t cost)
{
    if (amount_magnitude(cost) <= ranking->bar)
        return;
    ARRAY_PUSH(ranking->best, (struct ranked){ id, amount_magnitude(cost) });
    if (ranking->best.count / 2 > ranking->limit)
        ranking_settle(ranking);
}

static void write_amount(const struct section *section, int64_t amount)
{
    if (section->cost == PRINT_PEAK || section->cost == PRINT_LEAKED)
        fputs(report_bytes(amount).text, section->out);
    else
        fprintf(section->out, "%" PRId64, amount);
}

/* "3.20M consumed over 400 calls from" */
static void write_heading(const struct section *section, struct costs costs, const char *words)
{
    int64_t calls = costs.of[PRINT_ALLOCATIONS];
    write_amount(section, costs.of[section->cost]);
    fprintf(section->out, " %s ", words);
    if (section->cost == PRINT_ALLOCATIONS) {
        fprintf(section->out, "with %s peak consumption", report_bytes(costs.of[PRINT_PEAK]).text);
    } else if (section->cost == PRINT_TEMPORARY) {
        double percent = calls != 0 ? 100 * (double)costs.of[PRINT_TEMPORARY] / (double)calls : 0;
        fprintf(section->out, "of %" PRId64 " allocations in total (%.2f%%)", calls, percent);
    } else {
        fprintf(section->out, "over %" PRId64 " calls", calls);
    }
    fputs(" from", section->out);
    section->report->has_entries = true;
}

static void write_location(const struct section *section, location_id id, int indent)
{
    const struct result *result = section->report->result;
    const struct trace *trace = result->trace;
    const struct location *location = &trace->locations.items[id];
    FILE *out = section->out;
    for (uint32_t i = 0; i < location->frame_count; i++) {
        const struct frame *frame = &trace->frames.items[location->first_frame + i];
        char *name = backtrace_frame_name(result, location, frame);
        fprintf(out, "%*s%s\n", indent, "", name);
        free(name);

        if (frame->file != NO_STRING) {
            fprintf(out, "%*sat ", indent + INDENT, "");
            text_write_printable(out, trace_text(trace, frame->file));
            fprintf(out, ":%" PRIu32 "\n", frame->line);
        }
        if (i == 0) {
            string_id module = trace->functions.items[frame->function].module;
            fprintf(out, "%*sin ", indent + INDENT, "");
            line_write(out, "", module == NO_STRING ? "??" : trace_text(trace, module));
        }
    }
}

/* Locations are counted from the innermost, and `end` may lie past the outermost. */
static void write_locations(const struct section *section, site_id site, size_t first, size_t end,
                            int indent)
{
    id_list locations = { 0 };
    backtrace_unwind(section->report->result->sites, site, &locations);
    if (locations.count == 0 && first == 0)
        fprintf(section->out, "%*s??\n", indent, "");
    for (size_t i = first; i < MIN(end, locations.count); i++)
        write_location(section, locations.items[i], indent);
    ARRAY_FREE(locations);
}

static struct ranking rank_sites(const struct section *section, const id_list *sites, size_t limit)
{
    struct ranking ranking = { .limit = limit };
    ARRAY_EACH (site, *sites)
        ranking_offer(&ranking, *site, backtrace_cost(section->backtraces, *site, section->cost));
    ranking_settle(&ranking);
    return ranking;
}

static void write_unmerged(const struct section *section)
{
    struct ranking ranking =
        rank_sites(section, &section->backtraces->sites, section->report->options->entry_limit);
    for (size_t i = 0; i < ranking.best.count && !ferror(section->out); i++) {
        site_id site = ranking.best.items[i].id;
        write_heading(section, backtrace_costs(section->backtraces, site),
                      wordings[section->cost].of_entry);
        fputc('\n', section->out);
        write_locations(section, site, 0, SIZE_MAX, INDENT);
        fputc('\n', section->out);
    }
    fputc('\n', section->out);
    ARRAY_FREE(ranking.best);
}

static void write_group(const struct section *section, const struct backtrace_group *group)
{
    const struct wording *wording = &wordings[section->cost];
    size_t limit = section->report->options->backtrace_limit;
    struct ranking ranking = rank_sites(section, &group->sites, limit);
    write_heading(section, group->costs, wording->of_entry);
    fputc('\n', section->out);

    /* The sites of a diff may differ in their lines, and the last is of the newer trace. */
    bool is_diff = section->backtraces->is_diff;
    write_locations(section, is_diff ? ARRAY_LAST(group->sites) : group->sites.items[0], 0, 1, 0);

    int64_t rest = group->costs.of[section->cost];
    for (size_t i = 0; i < ranking.best.count && !ferror(section->out); i++) {
        site_id site = ranking.best.items[i].id;
        struct costs costs = backtrace_costs(section->backtraces, site);
        write_heading(section, costs, wording->of_backtrace);
        fputs(":\n", section->out);
        write_locations(section, site, 1, SIZE_MAX, 2 * INDENT);
        rest -= costs.of[section->cost];
    }
    if (group->sites.count > limit) {
        fputs("  and ", section->out);
        write_amount(section, rest);
        fprintf(section->out, " from %zu other places\n", group->sites.count - limit);
    }
    fputc('\n', section->out);
    ARRAY_FREE(ranking.best);
}

static void write_merged(const struct section *section, const backtrace_groups *groups)
{
    struct ranking ranking = { .limit = section->report->options->entry_limit };
    for (uint32_t group = 0; group < groups->count; group++)
        ranking_offer(&ranking, group, groups->items[group].costs.of[section->cost]);
    ranking_settle(&ranking);
    for (size_t i = 0; i < ranking.best.count && !ferror(section->out); i++)
        write_group(section, &groups->items[ranking.best.items[i].id]);
    ARRAY_FREE(ranking.best);
}

void report_write_sections(struct report *report)
{
    const struct print_options *options = report->options;
    struct backtraces backtraces = backtraces_find(report->result, options->filter);
    backtrace_groups groups =
        options->merges ? backtraces_merge(&backtraces) : (backtrace_groups){ 0 };
    for (enum print_cost cost = 0; cost < PRINT_COST_COUNT; cost++) {
        if (!options->has_section[cost])
            continue;

        struct section section = { report, &backtraces, cost, report->out };
        fprintf(report->out, "%s\n", wordings[cost].title);
        if (options->merges)
            write_merged(&section, &groups);
        else
            write_unmerged(&section);
        fputc('\n', report->out);
    }
    backtrace_groups_free(&groups);
    ARRAY_FREE(backtraces.sites);
}
