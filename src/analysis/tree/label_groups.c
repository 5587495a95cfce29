/* Labels for what is finer or coarser than a function. */
#include "analysis/tree/labels.h"

#include "analysis/tree/node_frame.h"
#include "model/names/names.h"
#include "model/naming/namer.h"

#include <inttypes.h>

static label_id intern_line(struct labels *labels, const struct frame *frame)
{
    label_id function = labels->of_function[frame->function];
    if (frame->file == NO_STRING)
        return function;

    struct label label = *label_get(labels, function);
    label.kind = LABELS_LINE;
    label.signature = trace_text(labels->trace, frame->file);
    char *place = file_line_format(source_of_frame(labels->trace, frame), false);
    label.name = labels_keep_text(labels, string_format("%s (%s)", label.name, place));
    free(place);
    return labels_intern(labels, label);
}

/* A process's addresses mean nothing in another, so several recordings need a known build. */
static bool is_told_by_address(const struct trace *trace, const struct location *location)
{
    const struct frame *frame = &trace->frames.items[location->first_frame];
    return frame->file == NO_STRING &&
           (trace->functions.items[frame->function].is_offset ||
            (location_is_unnamed(trace, location) && trace->recordings.count == 1));
}

/* The address is the file's own where the bias is known. */
static label_id intern_address(struct labels *labels, const struct location *location)
{
    const struct trace *trace = labels->trace;
    const struct mapping *mapping = &trace->mappings.items[location->mapping];
    uint64_t bias = mapping->placement == PLACED_BY_BIAS ? mapping->bias : 0;
    function_id function = trace->frames.items[location->first_frame].function;

    struct label label = *label_get(labels, labels->of_function[function]);
    label.kind = LABELS_LINE;
    label.name = labels_keep_text(
        labels, string_format("%s (0x%" PRIx64 "%s%s)", label.name, location->address - bias,
                              *label.signature ? ", " : "", label.signature));
    label.signature = "";
    return labels_intern(labels, label);
}

const label_id *labels_of_lines(struct labels *labels)
{
    const struct trace *trace = labels->trace;
    if (!labels->of_line) {
        labels->of_line = NEW_ARRAY(label_id, trace->frames.count);
        for (size_t frame = 0; frame < trace->frames.count; frame++)
            labels->of_line[frame] = intern_line(labels, &trace->frames.items[frame]);
        ARRAY_EACH (location, trace->locations)
            if (is_told_by_address(trace, location))
                labels->of_line[location->first_frame] = intern_address(labels, location);
    }
    return labels->of_line;
}

/* A class or a file is one group in whichever modules its code was compiled into. */
static struct label make_group(struct labels *labels, struct label member, enum label_kind kind)
{
    struct label group = { .module = "", .signature = "", .kind = kind, .function = NO_ID };
    const char *module_name = *member.module ? text_base_name(member.module) : "[unknown]";
    if (kind == LABELS_CLASS) {
        struct span name = name_implementing_type(
            name_class(label_get(labels, labels->of_function[member.function])->name));
        group.name = labels_keep_text(labels, string_copy_span(name.start, name.length));
    } else if (kind == LABELS_FILE && member.kind == LABELS_LINE && *member.signature) {
        group.name = member.signature;
    } else {
        /* Code without a known file is grouped by its module. */
        group.name = module_name;
        group.module = member.module;
    }
    return group;
}

static uint64_t group_key(label_id member, enum label_kind kind)
{
    return (uint64_t)kind << 32 | member;
}

label_id labels_group_of(struct labels *labels, label_id id, enum label_kind kind)
{
    struct label member = *label_get(labels, id);
    if (member.function == NO_ID || member.kind == LABELS_TYPE)
        return NO_ID;

    label_id group = id_map_get(&labels->groups, group_key(id, kind));
    if (group == NO_ID) {
        group = labels_intern(labels, make_group(labels, member, kind));
        id_map_set(&labels->groups, group_key(id, kind), group);
    }
    return group;
}

bool label_covers(const struct labels *labels, label_id id, const struct frame *frame)
{
    enum label_kind kind = label_get(labels, id)->kind;
    label_id member = labels->of_function[frame->function];
    if (kind == LABELS_LINE || (kind == LABELS_FILE && labels->of_line))
        member = labels->of_line[frame - labels->trace->frames.items];
    if (kind == LABELS_FUNCTION || kind == LABELS_LINE || kind == LABELS_TYPE)
        return member == id;
    return id_map_get(&labels->groups, group_key(member, kind)) == id;
}
