/* From the JSON to rows. */
#include "call_nodes.h"

#include "base/encoding.h"

/* The inspector's reply has the profile under this key, and is often saved whole. */
#define WRAPPER_KEY "profile"

bool call_nodes_are_under(struct span start, const char *key, const char *mark)
{
    const char *const keys[] = { key, WRAPPER_KEY, NULL };
    return json_has_any_key(start, keys) && span_contains(start, mark);
}

/* A file: URL becomes its path, so that the source can be shown. */
static string_id take_script(struct builder *builder, struct span url)
{
    return span_take_prefix(&url, "file://") ? builder_take_string(builder, percent_decode(url))
                                             : builder_string(builder, url);
}

static uint32_t read_position(struct json_reader *json, int64_t first)
{
    int64_t number = -1;
    json_read_integer(json, &number);
    return number >= first && number < INT32_MAX ? (uint32_t)(number - first + 1) : 0;
}

/* Lines and columns count from `first`. */
static void read_frame_member(struct call_nodes *nodes, struct call_node *node, struct span key,
                              int64_t first)
{
    struct span text = span_of("");
    if (span_equals(key, "functionName")) {
        json_read_string(nodes->json, &text);
        node->name = builder_string(nodes->builder, text);
    } else if (span_equals(key, "url")) {
        json_read_string(nodes->json, &text);
        node->script = take_script(nodes->builder, text);
    } else if (span_equals(key, "lineNumber")) {
        node->line = read_position(nodes->json, first);
    } else if (span_equals(key, "columnNumber")) {
        node->column = read_position(nodes->json, first);
    } else {
        json_skip(nodes->json);
    }
}

/* A node whose object has been entered. */
struct level {
    uint32_t row;
    size_t first_link; /* its own id, which may come last, completes the links from here on */
    bool is_in_children;
};

typedef ARRAY(struct level) level_list;

static void enter_node(struct call_nodes *nodes, level_list *levels)
{
    if (!json_enter_object(nodes->json))
        return;
    uint32_t parent = levels->count > 0 ? ARRAY_LAST(*levels).row : NO_ID;
    ARRAY_PUSH(*levels, (struct level){ (uint32_t)nodes->rows.count, nodes->links.count, false });
    ARRAY_PUSH(nodes->rows,
               (struct call_node){ .id = NO_NODE_ID, .parent = parent, .stack = NO_ID });
}

static void read_node_member(struct call_nodes *nodes, struct level *level, struct span key)
{
    struct json_reader *json = nodes->json;
    struct call_node *node = &nodes->rows.items[level->row];
    int64_t parent_id;
    if (span_equals(key, "id")) {
        json_read_integer(json, &node->id);
    } else if (span_equals(key, "parent")) {
        if (json_read_integer(json, &parent_id))
            ARRAY_PUSH(nodes->links, (struct call_link){ parent_id, NO_NODE_ID });
    } else if (span_equals(key, "children")) {
        level->is_in_children = json_enter_array(json);
    } else if (span_equals(key, "hitCount") || span_equals(key, "selfSize")) {
        if (json_read_integer(json, &node->self) && node->self < 0)
            json_fail(json, "a call has a negative cost; copy or record it again");
    } else if (!span_equals(key, "callFrame")) {
        read_frame_member(nodes, node, key, 1);
    } else if (json_enter_object(json)) {
        while (json_next_key(json, &key))
            read_frame_member(nodes, node, key, 0);
    }
}

static void complete_links(struct call_nodes *nodes, const struct level *level)
{
    int64_t id = nodes->rows.items[level->row].id;
    for (size_t i = level->first_link; i < nodes->links.count; i++) {
        struct call_link *link = &nodes->links.items[i];
        *(link->parent_id == NO_NODE_ID ? &link->parent_id : &link->child_id) = id;
    }
}

/* A node and those nested in it. Only the outermost has links, as nesting needs none. */
static void read_node(struct call_nodes *nodes, level_list *levels)
{
    struct json_reader *json = nodes->json;
    for (enter_node(nodes, levels); levels->count > 0;) {
        struct level *level = &ARRAY_LAST(*levels);
        struct span key;
        int64_t child_id;
        if (level->is_in_children && !json_next_item(json)) {
            level->is_in_children = false;
        } else if (level->is_in_children) {
            if (levels->count > 1 || json_peek(json) != JSON_NUMBER)
                enter_node(nodes, levels);
            else if (json_read_integer(json, &child_id))
                ARRAY_PUSH(nodes->links, (struct call_link){ NO_NODE_ID, child_id });
        } else if (!json_next_key(json, &key)) {
            if (--levels->count == 0)
                complete_links(nodes, level);
        } else if (levels->count > 1 && span_equals(key, "parent")) {
            json_skip(json);
        } else {
            read_node_member(nodes, level, key);
        }
    }
}

static void read_document(struct call_nodes *nodes, member_reader *read_member, void *context)
{
    struct json_reader *json = nodes->json;
    level_list levels = { 0 };
    for (size_t depth = json_enter_object(json); depth > 0;) {
        struct span key;
        if (!json_next_key(json, &key)) {
            depth--;
        } else if (span_equals(key, WRAPPER_KEY)) {
            depth += json_enter_object(json);
        } else if (span_equals(key, "head")) {
            read_node(nodes, &levels);
        } else if (span_equals(key, "nodes")) {
            for (bool is_list = json_enter_array(json); is_list && json_next_item(json);)
                read_node(nodes, &levels);
        } else if (read_member) {
            read_member(context, key);
        } else {
            json_skip(json);
        }
    }
    ARRAY_FREE(levels);
}

/* Only the file's name tells whose it is: CPU.DATE.TIME.PROCESS.THREAD.NUMBER.cpuprofile */
static void add_track(struct builder *builder)
{
    const char *name = text_base_name(builder_recording(builder)->path);
    char process[10];
    char thread[10];
    char dot;
    if (sscanf(name, "%*[CPUHeap].%*8[0-9].%*6[0-9].%9[0-9].%9[0-9].%*[0-9]%c", process, thread,
               &dot) != 3)
        return;

    struct track track = { .process = strtol(process, NULL, 10),
                           .thread = strtol(thread, NULL, 10) };
    track.label = builder_string(builder, span_of(track.thread == 0 ? "main" : "worker"));
    builder_add_track(builder, track);
}

bool call_nodes_read(struct call_nodes *nodes, struct input *input, member_reader *read_member,
                     void *context, struct error *error)
{
    nodes->json = json_reader_open(input);
    read_document(nodes, read_member, context);
    nodes->is_cut_off = json_has_stopped(nodes->json);
    if (!json_reader_close(nodes->json, error))
        return false;
    if (nodes->rows.count == 0)
        return error_set(error, "%s; copy or record it again",
                         nodes->is_cut_off ? "it is cut off before its call tree"
                                           : "the profile has no call tree");
    add_track(nodes->builder);
    return call_nodes_resolve(nodes, error);
}

void call_nodes_finish(struct call_nodes *nodes)
{
    if (nodes->broken_references > 0 && !nodes->is_cut_off)
        builder_warn_incomplete(nodes->builder,
                                "the profile is damaged, so figures may be wrong: its call tree "
                                "does not fit %s reference%s to it",
                                format_count((int64_t)nodes->broken_references).text,
                                text_plural(nodes->broken_references));
    ARRAY_FREE(nodes->rows);
    ARRAY_FREE(nodes->links);
    id_map_free(&nodes->row_of_id);
}
