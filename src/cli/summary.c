#include "export/summary.h"

#include "batch.h"

static enum exit_status write_summary(const struct result *result, const struct request *request,
                                      FILE *out, struct error *error)
{
    (void)error;
    if (request->is_json)
        summary_write_json(result, out);
    else
        summary_write_text(result, out);
    return STATUS_SUCCESS;
}

static enum exit_status run(const struct request *request, struct error *error)
{
    return batch_run(request, write_summary, error);
}

static const struct example examples[] = {
    { "summary heaptrack.app.1234.zst", "every metric's total, and the functions that leak most" },
    { "summary --suppressions known.supp app.zst", "what each rule hides, and which are unused" },
    { "summary --json app.zst", "exact figures for a script" },
    { 0 },
};

static const struct known_option options[] = {
    { "json", OPTION_SWITCH, NULL, "write JSON", REQUEST_FIELD(is_json) },
    { .name = "" },
};

const struct command summary_command = {
    .name = "summary",
    .purpose = "print the totals, top functions and rules",
    .examples = examples,
    .options = options,
    .run = run,
};
