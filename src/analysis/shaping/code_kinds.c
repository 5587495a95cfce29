#include "analysis/shaping/code_kinds.h"

#include "model/names/runtime.h"
#include "reshape.h"

static enum code_kind kind_of_frame(const struct trace *trace, const struct frame *frame)
{
    const struct function *function = &trace->functions.items[frame->function];
    if (function->role == FUNCTION_TYPE)
        return CODE_OWN;
    if (name_says_allocate(trace_text(trace, function->name)))
        return CODE_ALLOCATOR;
    return function_is_runtime(trace, frame) ? CODE_RUNTIME : CODE_OWN;
}

static void mark_by_names(const struct labels *labels, enum code_kind *kinds)
{
    const struct trace *trace = labels->trace;
    string_id *file_tried = id_array_new(trace->functions.count);
    ARRAY_EACH (frame, trace->frames) {
        enum code_kind *kind = &kinds[labels->of_function[frame->function]];
        if (*kind == CODE_RUNTIME && file_tried[frame->function] != frame->file)
            *kind = kind_of_frame(trace, frame);
        file_tried[frame->function] = frame->file;
    }
    free(file_tried);
}

static bool mark_by_pattern(struct labels *labels, char *pattern, enum code_kind *kinds,
                            struct error *error)
{
    bool *matches = match_labels(labels, &(struct transform){ .pattern = pattern }, error);
    if (!matches)
        return error_prefix(error, "--allocator %s", pattern);

    for (label_id id = 0; id < labels->all.count; id++)
        if (matches[id])
            kinds[id] = CODE_NAMED_ALLOCATOR;
    free(matches);
    return true;
}

enum code_kind *code_kinds_find(struct labels *labels, const struct shaping *shaping,
                                struct error *error)
{
    enum code_kind *kinds = NEW_ARRAY(enum code_kind, labels->all.count);
    mark_by_names(labels, kinds);
    ARRAY_EACH (pattern, shaping->allocators) {
        if (!mark_by_pattern(labels, *pattern, kinds, error)) {
            free(kinds);
            return NULL;
        }
    }

    for (label_id id = 0; id < labels->all.count; id++)
        if (label_get(labels, id)->kind == LABELS_LINE)
            kinds[id] = kinds[labels->of_function[label_get(labels, id)->function]];
    return kinds;
}
