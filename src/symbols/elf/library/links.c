#include "../links.h"
#include "handle.h"

#include "base/encoding.h"

#include <endian.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* Both kinds of link are a path, a NUL, and what identifies the file. */
static const char *read_link(struct elf_file *file, const char *section_name, struct span *rest)
{
    Elf_Data *data = elf_getdata(elf_section_named(file, section_name), NULL);
    struct span path;
    if (!data || !data->d_buf ||
        !span_split((struct span){ data->d_buf, data->d_size }, '\0', &path, rest))
        return NULL;
    return path.length > 0 && rest->length >= sizeof(uint32_t) ? path.start : NULL;
}

const char *elf_file_debug_link(struct elf_file *file, uint32_t *checksum)
{
    struct span rest;
    const char *name = read_link(file, ".gnu_debuglink", &rest);
    if (name) {
        memcpy(checksum, span_end(rest) - sizeof *checksum, sizeof *checksum);
        *checksum = file->is_little_endian ? le32toh(*checksum) : be32toh(*checksum);
    }
    return name;
}

const char *elf_file_shared_link(struct elf_file *file, char **build_id)
{
    struct span rest;
    const char *path = read_link(file, ".gnu_debugaltlink", &rest);
    *build_id = path ? hex_encode(rest) : NULL;
    return path;
}

bool elf_file_has_checksum(const struct elf_file *file, uint32_t checksum,
                           const struct progress *progress)
{
    unsigned char block[64 * 1024];
    uLong sum = 0;
    for (uint64_t offset = 0; offset < file->handle->size;) {
        ssize_t length = pread(file->handle->descriptor, block, sizeof block, (off_t)offset);
        if (length <= 0 || progress_is_cancelled(progress))
            return false;
        sum = crc32(sum, block, (uInt)length);
        offset += (uint64_t)length;
    }
    return sum == checksum;
}
