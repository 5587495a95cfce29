/* Where a module's code lay in the traced process, and what came of looking for its names. */
#pragma once

#include "model/string_table.h"

#include <time.h>

enum placement {
    PLACED_NOWHERE,   /* the bias has to be searched for, in steps of page_size */
    PLACED_BY_BIAS,   /* address - bias is the file's own address */
    PLACED_BY_OFFSET, /* `start` is where the byte at file_offset was loaded */
};

enum address_kind {
    ADDRESS_IN_CALL,    /* a return address minus one */
    ADDRESS_AFTER_CALL, /* a return address */
    ADDRESS_ANYWHERE,   /* looked up as it is. It may be no call even in the right build */
};

/* A PT_LOAD, in the file's own addresses. */
struct segment {
    uint64_t address;
    uint64_t size;
};

enum names_origin {
    NAMES_NOT_SOUGHT, /* whatever names it has came with the trace */
    NAMES_FROM_DEBUG_INFO,
    NAMES_FROM_SYMBOLS,       /* a full symbol table: no lines, no inlined frames */
    NAMES_FROM_UNWIND_RANGES, /* exported names, and module+0xSTART for the rest */

    /* Why there are none. */
    NAMES_NO_FILE,
    NAMES_UNREADABLE,
    NAMES_OTHER_BUILD,
    NAMES_REPLACED, /* the file at its path is newer than the recording */
    NAMES_UNPROVEN, /* nothing shows whether the file is the same build: too few addresses, say */
    NAMES_STRIPPED, /* the right file, without even unwind ranges for these addresses */
};

enum build_evidence {
    EVIDENCE_NONE,
    EVIDENCE_BUILD_ID,
    EVIDENCE_CODE, /* every address is a call there; an edit that moves none goes unseen */
};

struct naming_outcome {
    enum names_origin origin;
    enum build_evidence evidence;
    string_id file;     /* that gave the names, or was refused */
    string_id build_id; /* of that file */
    string_id problem;  /* a clause on what is wrong with a file, also where another gave names */
};

/* What a memory map says of a module's file, in place of a build id. All zero without one. */
struct sighting {
    uint64_t inode;
    int64_t time; /* as sighting_time gives it, or later; INT64_MAX when unknown */
    bool was_deleted;
};

static inline int64_t sighting_time(struct timespec time)
{
    return CLAMP((int64_t)time.tv_sec, 0, INT64_MAX / 2000000) * 1000000 + time.tv_nsec / 1000;
}

/* Naming that finds the bias leaves it PLACED_BY_BIAS. */
struct mapping {
    string_id path;
    string_id build_id; /* as recorded, in lower-case hex; NO_STRING when unknown */
    enum placement placement;
    enum address_kind addresses;
    uint64_t bias;
    uint64_t start;
    uint64_t end;
    uint64_t file_offset;
    uint64_t page_size;     /* 0 when unknown */
    uint32_t first_segment; /* in the trace's table; the file must have just these, if any */
    uint32_t segment_count;
    bool is_heaptracks; /* new names mark entry points, and drop operator new, as heaptrack's do */
    bool lacks_lines;   /* its file is worth opening even if every address has a name */
    bool may_hold_allocator; /* a name that enters it drops that frame, and all that it calls */
    struct sighting sighting;

    uint32_t recording; /* its index; set by joining */
    struct naming_outcome outcome;
};
