#include "io/folder.h"

#include <dirent.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool folder_has(const char *folder, const char *name)
{
    char *path = string_format("%s/%s", folder, name);
    bool is_there = access(path, F_OK) == 0;
    free(path);
    return is_there;
}

string_list folder_list(const char *folder, const char *pattern)
{
    string_list names = { 0 };
    DIR *directory = opendir(folder);
    if (!directory)
        return names;

    for (const struct dirent *entry; (entry = readdir(directory));)
        if (fnmatch(pattern, entry->d_name, FNM_PERIOD) == 0)
            string_list_add(&names, entry->d_name);
    closedir(directory);
    string_list_sort(&names);
    return names;
}

string_list folder_list_paths(const char *folder, const char *pattern)
{
    const char *slash = span_ends_with(span_of(folder), "/") ? "" : "/";
    string_list paths = folder_list(folder, pattern);
    ARRAY_EACH (path, paths)
        string_replace(path, string_format("%s%s%s", folder, slash, *path));
    return paths;
}

static int compare_ages(const void *left_entry, const void *right_entry)
{
    const struct folder_entry *left = left_entry;
    const struct folder_entry *right = right_entry;
    int order = COMPARE(right->modified.tv_sec, left->modified.tv_sec);
    if (order == 0)
        order = COMPARE(right->modified.tv_nsec, left->modified.tv_nsec);
    return order != 0 ? order : strcmp(left->name, right->name);
}

struct folder_survey folder_survey(const char *folder)
{
    struct folder_survey survey = { 0 };
    string_list names = folder_list(folder, "*");
    ARRAY_EACH (name, names) {
        struct stat status;
        char *path = string_format("%s/%s", folder, *name);
        if (stat(path, &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
            ARRAY_PUSH(survey.entries,
                       (struct folder_entry){ .name = string_copy(*name),
                                              .is_directory = S_ISDIR(status.st_mode),
                                              .size = status.st_size,
                                              .modified = status.st_mtim });
        free(path);
    }
    string_list_free(&names);
    ARRAY_SORT(survey.entries, compare_ages);
    return survey;
}

void folder_survey_free(struct folder_survey *survey)
{
    ARRAY_EACH (entry, survey->entries)
        free(entry->name);
    ARRAY_FREE(survey->entries);
}

struct amount_text folder_entry_time(const struct folder_entry *entry)
{
    struct amount_text time = { "" };
    struct tm local;
    if (localtime_r(&entry->modified.tv_sec, &local))
        strftime(time.text, sizeof time.text, "%Y-%m-%d %H:%M", &local);
    return time;
}

struct amount_text folder_entry_size(const struct folder_entry *entry)
{
    return entry->is_directory ? (struct amount_text){ "folder" } : format_bytes(entry->size);
}
