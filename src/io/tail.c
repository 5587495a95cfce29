#include "io/tail.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ADVICE " while it was followed; open it again to see what it holds now"

void tail_note(struct tail *tail, const void *bytes, size_t count, off_t end)
{
    size_t fresh = MIN(count, TAIL_LENGTH);
    size_t kept = MIN(tail->length, TAIL_LENGTH - fresh);
    memmove(tail->bytes, tail->bytes + tail->length - kept, kept);
    memcpy(tail->bytes + kept, (const char *)bytes + count - fresh, fresh);
    tail->length = kept + fresh;
    tail->end = end;
}

bool tail_check_content(const struct tail *tail, int descriptor, struct error *error)
{
    char now[TAIL_LENGTH];
    ssize_t count = pread(descriptor, now, tail->length, tail->end - (off_t)tail->length);
    if (count < 0)
        return true; /* the next read names the fault */
    if ((size_t)count < tail->length)
        return error_set(error, "it shrank" ADVICE);
    return memcmp(now, tail->bytes, tail->length) == 0 ||
           error_set(error, "it was written anew" ADVICE);
}

bool tail_check_name(const char *path, int descriptor, struct error *error)
{
    struct stat named, opened;
    return strcmp(path, "-") == 0 || stat(path, &named) != 0 || fstat(descriptor, &opened) != 0 ||
           (named.st_dev == opened.st_dev && named.st_ino == opened.st_ino) ||
           error_set(error, "it was replaced" ADVICE);
}
