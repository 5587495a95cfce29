/* The inside of a builder, which only this folder sees. */
#pragma once

#include "model/building/builder.h"

struct builder {
    struct trace *trace;
    struct recording *recording;
    struct progress *progress;
    struct id_table function_index;
    struct id_table location_index;
    struct id_table stack_index;
    struct id_table site_index;
    struct id_map demangled; /* from a symbol to its name */
    bool has_overflowed;
};
