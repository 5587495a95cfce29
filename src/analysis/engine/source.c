#include "analysis/engine/source.h"

#include "base/secrets.h"
#include "gathering.h"
#include "io/output.h"
#include "model/joining/combine.h"
#include "model/leak_kinds.h"
#include "readings.h"
#include "rules/matcher.h"

static void mask_string(struct trace *trace, string_id *id)
{
    char *masked = secrets_mask(trace_text(trace, *id));
    if (!text_equals(masked, trace_text(trace, *id)))
        *id = string_table_intern(&trace->strings, span_of(masked));
    free(masked);
}

/* Secrets leave a trace as soon as it is read, so that no screen or export can show one. */
static void trace_mask_secrets(struct trace *trace)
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

/* A reader's message may quote the line that it could not read. */
static void error_mask_secrets(struct error *error)
{
    char *masked = secrets_mask(error->message);
    error_format(error, "%s", masked);
    free(masked);
}

static struct trace *combine_readings(const struct reading *readings, size_t count,
                                      struct error *error)
{
    struct signed_trace *parts = NEW_ARRAY(struct signed_trace, count);
    bool are_read = true;
    for (size_t i = 0; i < count; i++) {
        parts[i] = (struct signed_trace){ readings[i].trace, readings[i].is_base };
        if (are_read && !readings[i].trace) {
            *error = readings[i].error;
            are_read = false;
        }
    }

    struct trace *trace = are_read ? trace_combine(parts, count, error) : NULL;
    for (size_t i = 0; i < count && !are_read; i++)
        trace_free(parts[i].trace);
    free(parts);
    return trace;
}

struct reading *readings_new(const struct query *query, size_t *count)
{
    size_t base_count = query->base != NULL;
    *count = base_count + query->files.count;
    struct reading *readings = NEW_ARRAY(struct reading, *count);
    for (size_t i = 0; i < *count; i++)
        readings[i] = (struct reading){
            .path = i < base_count ? query->base : query->files.items[i - base_count],
            .is_base = i < base_count,
        };
    return readings;
}

/* Any other fault is for the loader to name. */
bool path_is_pipe(const char *path)
{
    struct stat status;
    return text_equals(path, "-") || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

static bool add_counters(struct trace *trace, const char *path, trace_loader *load,
                         struct progress *progress, struct error *error)
{
    ARRAY_EACH (added, trace->counter_files)
        if (paths_are_same_file(*added, path))
            return true;
    struct trace *donor = load(path, progress, error);
    return donor && trace_adopt_counters(trace, donor, error);
}

/* A pipe is left for the end. A file may yet be empty, so until then a fault is only a warning. */
static void add_counters_so_far(struct trace *trace, const char *path, trace_loader *load)
{
    struct error error;
    if (!path_is_pipe(path) && !add_counters(trace, path, load, NULL, &error))
        string_list_format(&trace->warnings, "counters are left out for now: %s", error.message);
}

/* The one pointer through which a source's trace could change serves only to free it. */
struct owning_source {
    struct source source;
    struct trace *trace;
};

static void clear_source(void *value)
{
    struct owning_source *owning = value;
    labels_free(&owning->source.labels);
    trace_free(owning->trace);
    shared_release(owning->source.unnamed);
}

struct source *source_new(struct trace *trace)
{
    struct owning_source *owning = NEW_SHARED(struct owning_source, clear_source);
    struct source *source = &owning->source;
    source->trace = owning->trace = trace;
    labels_init(&source->labels, trace);
    return source;
}

struct source *source_of_readings(struct reading *readings, size_t count, const struct query *query,
                                  trace_loader *load, struct progress *progress,
                                  struct error *error)
{
    for (size_t i = 0; i < count && !query->has_full_command; i++) {
        if (readings[i].trace)
            trace_mask_secrets(readings[i].trace);
        else
            error_mask_secrets(&readings[i].error);
    }
    struct trace *trace = combine_readings(readings, count, error);
    if (!trace)
        return NULL;
    gathering_warn_of_sum(trace, query->series);

    ARRAY_EACH (path, query->counter_files) {
        if (trace_is_partial(trace)) {
            add_counters_so_far(trace, *path, load);
        } else if (!add_counters(trace, *path, load, progress, error)) {
            trace_free(trace);
            return NULL;
        }
    }

    struct source *source = source_new(trace);
    source->load = load;
    return source;
}

struct source *source_open(const struct query *query, trace_loader *load, struct progress *progress,
                           struct error *error)
{
    size_t count;
    struct reading *readings = readings_new(query, &count);
    progress_restart(progress, 0);
    count = readings_load(readings, count, query->series, load, progress);
    struct source *source = source_of_readings(readings, count, query, load, progress, error);
    free(readings);
    return source;
}

/* The explorer names unasked, and the "reproduce" line must do the same. */
static void note_naming(const struct source *source, struct query *query)
{
    if (source->unnamed)
        query->symbolizing = SYMBOLIZING_ON;
}

void source_complete_query(const struct source *source, struct query *query)
{
    note_naming(source, query);
    const struct trace *trace = source->trace;
    query->rules.knows_allocators = trace_records_allocators(trace);
    query->rules.knows_leak_kinds = trace_has_leak_kinds(trace);
    rule_list_complete(&query->rules, &trace->embedded_rules, &trace->builtin_rules);
    if (query->hidden_by && rule_list_find(&query->rules, query->hidden_by) == NO_ID) {
        rule_id id = rule_list_add(&query->rules, query->hidden_by, RULE_FROM_OPTION);
        query->rules.rules.items[id].is_enabled = false;
    }
    if (!query->metric)
        query->metric = string_copy(trace->metrics.items[trace->default_metric].name);
}

void source_inherit_query(const struct source *source, struct query *query)
{
    note_naming(source, query);
    string_list added = { 0 };
    ARRAY_EACH (line, source->trace->embedded_rules)
        if (!string_list_has(&query->rules.embedded_lines, *line))
            string_list_add(&added, *line);
    if (added.count > 0)
        rule_list_complete(&query->rules, &added, &(string_list){ 0 });
    string_list_free(&added);
}

struct source *source_reopen(const struct source *old, const struct query *query,
                             struct progress *progress, struct error *error)
{
    if (!old->load) {
        error_format(error, "this trace was not read from a file");
        return NULL;
    }
    ARRAY_EACH (recording, old->trace->recordings) {
        if (path_is_pipe(recording->path)) {
            error_format(error, "%s is a pipe, read only once; open a file instead",
                         recording_name(recording));
            return NULL;
        }
    }

    return source_open(query, old->load, progress, error);
}
