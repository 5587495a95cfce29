#include "loss_record.h"

#include <string.h>

static bool take_kind(struct span *text, enum leak_kind *kind)
{
    static const char *const names[] = { "definitely lost", "indirectly lost", "possibly lost",
                                         "still reachable" };
    for (*kind = 0; *kind < LEAK_KIND_COUNT; (*kind)++)
        if (span_take_prefix(text, names[*kind]))
            return true;
    return false;
}

/* A check for changes puts the difference after each number: `2,400 (+1,200)`. */
static bool take_figure(struct span *text, int64_t *figure)
{
    struct span difference;
    if (!take_amount(text, figure))
        return false;
    return !(span_starts_with(*text, " (+") || span_starts_with(*text, " (-")) ||
           span_split(*text, ')', &difference, text);
}

static bool take_blocks(struct span *text, int64_t *blocks)
{
    return span_take_prefix(text, " bytes in ") && take_figure(text, blocks) &&
           span_take_prefix(text, " blocks");
}

bool loss_record_parse(struct span heading, struct leak *leak, int64_t *number)
{
    *leak = (struct leak){ 0 };
    if (!take_figure(&heading, &leak->amount.bytes))
        return false;
    if (span_take_prefix(&heading, " (") &&
        !(take_figure(&heading, &leak->amount.bytes) && span_take_prefix(&heading, " direct, ") &&
          take_figure(&heading, &leak->held_bytes) && span_take_prefix(&heading, " indirect)")))
        return false;

    int64_t count;
    return take_blocks(&heading, &leak->amount.blocks) && span_take_prefix(&heading, " are ") &&
           take_kind(&heading, &leak->kind) &&
           (span_take_prefix(&heading, " in loss record ") ||
            span_take_prefix(&heading, " in new loss record ")) &&
           take_amount(&heading, number) && span_take_prefix(&heading, " of ") &&
           take_amount(&heading, &count) && heading.length == 0;
}

bool loss_total_parse(struct span line, enum leak_kind *kind, struct amount *total)
{
    return take_kind(&line, kind) && span_take_prefix(&line, ": ") &&
           take_figure(&line, &total->bytes) && take_blocks(&line, &total->blocks);
}

void loss_record_add_frame(struct leak_log *log, frame_list *frames, struct frame frame,
                           uint64_t address, string_id command)
{
    struct builder *builder = log->builder;
    string_id module = builder_trace(builder)->functions.items[frame.function].module;
    struct listed_frame listed = {
        .frame = frame,
        .address = address,
        .is_allocator = strstr(builder_text(builder, module), "vgpreload_") ||
                        strstr(builder_text(builder, frame.file), "vg_replace_malloc.c"),
        .mapping = NO_ID,
        .mapped_address = address,
    };
    if (module != NO_STRING && address != 0 && !listed.is_allocator) {
        struct mapping mapping = { .path = module, .addresses = ADDRESS_IN_CALL };
        listed.mapping = stacker_mapping(&log->stacker, mapping, command);
    }
    ARRAY_PUSH(*frames, listed);
}
