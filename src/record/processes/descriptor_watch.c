#include "descriptor_watch.h"

#include "base/progress.h"
#include "base/units.h"
#include "io/folder.h"
#include "io/output.h"
#include "process.h"

#include <unistd.h>

#define LONGEST_EXIT (200 * NANOSECONDS_PER_MILLISECOND)

static bool leads_to(const char *folder, long number, const char *path)
{
    char *link = string_format("%s/%ld", folder, number);
    bool is_same = paths_are_same_file(link, path);
    free(link);
    return is_same;
}

static bool find_number(struct descriptor_watch *watch, const char *folder, const char *path)
{
    if (leads_to(folder, watch->number, path))
        return true;

    string_list numbers = folder_list(folder, "*");
    bool is_found = false;
    for (size_t i = 0; i < numbers.count && !is_found; i++) {
        watch->number = strtol(numbers.items[i], NULL, 10);
        is_found = leads_to(folder, watch->number, path);
    }
    string_list_free(&numbers);
    return is_found;
}

bool descriptor_watch_sees_loss(struct descriptor_watch *watch, pid_t pid, const char *path)
{
    char *folder = string_format("/proc/%ld/fd", (long)pid);
    struct process process;
    bool is_missing = access(folder, R_OK) == 0 && !find_number(watch, folder, path) &&
                      process_read(pid, &process);
    free(folder);

    instant now = clock_nanoseconds();
    if (!is_missing || watch->missing_since == 0)
        watch->missing_since = is_missing ? now : 0;
    return is_missing && now - watch->missing_since > LONGEST_EXIT;
}
