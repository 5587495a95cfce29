#include "io/folder.h"

#include <dirent.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

bool folder_has(const char *folder, const char *name)
{
    char *path = string_format("%s/%s", folder, name);
    bool is_there = access(path, F_OK) == 0;
    free(path);
    return is_there;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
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
    ARRAY_SORT(names, compare_names);
    return names;
}
