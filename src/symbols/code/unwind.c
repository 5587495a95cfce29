/*
 * .eh_frame_hdr holds a table of pairs, sorted by the first: a function's start and its FDE. Both
 * are distances from the header. Only the 32-bit encodings that linkers write are understood.
 */
#include "symbols/code/unwind.h"

enum {
    USUAL_ENCODINGS = 0x3b031b01, /* the header's first word */
    HEADER_COUNT = 8,
    HEADER_SIZE = 12,
    ENTRY_START = 0,
    ENTRY_FDE = 4,
    ENTRY_SIZE = 8,
    FDE_START = 8, /* a distance from this field */
    FDE_SIZE = 12,
};

static bool read_entry(const struct code_image *image, uint32_t entry, unsigned field,
                       uint64_t *address)
{
    uint64_t place = image->unwind_index + HEADER_SIZE + (uint64_t)entry * ENTRY_SIZE + field;
    return code_image_read_relative(image, place, image->unwind_index, address);
}

/* The last entry that starts at or before the address. */
static bool find_entry(const struct code_image *image, uint64_t address, uint32_t *entry)
{
    uint32_t encodings;
    uint32_t high;
    if (image->unwind_index == 0 || !code_image_read_word(image, image->unwind_index, &encodings) ||
        encodings != USUAL_ENCODINGS ||
        !code_image_read_word(image, image->unwind_index + HEADER_COUNT, &high))
        return false;

    uint32_t low = 0;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        uint64_t start;
        if (!read_entry(image, middle, ENTRY_START, &start))
            return false;
        if (start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    *entry = low - 1;
    return low > 0;
}

bool unwind_range_at(const struct code_image *image, uint64_t address, struct code_range *range)
{
    uint32_t entry;
    uint64_t listed_start;
    uint64_t fde;
    if (!find_entry(image, address, &entry) ||
        !read_entry(image, entry, ENTRY_START, &listed_start) ||
        !read_entry(image, entry, ENTRY_FDE, &fde))
        return false;

    uint64_t start;
    uint32_t size;
    if (!code_image_read_relative(image, fde + FDE_START, fde + FDE_START, &start) ||
        !code_image_read_word(image, fde + FDE_SIZE, &size))
        return false;

    /* An FDE in another encoding disagrees with the table, or seems to leave the code. */
    const struct code_segment *segment = code_image_code_at(image, start);
    if (start != listed_start || !segment || code_image_code_at(image, start + size - 1) != segment)
        return false;
    *range = (struct code_range){ start, size };
    return address - start < size;
}
