#include "export/check.h"

#include "batch.h"
#include "option_table.h"

static string_list limit_starts(void)
{
    string_list starts = usual_metric_names("=");
    string_list_add(&starts, "growth=");
    string_list_add(&starts, "rss=");
    return starts;
}

static enum exit_status write_verdicts(const struct result *result, const struct request *request,
                                       FILE *out, struct error *error)
{
    bool is_exceeded;
    if (!check_write(result, &request->check, out, &is_exceeded, error))
        return STATUS_UNUSABLE;
    return is_exceeded ? STATUS_EXCEEDED : STATUS_SUCCESS;
}

static enum exit_status run(const struct request *request, struct error *error)
{
    if (request->check.limits.count == 0) {
        error_format(error, "check needs a limit, such as --max leaked=1MB");
        return STATUS_UNUSABLE;
    }
    ARRAY_EACH (limit, request->check.limits)
        if (!check_limit_syntax(*limit, &request->query, error))
            return STATUS_UNUSABLE;
    return batch_run(request, write_verdicts, error);
}

static const struct example examples[] = {
    { "check --max leaked=1MB --suppressions known.supp app.zst",
      "fail if more leaks than that, the known leaks aside" },
    { "check --max growth=1MB/min --max rss=2GB app.zst",
      "fail if a line keeps growing faster than that, or peak RSS is higher" },
    { "check --max allocations=5% --diff before.zst after.zst",
      "fail if the number of allocations has grown by more than that" },
    { 0 },
};

static const struct known_option options[] = {
    { "max", OPTION_TEXT, "METRIC=AMOUNT", "or growth, or rss; in a diff the change, also in %",
      REQUEST_FIELD(check.limits), .choices = limit_starts },
    { "allow-incomplete", OPTION_SWITCH, NULL, "judge a cut-off or damaged trace too",
      REQUEST_FIELD(check.allows_incomplete) },
    { "json", OPTION_SWITCH, NULL, "write JSON", REQUEST_FIELD(check.is_json) },
    { .name = "" },
};

const struct command check_command = {
    .name = "check",
    .purpose = "exit with 1 if a figure is over its limit",
    .examples = examples,
    .options = options,
    .run = run,
};
