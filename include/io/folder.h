/* What a directory holds. */
#pragma once

#include "base/array.h"
#include "base/units.h"

#include <time.h>

bool folder_has(const char *folder, const char *name);

/* The names that match a shell pattern, sorted. */
string_list folder_list(const char *folder, const char *pattern);

/* The same, each as FOLDER/NAME. */
string_list folder_list_paths(const char *folder, const char *pattern);

struct folder_entry {
    char *name;
    bool is_directory;
    int64_t size;
    struct timespec modified;
    const char *format; /* a constant; NULL until the entry is recognised */
};

struct folder_survey {
    ARRAY(struct folder_entry) entries;
    size_t unexamined_count;
};

/* The regular files and directories, newest first, without hidden ones. Links are followed. */
struct folder_survey folder_survey(const char *folder);
void folder_survey_free(struct folder_survey *survey);

/* For people, in columns of at most these widths. */
enum {
    ENTRY_TIME_COLUMNS = 16,
    ENTRY_SIZE_COLUMNS = 8,
    ENTRY_FORMAT_COLUMNS = 15,
};

struct amount_text folder_entry_time(const struct folder_entry *entry);
struct amount_text folder_entry_size(const struct folder_entry *entry);
