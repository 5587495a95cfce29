/* The list of strings holds the program's data, so only the start of those in use is kept. */
#include "snapshot.h"

#include <string.h>

enum use {
    USE_NONE,
    USE_TITLE,
    USE_NAME, /* of a class, field, function or script */
};

enum {
    TITLE_LIMIT = 80,
    NAME_LIMIT = 4096, /* above the 1,024 characters at which V8 itself cuts a string's text */

    /* V8 lists no string that nothing mentions, so an index far above the mentions is false. */
    UNMENTIONED_LIMIT = 1 << 20,
};

struct uses {
    ARRAY(uint8_t) by_index;
    size_t index_limit;
};

static void note_use(struct uses *uses, string_index index, enum use use)
{
    if (index >= uses->index_limit)
        return;
    ARRAY_EXTEND(uses->by_index, (size_t)index + 1, USE_NONE);
    uses->by_index.items[index] = MAX(uses->by_index.items[index], (uint8_t)use);
}

static struct uses find_uses(const struct snapshot *snapshot)
{
    size_t mentions =
        snapshot->node_name.count + snapshot->edge_count + 2 * snapshot->functions.count;
    struct uses uses = { .index_limit = MIN(mentions + UNMENTIONED_LIMIT, NO_INDEX) };

    enum naming namings[TYPE_LIMIT + 1];
    snapshot_list_namings(snapshot, namings);
    for (size_t node = 0; node < snapshot->node_name.count; node++) {
        enum naming naming = namings[snapshot->node_type.items[node]];
        if (naming != NAMING_NONE)
            note_use(&uses, snapshot->node_name.items[node],
                     naming == NAMING_CLASS ? USE_NAME : USE_TITLE);
    }
    ARRAY_EACH (name, snapshot->graph->name)
        if (!(*name & ELEMENT_NAME))
            note_use(&uses, *name, USE_NAME);
    ARRAY_EACH (function, snapshot->functions) {
        note_use(&uses, function->name, USE_NAME);
        note_use(&uses, function->script, USE_NAME);
    }
    return uses;
}

/* A zero byte would end the text, so it is spelt as other control characters are shown. */
static string_id keep_start(struct builder *builder, struct span text, size_t limit)
{
    static const char zero[] = "\\x00", ellipsis[] = "...";
    char kept[NAME_LIMIT + sizeof zero + sizeof ellipsis];
    char *end = kept;
    size_t taken = 0;
    for (; taken < text.length && end < kept + limit; taken++) {
        if (text.start[taken] == '\0')
            end = stpcpy(end, zero);
        else
            *end++ = text.start[taken];
    }

    if (taken < text.length) {
        /* Back to the first byte of a character. */
        for (; end > kept && (text.start[taken] & 0xc0) == 0x80; taken--)
            end--;
        end = stpcpy(end, ellipsis);
    }
    return builder_string(builder, span_between(kept, end));
}

void snapshot_read_strings(struct snapshot *snapshot)
{
    if (!json_enter_array(snapshot->json))
        return;
    struct uses uses = find_uses(snapshot);
    for (size_t index = 0; json_next_item(snapshot->json); index++) {
        struct span text = span_of("");
        json_read_string(snapshot->json, &text);
        if (index >= uses.by_index.count)
            continue;

        enum use use = uses.by_index.items[index];
        string_id kept = NO_STRING;
        if (use != USE_NONE) {
            kept = keep_start(snapshot->builder, text, use == USE_NAME ? NAME_LIMIT : TITLE_LIMIT);
            snapshot->faults[FAULT_LONG_STRING] += use == USE_NAME && text.length > NAME_LIMIT;
        }
        ARRAY_PUSH(snapshot->strings, kept);
    }
    ARRAY_FREE(uses.by_index);
}

string_id snapshot_string(struct snapshot *snapshot, string_index index)
{
    if (index < snapshot->strings.count)
        return snapshot->strings.items[index];
    snapshot->faults[FAULT_STRING]++;
    return NO_STRING;
}
