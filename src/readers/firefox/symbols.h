/* The file of symbols that `samply record --unstable-presymbolicate` leaves beside a profile. */
#pragma once

#include "model/building/builder.h"
#include "profile.h"

struct symbols;

/* NULL if there is none beside the builder's recording. One that cannot be read is warned of. */
struct symbols *symbols_load(struct profile *profile, struct builder *builder);
void symbols_free(struct symbols *symbols);

/* A frame as a profile spells it. */
struct named_frame {
    struct span name;
    struct span module;
    struct span file;
    uint32_t line;
};

typedef ARRAY(struct named_frame) named_frames;

/* Appends the frames at a relative address, innermost first and without their module, if known. */
void symbols_find(const struct symbols *symbols, const struct library *library, uint64_t address,
                  named_frames *frames);
