#include "readers/survey.h"

#include "counters/counters.h"
#include "readers/load.h"

struct folder_survey traces_survey(const char *folder, int64_t nanoseconds)
{
    struct folder_survey survey = folder_survey(folder);
    int64_t deadline = clock_nanoseconds() + nanoseconds;
    size_t kept = 0;
    ARRAY_EACH (entry, survey.entries) {
        char *path = string_format("%s/%s", folder, entry->name);
        if (clock_nanoseconds() >= deadline)
            survey.unexamined_count++;
        else if (!counters_accompany_trace(path))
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
