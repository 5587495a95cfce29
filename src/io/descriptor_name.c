#include "descriptor_name.h"

#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LINK_LIMIT = 40 /* the kernel's */
};

static int number_of(const char *name)
{
    char *end;
    long number = strtol(name, &end, 10);
    return end != name && *end == '\0' && number >= 0 && number <= INT_MAX ? (int)number : -1;
}

/* realpath would go one link too far, to the file itself. */
int descriptor_named(const char *path)
{
    int descriptor = -1;
    char *step = string_format("%s%s", *path == '/' ? "" : "./", path);
    for (int links = 0; step && links < LINK_LIMIT; links++) {
        const char *name = strrchr(step, '/') + 1;
        char *folder = string_copy_span(step, (size_t)(name - step));
        char next[PATH_MAX] = "";
        if (paths_are_same_file(folder, "/proc/self/fd") ||
            paths_are_same_file(folder, "/proc/thread-self/fd"))
            descriptor = number_of(name);

        bool goes_on = descriptor < 0 && readlink(step, next, sizeof next - 1) > 0;
        string_replace(&step,
                       goes_on ? string_format("%s%s", *next == '/' ? "" : folder, next) : NULL);
        free(folder);
    }
    free(step);
    return descriptor;
}

int descriptor_share(int descriptor)
{
    /* Our own are all closed on exec, and an inherited one cannot be. */
    bool is_inherited = fcntl(descriptor, F_GETFD) == 0;
    if (is_inherited && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY)
        return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    errno = EBADF;
    return -1;
}
