/* The report's opening lines and its summary. */
#include "report.h"

#include "../syntax/escape.h"
#include "analysis/accounts/account.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    SUPPRESSION_COLUMN = 16
};

struct amount_text report_bytes(int64_t bytes)
{
    static const char prefixes[] = "BKMGT";
    const char *prefix = prefixes;
    double scaled = (double)bytes;
    for (; prefix[1] && fabs(scaled) > 1000; prefix++)
        scaled /= 1000;

    struct amount_text shown;
    snprintf(shown.text, sizeof shown.text, "%.*f%c", prefix == prefixes ? 0 : 2, scaled, *prefix);
    return shown;
}

static void write_command(FILE *out, const struct recording *recording)
{
    if (recording && recording->command)
        line_write(out, "Debuggee command was: ", recording->command);
}

static void write_suppressions(const struct report *report)
{
    const struct rule_list *list = &report->result->query.rules;
    struct rule_account *accounts = account_of_rules(report->result, ROOT_NODE);
    fprintf(report->out, "Suppressions used:\n%*s %*s pattern\n", SUPPRESSION_COLUMN, "matches",
            SUPPRESSION_COLUMN, "leaked");
    for (rule_id id = 0; id < list->rules.count; id++) {
        struct class_amount credited = accounts[id].effect.credited;
        const struct rule *rule = &list->rules.items[id];
        if (credited.stacks == 0 || rule_action_of(rule) == RULE_KEEP)
            continue;

        /* This table alone spells its units out: 3.22KB. */
        struct amount_text bytes = report_bytes(credited.amount);
        const char *ending = strchr(bytes.text, 'B') ? "" : "B";
        fprintf(report->out, "%*" PRId64 " %*s%s ", SUPPRESSION_COLUMN, credited.stacks,
                SUPPRESSION_COLUMN - (int)strlen(ending), bytes.text, ending);
        size_t skipped = text_starts_with(rule->text, "leak:") ? strlen("leak:") : 0;
        line_write(report->out, "", rule->text + skipped);
    }
    free(accounts);
}

static void write_rate(FILE *out, const char *title, int64_t count, int64_t milliseconds)
{
    double per_second = (double)count * (milliseconds != 0 ? 1000.0 / (double)milliseconds : 1);
    fprintf(out, "%s: %" PRId64 " (%" PRId64 "/s)\n", title, count, (int64_t)per_second);
}

static void write_bytes(FILE *out, const char *title, int64_t bytes)
{
    fprintf(out, "%s: %s\n", title, report_bytes(bytes).text);
}

static void write_summary(const struct report *report)
{
    const struct trace *trace = report->result->trace;
    const struct recording *base = trace_base(trace);
    int64_t milliseconds =
        (trace_duration(trace) - (base ? base->duration : 0)) / NANOSECONDS_PER_MILLISECOND;
    struct metric_account totals[PRINT_COST_COUNT];
    for (enum print_cost cost = 0; cost < PRINT_COST_COUNT; cost++)
        totals[cost] = account_of_metric(report->result, print_metric(trace, cost), ROOT_NODE);

    /* heaptrack_print has six decimals here unless it has listed something. */
    fprintf(report->out, "total runtime: %.*fs.\n", report->has_entries ? 2 : 6,
            (double)milliseconds / 1000);
    write_rate(report->out, "calls to allocation functions", totals[PRINT_ALLOCATIONS].visible,
               milliseconds);
    write_rate(report->out, "temporary memory allocations", totals[PRINT_TEMPORARY].visible,
               milliseconds);
    write_bytes(report->out, "peak heap memory consumption", totals[PRINT_PEAK].visible);
    write_bytes(report->out, "peak RSS (including heaptrack overhead)",
                trace_peak_rss(trace) - (base ? base->peak_rss : 0));
    write_bytes(report->out, "total memory leaked", totals[PRINT_LEAKED].visible);
    if (totals[PRINT_LEAKED].suppressed == 0)
        return;

    write_bytes(report->out, "suppressed leaks", totals[PRINT_LEAKED].suppressed);
    if (report->options->lists_suppressions)
        write_suppressions(report);
}

bool print_report(const struct result *result, const struct print_options *options, FILE *out,
                  struct error *error)
{
    (void)error;
    struct report report = { .result = result, .options = options, .out = out };
    write_command(out, trace_subject(result->trace));
    write_command(out, trace_base(result->trace));
    fputs("finished reading file, now analyzing data:\n\n", out);
    report_write_sections(&report);
    write_summary(&report);
    return true;
}
