/* A line of /proc/PID/maps, of which allocators put a copy into their dumps. */
#pragma once

#include "base/text.h"

struct mapped_range {
    uint64_t start;
    uint64_t end;
    bool is_code;
    uint64_t file_offset;
    uint64_t inode;
    struct span path; /* in the line; empty for anonymous memory */
    bool was_deleted;
};

/* START-END PERMISSIONS OFFSET DEVICE INODE PATH, or START-END: PATH in a dump from macOS. */
bool mapped_range_parse(struct span line, struct mapped_range *range);
