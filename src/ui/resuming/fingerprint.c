#include "visit.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
    START_BYTES = 64 * 1024
};

static uint64_t sum_start(const char *path, int64_t size)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return 0;

    unsigned char *bytes = NEW_ARRAY(unsigned char, START_BYTES);
    ssize_t length = pread(descriptor, bytes, (size_t)MIN(size, START_BYTES), 0);
    uint64_t sum = length > 0 ? crc32(0, bytes, (unsigned)length) : 0;
    free(bytes);
    close(descriptor);
    return sum;
}

/* A folder has only its path, and so has a recording that is yet to begin. */
static struct fingerprint fingerprint_of(const char *path)
{
    struct stat status = { 0 };
    bool exists = stat(path, &status) == 0;
    if (text_equals(path, "-") || (exists && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
        return (struct fingerprint){ .path = string_copy("-") };

    char *real = realpath(path, NULL);
    int64_t size = S_ISREG(status.st_mode) ? status.st_size : 0;
    return (struct fingerprint){ real ? real : string_copy(path), size, sum_start(path, size) };
}

fingerprint_list fingerprints_take(const struct query *query)
{
    fingerprint_list files = { 0 };
    ARRAY_EACH (path, query->files)
        ARRAY_PUSH(files, fingerprint_of(*path));
    if (query->base)
        ARRAY_PUSH(files, fingerprint_of(query->base));
    return files;
}

bool fingerprints_are_of_same_paths(const fingerprint_list *left, const fingerprint_list *right)
{
    bool are_same = left->count == right->count;
    for (size_t i = 0; are_same && i < left->count; i++)
        are_same = text_equals(left->items[i].path, right->items[i].path);
    return are_same;
}

bool fingerprints_still_hold(const fingerprint_list *files)
{
    ARRAY_EACH (file, *files) {
        struct stat status;
        if (file->size > 0 && (stat(file->path, &status) != 0 || status.st_size < file->size ||
                               sum_start(file->path, file->size) != file->start))
            return false;
    }
    return true;
}

bool fingerprints_have_pipe(const fingerprint_list *files)
{
    ARRAY_EACH (file, *files)
        if (text_equals(file->path, "-"))
            return true;
    return false;
}

void fingerprints_free(fingerprint_list *files)
{
    ARRAY_EACH (file, *files)
        free(file->path);
    ARRAY_FREE(*files);
}
