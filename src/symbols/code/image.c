#include "symbols/code/image.h"

#include <elf.h>
#include <endian.h>

static bool holds(const struct code_segment *segment, uint64_t address, uint64_t size)
{
    uint64_t offset = address - segment->address;
    return offset <= segment->size && size <= segment->size - offset;
}

static bool read_from_file(void *file, uint64_t offset, void *into, size_t size)
{
    return elf_file_read(file, offset, into, size);
}

static enum machine machine_of(const struct elf_file *file)
{
    if (!file->is_64_bit || !file->is_little_endian)
        return MACHINE_OTHER;
    if (file->machine == EM_X86_64)
        return MACHINE_X86_64;
    return file->machine == EM_AARCH64 ? MACHINE_AARCH64 : MACHINE_OTHER;
}

bool code_image_read_file(struct code_image *image, struct elf_file *file, struct error *error)
{
    *image = (struct code_image){
        .read = read_from_file,
        .source = file,
        .machine = machine_of(file),
        .is_fixed = file->type == ET_EXEC,
        .unwind_index = file->unwind_table_address,
    };
    if (!file->has_code)
        return error_set(error, "%s: it holds no code", file->path);

    ARRAY_EACH (segment, file->segments) {
        bool has_table = image->unwind_index - segment->address < segment->file_size;
        if (!segment->is_executable && !has_table)
            continue;
        if (image->segment_count == MOST_CODE_SEGMENTS)
            return error_set(error, "%s: its code is in too many segments", file->path);

        image->segments[image->segment_count++] =
            (struct code_segment){ segment->address, segment->file_size, segment->offset,
                                   segment->is_executable };
    }
    return true;
}

const struct code_segment *code_image_code_at(const struct code_image *image, uint64_t address)
{
    for (size_t i = 0; i < image->segment_count; i++) {
        const struct code_segment *segment = &image->segments[i];
        if (segment->is_executable && holds(segment, address, 1))
            return segment;
    }
    return NULL;
}

bool code_image_read(const struct code_image *image, uint64_t address, void *into, size_t size)
{
    for (size_t i = 0; i < image->segment_count; i++) {
        const struct code_segment *segment = &image->segments[i];
        if (holds(segment, address, size))
            return image->read(image->source, address - segment->address + segment->offset, into,
                               size);
    }
    return false;
}

bool code_image_read_word(const struct code_image *image, uint64_t address, uint32_t *word)
{
    if (!code_image_read(image, address, word, sizeof *word))
        return false;
    *word = le32toh(*word);
    return true;
}

bool code_image_read_relative(const struct code_image *image, uint64_t address, uint64_t base,
                              uint64_t *target)
{
    uint32_t distance;
    if (!code_image_read_word(image, address, &distance))
        return false;
    *target = base + (uint64_t)(int32_t)distance;
    return true;
}
