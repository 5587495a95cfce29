#include "recording_folder.h"

#include "io/folder.h"
#include "io/output.h"
#include "model/recording_mark.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define UNFINISHED ".unfinished"
#define DUMPS "dump.*.heap"

static size_t count_files(const char *path, const char *pattern)
{
    string_list names = folder_list(path, pattern);
    size_t count = names.count;
    string_list_free(&names);
    return count;
}

/* With nothing in it that we did not put there. */
static bool is_replaceable(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT;
    size_t own_count = folder_has(path, RECORDING_NOTES_FILE)
                           ? 1 + count_files(path, DUMPS) + count_files(path, FOLDER_COUNTERS)
                           : 0;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
           count_files(path, "*") == own_count;
}

static bool can_be_made(const char *path)
{
    if (count_files(path, DUMPS) == 0 && access(path, F_OK) == 0)
        return access(path, W_OK | X_OK) == 0;
    char *trial = string_format("%s.XXXXXX", path);
    bool is_made = mkdtemp(trial) && rmdir(trial) == 0;
    free(trial);
    return is_made;
}

bool recording_folder_check(const char *path, struct error *error)
{
    char *former = string_format("%s" FORMER_SUFFIX, path);
    bool is_usable =
        can_be_made(path) || error_set(error, "cannot write %s: %s", path, strerror(errno));
    if (is_usable &&
        (!is_replaceable(path) || (count_files(path, DUMPS) && !is_replaceable(former))))
        is_usable = error_set(error,
                              "%s is in the way, and is more than an earlier recording. Give -o "
                              "the name of a new or empty folder",
                              is_replaceable(path) ? former : path);
    free(former);
    return is_usable;
}

static void remove_files(const char *folder, const char *pattern)
{
    string_list paths = folder_list_paths(folder, pattern);
    ARRAY_EACH (path, paths)
        unlink(*path);
    string_list_free(&paths);
}

static void clear(const char *path)
{
    if (!folder_has(path, RECORDING_NOTES_FILE))
        return;
    static const char *const own[] = { DUMPS, UNFINISHED, FOLDER_COUNTERS, RECORDING_NOTES_FILE };
    for (size_t i = 0; i < COUNT_OF(own); i++)
        remove_files(path, own[i]);
}

int recording_folder_create(const char *path, char **former_path)
{
    if (count_files(path, DUMPS) > 0) {
        *former_path = string_format("%s" FORMER_SUFFIX, path);
        clear(*former_path);
        if (rename(path, *former_path) != 0) {
            string_replace(former_path, NULL);
            return -1;
        }
    }
    clear(path);
    return mkdir(path, ACCESSPERMS) == 0 || errno == EEXIST
               ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
               : -1;
}

static int write_file(int folder, const char *name, int mode, struct span text)
{
    int file = openat(folder, name, O_WRONLY | O_CREAT | O_CLOEXEC | mode, DEFFILEMODE);
    if (file < 0)
        return errno;
    errno = ENOSPC; /* what a short write means */
    int failure = write(file, text.start, text.length) == (ssize_t)text.length ? 0 : errno;
    return close(file) != 0 && failure == 0 ? errno : failure;
}

int recording_folder_put(int folder, const char *name, struct span text)
{
    int failure = write_file(folder, UNFINISHED, O_TRUNC, text);
    if (failure == 0 && renameat(folder, UNFINISHED, folder, name) != 0)
        failure = errno;
    if (failure != 0)
        unlinkat(folder, UNFINISHED, 0);
    return failure;
}

int recording_folder_note(int folder, const char *line)
{
    return write_file(folder, RECORDING_NOTES_FILE, O_APPEND, span_of(line));
}
