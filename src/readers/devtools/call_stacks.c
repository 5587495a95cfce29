/* From the rows of a call tree to functions and stacks. */
#include "call_nodes.h"

#include <inttypes.h>

static bool index_rows(struct call_nodes *nodes, struct error *error)
{
    for (uint32_t row = 0; row < nodes->rows.count; row++) {
        int64_t id = nodes->rows.items[row].id;
        if (id == NO_NODE_ID)
            continue;
        if (id_map_get(&nodes->row_of_id, (uint64_t)id) != NO_ID)
            return error_set(
                error, "two of its calls have the id %" PRId64 "; copy or record it again", id);
        id_map_set(&nodes->row_of_id, (uint64_t)id, row);
    }
    return true;
}

static void follow_links(struct call_nodes *nodes)
{
    ARRAY_EACH (link, nodes->links) {
        uint32_t parent = id_map_get(&nodes->row_of_id, (uint64_t)link->parent_id);
        uint32_t child = id_map_get(&nodes->row_of_id, (uint64_t)link->child_id);
        if (parent != NO_ID && child != NO_ID && nodes->rows.items[child].parent == NO_ID)
            nodes->rows.items[child].parent = parent;
        else if (parent == NO_ID || child == NO_ID || nodes->rows.items[child].parent != parent)
            nodes->broken_references++;
    }
}

static uint64_t name_key(const struct call_node *node)
{
    return (uint64_t)node->name << 32 | node->script;
}

/* Has a key for each name that several functions of one script share. */
static struct id_map find_shared_names(const struct call_nodes *nodes)
{
    struct id_map first_rows = { 0 };
    struct id_map shared = { 0 };
    for (uint32_t row = 0; row < nodes->rows.count; row++) {
        const struct call_node *node = &nodes->rows.items[row];
        uint32_t first = id_map_get(&first_rows, name_key(node));
        if (first == NO_ID)
            id_map_set(&first_rows, name_key(node), row);
        else if (nodes->rows.items[first].line != node->line ||
                 nodes->rows.items[first].column != node->column)
            id_map_set(&shared, name_key(node), row);
    }
    id_map_free(&first_rows);
    return shared;
}

/* A position is part of a name only where it has to be, since any edit of the script moves it. */
static location_id locate(struct builder *builder, const struct call_node *node, bool is_unique)
{
    const char *script = text_base_name(builder_text(builder, node->script));
    char *position = node->column > 0 ? string_format("%.200s:%" PRIu32 ":%" PRIu32, script,
                                                      node->line, node->column)
                                      : string_format("%.200s:%" PRIu32, script, node->line);
    struct function function = { .name = node->name, .module = node->script };
    if (node->name == NO_STRING)
        function.name =
            builder_take_string(builder, node->line > 0 ? string_format("(anonymous %s)", position)
                                                        : string_copy("(anonymous)"));
    else if (!is_unique && node->line > 0)
        function.signature = builder_string(builder, span_of(position));
    free(position);
    return builder_location(
        builder, (struct frame){ builder_function(builder, function), node->script, node->line });
}

static stack_id stack_of(struct call_nodes *nodes, const struct call_node *node,
                         const struct id_map *shared_names)
{
    struct builder *builder = nodes->builder;
    bool is_top = node->parent == NO_ID;
    if (is_top && text_equals(builder_text(builder, node->name), "(root)"))
        return EMPTY_STACK;
    return builder_stack(builder, is_top ? EMPTY_STACK : nodes->rows.items[node->parent].stack,
                         locate(builder, node, id_map_get(shared_names, name_key(node)) == NO_ID));
}

bool call_nodes_resolve(struct call_nodes *nodes, struct error *error)
{
    if (!index_rows(nodes, error))
        return false;
    follow_links(nodes);

    struct call_node *rows = nodes->rows.items;
    struct id_map shared_names = find_shared_names(nodes);
    id_list path = { 0 }; /* from a row up to its first caller that has a stack */
    bool has_cycle = false;
    for (uint32_t row = 0; row < nodes->rows.count && !has_cycle; row++) {
        for (uint32_t above = row; above != NO_ID && rows[above].stack == NO_ID && !has_cycle;
             above = rows[above].parent) {
            ARRAY_PUSH(path, above);
            has_cycle = path.count > nodes->rows.count;
        }
        for (; path.count > 0 && !has_cycle; path.count--)
            rows[ARRAY_LAST(path)].stack = stack_of(nodes, &rows[ARRAY_LAST(path)], &shared_names);
    }
    ARRAY_FREE(path);
    id_map_free(&shared_names);
    return !has_cycle ||
           error_set(error, "one of its calls is among its own callers; copy or record it again");
}

site_id call_node_site(const struct call_nodes *nodes, const struct call_node *node)
{
    return builder_site(nodes->builder, (struct site){ .stack = node->stack, .type = NO_ID });
}

site_id call_nodes_site(struct call_nodes *nodes, int64_t id)
{
    static const struct call_node unknown = { .stack = EMPTY_STACK };
    uint32_t row = id_map_get(&nodes->row_of_id, (uint64_t)id);
    nodes->broken_references += row == NO_ID;
    return call_node_site(nodes, row == NO_ID ? &unknown : &nodes->rows.items[row]);
}
