/* The query's stacks as a gzipped pprof profile, for pprof and for stackdive to read again. */
#include "../writers.h"
#include "draft.h"
#include "io/packing.h"

void draft_write_comment(struct profile_draft *draft, char *text)
{
    wire_put_number(&draft->profile, PROFILE_COMMENT, draft_string(draft, text));
    free(text);
}

/* pprof prints comments as they are. */
static void write_printable_comment(struct profile_draft *draft, const char *heading,
                                    const char *text)
{
    char *printable = text_printable(text);
    draft_write_comment(draft, string_format("%s%s", heading, printable));
    free(printable);
}

static void write_facts(struct profile_draft *draft)
{
    const struct result *result = draft->result;
    const struct recording *subject = trace_subject(result->trace);
    write_printable_comment(draft, "", draft->job->reproduce);
    if (subject->command)
        write_printable_comment(draft, PPROF_NOTE_COMMAND, subject->command);

    string_list warnings = export_stored_warnings(result, EVERY_METRIC);
    ARRAY_EACH (warning, warnings)
        write_printable_comment(draft, PPROF_NOTE_WARNING, *warning);
    string_list_free(&warnings);

    instant duration = MIN(result->range.to, trace_duration(result->trace)) - result->range.from;
    if (unit_nanoseconds(&subject->axis) == 1 && duration > 0)
        wire_put_number(&draft->profile, PROFILE_DURATION, (uint64_t)duration);
}

/* The strings go first, so that a copy that was cut off still opens. */
static bool write_out(struct profile_draft *draft, struct error *error)
{
    wire_buffer strings = { 0 };
    for (string_id id = 0; id < draft->strings.starts.count; id++)
        wire_put_bytes(&strings, PROFILE_STRING, span_of(string_table_text(&draft->strings, id)));

    bool fits = strings.count + draft->profile.count <= PPROF_SIZE_LIMIT;
    const struct span parts[] = { { strings.items, strings.count },
                                  { draft->profile.items, draft->profile.count } };
    if (fits)
        packing_write_gzip(parts, COUNT_OF(parts), draft->job->out, draft->job->progress);
    ARRAY_FREE(strings);
    return fits || error_set(error,
                             "the profile would be larger than the limit of %d GiB; shorten its "
                             "stacks with --squeeze or --collapse, or choose a --subtree",
                             PPROF_SIZE_LIMIT >> 30);
}

static void draft_free(struct profile_draft *draft)
{
    ARRAY_FREE(draft->profile);
    ARRAY_FREE(draft->message);
    ARRAY_FREE(draft->part);
    string_table_free(&draft->strings);
    id_map_free(&draft->mappings);
    id_map_free(&draft->functions);
    id_map_free(&draft->locations);
    free(draft->recent);
    string_table_free(&draft->stacks);
    id_map_free(&draft->samples);
    ARRAY_FREE(draft->sample_sites);
    ARRAY_FREE(draft->values);
}

bool pprof_write(const struct export_job *job, struct error *error)
{
    struct profile_draft draft = {
        .job = job,
        .result = job->result,
        .recent = NEW_ARRAY(struct recent_location, job->result->trace->frames.count),
    };
    string_table_init(&draft.strings);
    string_table_init(&draft.stacks);

    /* pprof takes the first mapping for the program, and a trace does not say which that is. */
    draft_mapping(&draft, "");

    bool is_written = draft_gather_samples(&draft, error);
    if (is_written) {
        draft_write_metrics(&draft);
        write_facts(&draft);
        draft_write_samples(&draft);
        is_written = write_out(&draft, error);
    }
    draft_free(&draft);
    return is_written;
}
