#include "binary.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool map_descriptor(struct binary *file, int descriptor, struct error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return error_set(error, "it is not a regular file");
    if (status.st_size == 0)
        return true;

    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return error_set(error, "%s", strerror(errno));
    file->bytes = (struct span){ bytes, (size_t)status.st_size };
    return true;
}

bool binary_open(struct binary *file, const char *folder, const char *name, struct error *error)
{
    *file = (struct binary){ .bytes = span_of("") };
    char *path = string_format("%s/%s", folder, name);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    int cause = errno;
    free(path);
    if (descriptor < 0)
        return error_set(error, "%s%s", strerror(cause),
                         cause == ENOENT ? "; copy the whole database directory" : "");

    bool is_mapped = map_descriptor(file, descriptor, error);
    close(descriptor);
    return is_mapped;
}

void binary_close(struct binary *file)
{
    if (file->bytes.length > 0)
        munmap((void *)(uintptr_t)file->bytes.start, file->bytes.length);
    *file = (struct binary){ 0 };
}

static void note_overrun(struct binary *file, uint64_t offset)
{
    if (!file->has_overrun)
        file->overrun_offset = offset;
    file->has_overrun = true;
}

uint64_t binary_room(const struct binary *file, uint64_t offset, uint64_t item_size)
{
    return offset < file->bytes.length ? (file->bytes.length - offset) / item_size : 0;
}

bool binary_holds(struct binary *file, struct binary_array array, uint64_t item_size)
{
    bool fits = array.count == 0 || (array.stride >= item_size &&
                                     array.count <= binary_room(file, array.start, array.stride));
    if (!fits)
        note_overrun(file, array.start);
    return fits;
}

uint64_t binary_number(struct binary *file, uint64_t offset, size_t size)
{
    if (offset > file->bytes.length || size > file->bytes.length - offset) {
        note_overrun(file, offset);
        return 0;
    }

    const unsigned char *bytes = (const unsigned char *)file->bytes.start + offset;
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[file->is_big_endian ? i : size - 1 - i];
    return number;
}

double binary_double(struct binary *file, uint64_t offset)
{
    uint64_t bits = binary_u64(file, offset);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

struct span binary_string(struct binary *file, uint64_t offset)
{
    uint64_t room = binary_room(file, offset, 1);
    const char *end = room ? memchr(file->bytes.start + offset, '\0', room) : NULL;
    if (end)
        return span_between(file->bytes.start + offset, end);
    note_overrun(file, offset);
    return span_of("");
}

bool binary_check(const struct binary *file, struct error *error)
{
    if (!file->has_overrun)
        return true;
    return error_set(error,
                     "it is cut off or damaged: what should be at byte %" PRIu64
                     " does not fit in its %zu bytes; copy it again, or run hpcprof again",
                     file->overrun_offset, file->bytes.length);
}
