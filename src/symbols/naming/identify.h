/* Which file is the build that a mapping recorded, and at what bias. */
#pragma once

#include "evidence.h"
#include "file_cache.h"

struct inquiry {
    const struct trace *trace;
    const struct mapping_evidence *evidence; /* by mapping */
    struct file_cache *cache;
};

struct identity {
    enum build_evidence evidence; /* EVIDENCE_NONE if no file may lend a name */
    enum names_origin refusal;    /* then why */
    const struct binary *binary;  /* that was accepted or refused; NULL with a debug file alone */
    bool has_several_loads;       /* the reason for NAMES_UNPROVEN */
    uint64_t bias;
    uint64_t signal_return;
};

struct identity identify_mapping(const struct inquiry *inquiry, mapping_id id);

/* NULL without one. */
const char *recorded_build_id(const struct trace *trace, const struct mapping *mapping);
