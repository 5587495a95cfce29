#include "sysroot.h"

#include "base/memory.h"
#include "base/span.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40 /* as in Linux */
};

char *sysroot_path(const char *sysroot, const char *path)
{
    if (!sysroot)
        return string_copy(path);

    struct span root = span_of(sysroot);
    span_take_suffix(&root, "/");
    char *walked = span_copy(root);
    char *pending = string_copy(path);
    struct span rest = span_of(pending);
    for (int links = 0; rest.length > 0 && strlen(walked) < PATH_MAX;) {
        struct span name;
        span_split(rest, '/', &name, &rest);
        if (name.length == 0 || span_equals(name, "."))
            continue;
        if (span_equals(name, "..")) {
            char *slash = strrchr(walked + root.length, '/');
            if (slash)
                *slash = '\0';
            continue;
        }

        size_t parent_length = strlen(walked);
        string_replace(&walked, string_format("%s/%.*s", walked, (int)name.length, name.start));
        char target[PATH_MAX];
        ssize_t length = readlink(walked, target, sizeof target);
        if (length <= 0)
            continue;
        if (++links > MOST_LINKS) {
            walked[parent_length] = '\0'; /* a folder, which nobody opens */
            break;
        }
        walked[target[0] == '/' ? root.length : parent_length] = '\0';
        string_replace(&pending, string_format("%.*s/%.*s", (int)length, target, (int)rest.length,
                                               rest.start));
        rest = span_of(pending);
    }
    free(pending);
    return walked;
}
