/* What objects are called. Only some are of a class; the others are lumped by their V8 type. */
#include "snapshot.h"

struct node_type {
    const char *name;
    enum naming naming;
    const char *label; /* NULL for the name */
};

/* A type that is not listed has a title. */
static const struct node_type special_types[] = {
    { "object", NAMING_CLASS, NULL },          { "native", NAMING_CLASS, NULL },
    { "synthetic", NAMING_CLASS, NULL },       { "hidden", NAMING_TITLE, "system" },
    { "code", NAMING_TITLE, "compiled code" }, { "concatenated string", NAMING_NONE, NULL },
    { "sliced string", NAMING_NONE, NULL },    { "number", NAMING_NONE, NULL },
};

static struct node_type describe_type(const struct snapshot *snapshot, size_t type)
{
    const string_list *names = &snapshot->layout.node_types;
    const char *name = type < names->count ? names->items[type] : "unknown";
    for (size_t i = 0; i < COUNT_OF(special_types); i++)
        if (text_equals(name, special_types[i].name))
            return special_types[i];
    return (struct node_type){ name, NAMING_TITLE, NULL };
}

void snapshot_list_namings(const struct snapshot *snapshot,
                           enum naming namings[static TYPE_LIMIT + 1])
{
    for (size_t type = 0; type <= TYPE_LIMIT; type++)
        namings[type] = describe_type(snapshot, type).naming;
}

static bool has_control(const char *text)
{
    while (*text)
        if (text_is_control(text_next_character(&text)))
            return true;
    return false;
}

static function_id class_named(struct snapshot *snapshot, string_id name)
{
    const struct trace *trace = builder_trace(snapshot->builder);
    size_t known = trace->functions.count;
    function_id class = builder_function(snapshot->builder,
                                         (struct function){ .name = name, .role = FUNCTION_TYPE });
    snapshot->faults[FAULT_CONTROL] += class >= known && has_control(trace_text(trace, name));
    return class;
}

static function_id class_in_parentheses(struct snapshot *snapshot, const char *label)
{
    string_id name = builder_take_string(snapshot->builder, string_format("(%s)", label));
    return class_named(snapshot, name);
}

/* With allocation tracking, `global` gets an empty tag, and would not match itself in a diff. */
static string_id without_empty_tag(struct snapshot *snapshot, string_id name)
{
    bool is_tagged = text_equals(builder_text(snapshot->builder, name), "global / ");
    return is_tagged ? builder_string(snapshot->builder, span_of("global")) : name;
}

/*
 * Synthetic nodes without a size are the kinds of root. What the engine's own roots point to
 * changes from one moment to the next, so paths start at the global object wherever they can.
 */
static uint8_t flags_of_root(const char *name)
{
    bool is_passing = text_equals(name, "(GC roots)") || text_equals(name, "(Stack roots)") ||
                      text_equals(name, "(Handle scope)");
    return OBJECT_PSEUDO | (is_passing ? OBJECT_PASSING : 0);
}

/* What all the nodes of one type share. */
struct kinship {
    struct node_type type;
    bool is_synthetic;
    function_id lump;             /* NO_ID until a node needs it */
    struct id_map *class_of_name; /* the same for all types */
};

static void name_object(struct snapshot *snapshot, object_id object, struct kinship *kin)
{
    string_id name = kin->type.naming == NAMING_NONE
                         ? NO_STRING
                         : snapshot_string(snapshot, snapshot->node_name.items[object]);
    function_id class;
    if (object == ROOT_OBJECT) {
        class = class_in_parentheses(snapshot, "root");
    } else if (kin->type.naming == NAMING_CLASS && name != NO_STRING) {
        class = id_map_get(kin->class_of_name, name);
        if (class == NO_ID) {
            class = class_named(snapshot, without_empty_tag(snapshot, name));
            id_map_set(kin->class_of_name, name, class);
        }
    } else {
        if (kin->lump == NO_ID)
            kin->lump =
                class_in_parentheses(snapshot, kin->type.label ? kin->type.label : kin->type.name);
        class = kin->lump;
    }

    struct object_graph *graph = snapshot->graph;
    uint8_t flags = 0;
    if (kin->is_synthetic && graph->size.items[object] == 0) {
        flags = flags_of_root(builder_text(snapshot->builder, name));
        graph->address.items[object] = 0;
    }
    ARRAY_PUSH(graph->type, class);
    ARRAY_PUSH(graph->title, kin->type.naming == NAMING_TITLE ? name : NO_STRING);
    ARRAY_PUSH(graph->flags, flags);
}

void snapshot_name_objects(struct snapshot *snapshot)
{
    struct id_map class_of_name = { 0 };
    struct kinship kinships[TYPE_LIMIT + 1];
    for (size_t i = 0; i <= TYPE_LIMIT; i++) {
        struct node_type type = describe_type(snapshot, i);
        kinships[i] =
            (struct kinship){ type, text_equals(type.name, "synthetic"), NO_ID, &class_of_name };
    }
    for (object_id object = 0; object < snapshot->node_type.count; object++)
        name_object(snapshot, object, &kinships[snapshot->node_type.items[object]]);
    id_map_free(&class_of_name);

    ARRAY_EACH (name, snapshot->graph->name)
        if (!(*name & ELEMENT_NAME))
            *name = snapshot_string(snapshot, *name);
}
