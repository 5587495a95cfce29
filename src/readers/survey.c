#include "readers/survey.h"

#include "readers/load.h"

#include <string.h>

/* NAME.counters comes with NAME.zst by itself, and so is no choice of its own. */
static bool accompanies_trace(const char *path)
{
    static const char *const extensions[] = { ".zst", ".gz" };
    if (!span_ends_with(span_of(path), ".counters"))
        return false;

    bool has_trace = false;
    for (size_t i = 0; i < COUNT_OF(extensions) && !has_trace; i++) {
        char *beside =
            string_format("%.*s%s", (int)(strrchr(path, '.') - path), path, extensions[i]);
        has_trace = trace_format(beside, false) != NULL;
        free(beside);
    }
    return has_trace;
}

struct folder_survey traces_survey(const char *folder, int64_t nanoseconds)
{
    struct folder_survey survey = folder_survey(folder);
    int64_t deadline = clock_nanoseconds() + nanoseconds;
    size_t kept = 0;
    ARRAY_EACH (entry, survey.entries) {
        char *path = string_format("%s/%s", folder, entry->name);
        if (clock_nanoseconds() >= deadline)
            survey.unexamined_count++;
        else if (!accompanies_trace(path))
            entry->format = trace_format(path, entry->is_directory);
        free(path);

        if (entry->format)
            survey.entries.items[kept++] = *entry;
        else
            free(entry->name);
    }
    survey.entries.count = kept;
    return survey;
}
