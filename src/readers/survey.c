#include "readers/survey.h"

#include "counters/counters.h"
#include "readers/load.h"
#include "series/folder.h"

#include <string.h>

/* Several dumps are offered as a whole too, just before the newest of them. */
static void offer_series(struct folder_survey *survey)
{
    size_t newest = 0;
    size_t count = 0;
    for (size_t i = survey->entries.count; i-- > 0;) {
        if (dump_folder_takes(survey->entries.items[i].name)) {
            newest = i;
            count++;
        }
    }
    if (count < 2)
        return;

    ARRAY_PUSH(survey->entries, (struct folder_entry){ 0 });
    struct folder_entry *entry = &survey->entries.items[newest];
    memmove(entry + 1, entry, (survey->entries.count - 1 - newest) * sizeof *entry);
    entry->name = string_copy(".");
    entry->is_directory = true;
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
        else if (!counters_accompany_trace(path))
            entry->format = trace_format(path, entry->is_directory);
        free(path);

        if (entry->format)
            survey.entries.items[kept++] = *entry;
        else
            free(entry->name);
    }
    survey.entries.count = kept;
    offer_series(&survey);
    return survey;
}
