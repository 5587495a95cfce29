/* From a query's files to an analysis. The files are read at once, each on its own thread. */
#include "analysis/analysis.h"
#include "base/thread.h"
#include "model/combine.h"

#include <sys/stat.h>

struct reading {
    const char *path;
    bool is_base;
    trace_loader *load;
    struct progress *progress;
    pthread_t thread;

    struct trace *trace;
    struct error error;
};

static void *read_file(void *argument)
{
    struct reading *reading = argument;
    reading->trace = reading->load(reading->path, reading->progress, &reading->error);
    return NULL;
}

static struct trace *read_and_combine(struct reading *readings, size_t count, struct error *error)
{
    for (size_t i = 1; i < count; i++)
        readings[i].thread = thread_start(read_file, &readings[i]);
    read_file(&readings[0]);
    for (size_t i = 1; i < count; i++)
        pthread_join(readings[i].thread, NULL);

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

static struct trace *read_files(const struct query *query, trace_loader *load,
                                struct progress *progress, struct error *error)
{
    size_t base_count = query->base != NULL;
    size_t count = base_count + query->files.count;
    struct reading *readings = NEW_ARRAY(struct reading, count);
    for (size_t i = 0; i < count; i++)
        readings[i] = (struct reading){
            .path = i < base_count ? query->base : query->files.items[i - base_count],
            .is_base = i < base_count,
            .load = load,
            .progress = progress,
        };

    progress_restart(progress, 0);
    struct trace *trace = read_and_combine(readings, count, error);
    free(readings);
    return trace;
}

typedef void query_completer(const struct analysis *analysis, struct query *query);

static struct analysis *open_with(const struct query *query, trace_loader *load,
                                  query_completer *complete, struct progress *progress,
                                  struct error *error)
{
    struct trace *trace = read_files(query, load, progress, error);
    if (!trace)
        return NULL;

    struct analysis *analysis = analysis_new(trace);
    analysis->load = load;
    struct query completed = query_copy(query);
    complete(analysis, &completed);
    if (!analysis_apply(analysis, &completed, progress, error)) {
        analysis_free(analysis);
        analysis = NULL;
    }
    query_free(&completed);
    return analysis;
}

struct analysis *analysis_open(const struct query *query, trace_loader *load,
                               struct progress *progress, struct error *error)
{
    return open_with(query, load, analysis_complete_query, progress, error);
}

/* The rules that the query has stay as the user switched them. */
static void add_new_embedded_rules(const struct analysis *analysis, struct query *query)
{
    string_list added = { 0 };
    ARRAY_EACH (line, analysis->trace->embedded_rules)
        if (!string_list_has(&query->rules.embedded_lines, *line))
            string_list_add(&added, *line);
    if (added.count > 0)
        rule_list_complete(&query->rules, &added, &(string_list){ 0 });
    string_list_free(&added);
}

/* Any other fault is for the loader to name. */
static bool is_pipe(const char *path)
{
    struct stat status;
    return text_equals(path, "-") || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

struct analysis *analysis_reopen(const struct analysis *old, const struct query *query,
                                 struct progress *progress, struct error *error)
{
    if (!old->load) {
        error_format(error, "this trace was not read from a file");
        return NULL;
    }
    ARRAY_EACH (recording, old->trace->recordings) {
        if (is_pipe(recording->path)) {
            error_format(error, "%s is a pipe, read only once; open a file instead",
                         recording_name(recording));
            return NULL;
        }
    }

    struct analysis *fresh = open_with(query, old->load, add_new_embedded_rules, progress, error);
    if (fresh)
        fresh->revision += old->revision;
    return fresh;
}
