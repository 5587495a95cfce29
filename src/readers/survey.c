#include "readers/survey.h"

#include "counters/counters.h"
#include "io/output.h"
#include "readers/load.h"
#include "series/folder.h"

#include <string.h>
#include <sys/stat.h>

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

/* All of them or none: a file that is passed over could be the one with the leak. */
static string_list list_alike(const char *folder)
{
    string_list all = folder_list_paths(folder, "*");
    string_list paths = { 0 };
    const char *common = NULL;
    bool are_alike = true;
    for (size_t i = 0; i < all.count && are_alike; i++) {
        const char *path = all.items[i];
        if (span_ends_with(span_of(path), FORMER_SUFFIX) || !path_is_regular_file(path) ||
            counters_accompany_trace(path))
            continue;

        const char *format = trace_format(path, false);
        common = common ? common : format;
        are_alike = format && text_equals(format, common);
        string_list_add(&paths, path);
    }

    string_list_free(&all);
    if (!are_alike)
        string_list_free(&paths);
    return paths;
}

void traces_add_path(string_list *files, const char *path)
{
    struct stat status;
    bool is_plain_folder = !text_equals(path, "-") && stat(path, &status) == 0 &&
                           S_ISDIR(status.st_mode) && !trace_format(path, true);
    string_list inside = is_plain_folder ? list_alike(path) : (string_list){ 0 };
    if (inside.count == 0)
        string_list_add(files, path);
    ARRAY_EACH (file, inside)
        string_list_add(files, *file);
    string_list_free(&inside);
}
