#include "masking.h"

#include "base/secrets.h"

static void mask_string(struct trace *trace, string_id *id)
{
    char *masked = secrets_mask(trace_text(trace, *id));
    if (!text_equals(masked, trace_text(trace, *id)))
        *id = string_table_intern(&trace->strings, span_of(masked));
    free(masked);
}

void trace_mask_secrets(struct trace *trace)
{
    ARRAY_EACH (recording, trace->recordings)
        if (recording->command)
            string_replace(&recording->command, secrets_mask(recording->command));
    ARRAY_EACH (warning, trace->warnings)
        string_replace(warning, secrets_mask(*warning));
    ARRAY_EACH (track, trace->tracks)
        mask_string(trace, &track->label);

    /* py-spy roots each stack at `process 12:"COMMAND"`. */
    ARRAY_EACH (function, trace->functions)
        if (text_starts_with(trace_text(trace, function->name), "process "))
            mask_string(trace, &function->name);
}

void error_mask_secrets(struct error *error)
{
    char *masked = secrets_mask(error->message);
    error_format(error, "%s", masked);
    free(masked);
}
