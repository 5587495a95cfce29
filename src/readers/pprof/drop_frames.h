/* The expressions by which a profile asks for frames, such as its allocator's, to be left out. */
#pragma once

#include "base/regex.h"
#include "model/building/builder.h"

/* A zeroed filter drops nothing. */
struct frame_filter {
    struct regex *drop;
    struct regex *keep;
};

/* An expression that cannot be used is a warning, and nothing is dropped. */
struct frame_filter frame_filter_compile(struct builder *builder, string_id drop, string_id keep);
bool frame_filter_drops(const struct frame_filter *filter, const char *name);

/* Warns if a match was abandoned. */
void frame_filter_finish(struct frame_filter *filter, struct builder *builder);
