/*
 * A WeakMap's value has two references, one from its key and one from the map's table. It lives
 * only while the key does, so the table's is dropped. Both have a name such as
 * `3 / part of key (Key @9) -> value (Payload @11) pair in WeakMap (table @7)`.
 */
#include "../words.h"
#include "snapshot.h"

#include <string.h>

static bool is_engine_array(const struct snapshot *snapshot, object_id object)
{
    const string_list *types = &snapshot->layout.node_types;
    uint8_t type = snapshot->node_type.items[object];
    return type < types->count && text_equals(types->items[type], "array");
}

/* What stands for the table's id in a name; it has no start if the name is of another kind. */
static struct span table_in_name(const char *text)
{
    static const char mark[] = " pair in WeakMap (table @";
    const char *at = strrchr(text, '@');
    if (!at || !span_ends_with(span_between(text, at + 1), mark) ||
        !span_ends_with(span_of(at), ")"))
        return (struct span){ 0 };
    return span_between(at + 1, at + strlen(at) - 1);
}

/* Millions of references share a few names, so `is_other` remembers those of other kinds. */
static bool is_from_table(const struct snapshot *snapshot, object_id holder, uint32_t name,
                          bool *is_other)
{
    if (name & ELEMENT_NAME || is_other[name])
        return false;
    struct span table = table_in_name(builder_text(snapshot->builder, name));
    is_other[name] = !table.start;
    if (is_other[name])
        return false;

    /* V8 leaves a name unfilled if it would pass 1,024 bytes, as for a value that is a long string.
     */
    if (span_equals(table, "%u"))
        return is_engine_array(snapshot, holder);
    int64_t id;
    return word_to_number(table, &id) && (uint64_t)id == snapshot->graph->address.items[holder];
}

void snapshot_give_values_to_keys(struct snapshot *snapshot)
{
    struct object_graph *graph = snapshot->graph;
    bool *is_other = NEW_ARRAY(bool, builder_trace(snapshot->builder)->strings.starts.count);
    reference_id kept = 0;
    reference_id next = 0;
    for (object_id holder = 0; holder < graph->size.count; holder++) {
        for (; next < graph->first_reference.items[holder + 1]; next++) {
            if (is_from_table(snapshot, holder, graph->name.items[next], is_other))
                continue;
            graph->target.items[kept] = graph->target.items[next];
            graph->name.items[kept++] = graph->name.items[next];
        }
        graph->first_reference.items[holder + 1] = kept;
    }
    graph->target.count = graph->name.count = kept;
    free(is_other);
}
