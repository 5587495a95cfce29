#include "counters.h"
#include "io/output.h"
#include "model/joining/combine.h"
#include "readers/load.h"

#include <sys/stat.h>

#define EXTENSION ".counters"

static const char *const trace_extensions[] = { ".zst", ".gz" };

/* The caller frees it. NULL if the path lacks the old extension. Former files pair up too. */
static char *with_extension(const char *path, const char *old, const char *new)
{
    struct span stem = span_of(path);
    const char *age = span_take_suffix(&stem, FORMER_SUFFIX) ? FORMER_SUFFIX : "";
    if (!span_take_suffix(&stem, old))
        return NULL;
    return string_format("%.*s%s%s", (int)stem.length, stem.start, new, age);
}

/* Leaves *donor NULL if the file has nothing to give. */
static bool load_donor(const char *path, struct trace **donor, struct error *error)
{
    struct input input;
    if (!input_open(&input, path, NULL, error))
        return false;

    struct builder *builder = builder_new(path, NULL);
    bool stands_alone;
    bool is_read = counters_read(&input, builder, &stands_alone, error);
    input_close(&input);
    if (!is_read || stands_alone || builder_trace(builder)->counters.count == 0) {
        builder_abandon(builder);
        return is_read;
    }
    *donor = builder_finish(builder, error);
    return *donor != NULL;
}

static bool adopt_file(struct trace *trace, const char *path, growing_counters *growing,
                       struct error *error)
{
    bool stands_alone = false;
    struct trace *donor = growing ? growing_counters_read(growing, path, &stands_alone) : NULL;
    if (!donor && !load_donor(path, &donor, error))
        return false;
    if (!donor || stands_alone) {
        trace_free(donor);
        return true;
    }

    const char *objection = pairing_objection(trace, donor);
    if (!objection)
        return trace_adopt_counters(trace, donor, error);
    string_list_format(&trace->warnings,
                       "%s does not join by itself: %s; open it alone, or add it with "
                       "--counters",
                       path, objection);
    trace_free(donor);
    return true;
}

void counters_add_beside(struct trace *trace, const char *trace_path, growing_counters *growing)
{
    if (text_equals(trace_subject(trace)->format, counters_reader.name))
        string_list_add(&trace->counter_files, trace_path);
    for (size_t i = 0; i < COUNT_OF(trace_extensions); i++) {
        char *path = with_extension(trace_path, trace_extensions[i], EXTENSION);
        struct stat status;
        struct error error;
        if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
            !adopt_file(trace, path, growing, &error))
            string_list_format(&trace->warnings, "%s is left out: %s", path, error.message);
        free(path);
    }
}

void counters_add_named(struct trace *trace, const string_list *named, growing_counters *growing)
{
    ARRAY_EACH (path, *named) {
        bool is_added = false;
        ARRAY_EACH (added, trace->counter_files)
            is_added |= paths_are_same_file(*added, *path);
        if (is_added)
            continue;
        bool stands_alone;
        struct error ignored;
        struct trace *donor = growing_counters_read(growing, *path, &stands_alone);
        if (!donor || !trace_adopt_counters(trace, donor, &ignored))
            return;
    }
}

static uint64_t mix_edition(uint64_t edition, const char *path)
{
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return edition;
    uint64_t date = hash_mix((uint64_t)status.st_mtim.tv_sec, (uint64_t)status.st_mtim.tv_nsec);
    return hash_mix(hash_mix(edition, date), (uint64_t)status.st_size);
}

uint64_t counters_edition(const char *trace_path, const string_list *named)
{
    uint64_t edition = 0;
    for (size_t i = 0; i < COUNT_OF(trace_extensions); i++) {
        char *path = with_extension(trace_path, trace_extensions[i], EXTENSION);
        edition = mix_edition(edition, path);
        free(path);
    }
    ARRAY_EACH (path, *named)
        edition = mix_edition(edition, *path);
    return edition;
}

bool counters_accompany_trace(const char *path)
{
    bool has_trace = false;
    for (size_t i = 0; i < COUNT_OF(trace_extensions) && !has_trace; i++) {
        char *trace_path = with_extension(path, EXTENSION, trace_extensions[i]);
        has_trace = trace_path && trace_format(trace_path, false) &&
                    !pairing_marks_differ(trace_path, path);
        free(trace_path);
    }
    return has_trace;
}
