#include "attachable.h"

#include "../processes/process.h"

#include "base/array.h"
#include "base/text.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static bool proc_file_has(pid_t pid, const char *name, const char *part)
{
    char *text = process_read_file(pid, name);
    bool has_part = strstr(text, part);
    free(text);
    return has_part;
}

bool attachable_has_library(pid_t pid, const char *name)
{
    char *part = string_format("/%s", name);
    bool has_library = proc_file_has(pid, "maps", part);
    free(part);
    return has_library;
}

/* 0 if none. heaptrack keeps a recorded process's statm open, and a fork inherits that. */
static pid_t owner_of_open_statm(pid_t pid)
{
    char *pattern = string_format("/proc/%ld/fd/*", (long)pid);
    glob_t links = { 0 };
    glob(pattern, GLOB_NOSORT, NULL, &links);
    pid_t owner = 0;
    for (size_t i = 0; i < links.gl_pathc && owner != pid; i++) {
        char target[PATH_MAX] = "";
        if (readlink(links.gl_pathv[i], target, sizeof target - 1) > 0 &&
            text_starts_with(target, "/proc/") && strstr(target, "/statm"))
            owner = (pid_t)strtol(target + strlen("/proc/"), NULL, 10);
    }
    globfree(&links);
    free(pattern);
    return owner;
}

static bool check_not_recorded(pid_t pid, struct error *error)
{
    if (!attachable_has_library(pid, "libheaptrack_"))
        return true;

    pid_t recorded = owner_of_open_statm(pid);
    if (recorded == pid)
        return error_set(error, "it is already being recorded by heaptrack. End that first");
    if (recorded != 0 || attachable_has_library(pid, "libheaptrack_preload"))
        return error_set(error, "it was forked from a process that heaptrack was recording, which "
                                "turns heaptrack off in it for good. Start it without stackdive "
                                "and attach then, or record it with its option to stay in the "
                                "foreground");
    return true;
}

static bool check_sees(pid_t pid, const char *fifo, struct error *error)
{
    char *path = string_format("/proc/%ld/root%s", (long)pid, fifo);
    bool is_hidden = access(path, F_OK) != 0 && errno == ENOENT;
    free(path);
    return !is_hidden ||
           error_set(error,
                     "it cannot see %s, as it has a container, a root or a /tmp of "
                     "its own. Run stackdive in there: nsenter -t %ld -m stackdive ...",
                     fifo, (long)pid);
}

bool attachable_check(pid_t pid, const char *fifo, struct error *error)
{
    if (proc_file_has(pid, "status", "\nState:\tZ"))
        return error_set(error, "it has ended");
    if (proc_file_has(pid, "status", "\nState:\tT"))
        return error_set(error, "it is stopped. Let it run first: kill -CONT %ld", (long)pid);
    if (!proc_file_has(pid, "maps", "\n"))
        return error_set(error, "its memory is closed to you. Run stackdive as root");
    if (!attachable_has_library(pid, "ld-") && !attachable_has_library(pid, "libc.so"))
        return error_set(error, "it is linked statically, so it cannot load heaptrack. Record a "
                                "dynamically linked build, or pass --counters-only");
    return check_not_recorded(pid, error) && check_sees(pid, fifo, error);
}
