/* Heap dumps. The last one becomes the object graph. */
#include "clr.h"

#include "model/objects.h"

enum root_kind {
    ROOT_OTHER,
    ROOT_STACK,
    ROOT_FINALIZER,
    ROOT_HANDLE,
    ROOT_KINDS,
};

enum root_flag {
    ROOT_PINNING = 1,
    ROOT_WEAK = 2,
    ROOT_INTERIOR = 4,
    ROOT_COUNTED = 8,
};

struct dumped_object {
    uint64_t address;
    function_id type;
    int64_t size;
    size_t born;
    size_t reference_count;
};

static function_id root_label(struct clr *clr, uint64_t kind, uint64_t flags)
{
    static const char *const kinds[ROOT_KINDS] = { "Other", "Stack", "Finalizer", "Handle" };
    char *text = string_format("%s%s%s%s", kinds[kind < ROOT_KINDS ? kind : ROOT_OTHER],
                               flags & ROOT_PINNING ? ", Pinning" : "",
                               flags & ROOT_INTERIOR ? ", Interior" : "",
                               flags & ROOT_COUNTED ? ", RefCounted" : "");
    function_id label = clr_type_named(clr, text);
    free(text);
    return label;
}

static void begin_roots(struct clr *clr)
{
    if (clr->previous_kind != 'e' && clr->previous_kind != 'r')
        clr->dump.next_roots.count = 0;
    clr->dump.has_next = true;
}

const char *clr_read_root(struct clr *clr, struct clr_fields *fields)
{
    begin_roots(clr);
    clr->dump.has_labelled_roots = true;

    uint64_t address = clr_take_number(fields);
    uint64_t kind = clr_take_number(fields);
    uint64_t flags = clr_take_number(fields);
    uint64_t holder = clr_take_number(fields);
    if (flags == CLR_ABSENT || fields->has_bad_number)
        return CLR_BAD_NUMBER;
    if (address == 0 || flags & ROOT_WEAK)
        return NULL;

    struct clr_root root = {
        .address = address,
        .label = root_label(clr, kind, flags),
        .function = kind == ROOT_STACK ? holder : CLR_ABSENT,
    };
    ARRAY_PUSH(clr->dump.next_roots, root);
    return NULL;
}

const char *clr_read_old_roots(struct clr *clr, struct clr_fields *fields)
{
    if (clr->dump.has_labelled_roots)
        return NULL;

    begin_roots(clr);
    function_id label = root_label(clr, ROOT_OTHER, 0);
    for (uint64_t address; (address = clr_take_number(fields)) != CLR_ABSENT;)
        if (address != 0)
            ARRAY_PUSH(clr->dump.next_roots, (struct clr_root){ address, label, CLR_ABSENT });
    return fields->has_bad_number ? CLR_BAD_NUMBER : NULL;
}

static void begin_objects(struct clr_dump *dump)
{
    ARRAY_FREE(dump->roots);
    dump->roots = dump->next_roots;
    dump->next_roots = (clr_roots){ 0 };
    dump->has_next = false;
    dump->objects.count = 0;
    dump->references.count = 0;
    dump->count++;
}

/* The live set may hold an older object at the address, if this one's allocation was not logged. */
static size_t birth_of(struct clr *clr, uint64_t address, function_id type)
{
    size_t born = live_set_birth(&clr->heap.live, address);
    if (born == UNKNOWN_BIRTH)
        return UNKNOWN_BIRTH;
    site_id site = clr->journal.events.items[born].site;
    return builder_trace(clr->builder)->sites.items[site].type == type ? born : UNKNOWN_BIRTH;
}

const char *clr_read_object(struct clr *clr, struct clr_fields *fields)
{
    struct clr_dump *dump = &clr->dump;
    struct dumped_object object = { .address = clr_take_number(fields) };
    uint64_t type_number = clr_take_number(fields);
    uint64_t size = clr_take_number(fields);
    if (size > CLR_SIZE_LIMIT || fields->has_bad_number)
        return CLR_BAD_NUMBER;
    if (dump->has_next || dump->count == 0)
        begin_objects(dump);

    bool has_type = clr_find_type(clr, type_number, &object.type);
    object.size = (int64_t)size;
    object.born = birth_of(clr, object.address, object.type);
    for (uint64_t target; (target = clr_take_number(fields)) != CLR_ABSENT;) {
        if (target == 0)
            continue;
        ARRAY_PUSH(dump->references, target);
        object.reference_count++;
    }
    ARRAY_PUSH(dump->objects, object);
    if (fields->has_bad_number)
        return CLR_BAD_NUMBER;
    return has_type ? NULL : CLR_NO_TYPE;
}

/* The graph has the root, an object for each GC root, the dumped ones, and perhaps `nowhere`. */
struct graph_draft {
    struct clr *clr;
    struct object_graph *graph;
    struct id_map object_at;
    object_id nowhere;
    uint64_t lost_count; /* references to it */
};

/* The references that are added next are its own. */
static void add_object(struct graph_draft *draft, struct dumped_object object, string_id title)
{
    struct object_graph *graph = draft->graph;
    const struct clr *clr = draft->clr;
    bool is_finalizable = builder_trace(clr->builder)->functions.items[object.type].is_finalizable;
    uint8_t flags =
        (object.address == 0 ? OBJECT_PSEUDO : 0) | (is_finalizable ? OBJECT_FINALIZABLE : 0);
    ARRAY_PUSH(graph->type, object.type);
    ARRAY_PUSH(graph->size, object.size);
    ARRAY_PUSH(graph->address, object.address);
    ARRAY_PUSH(graph->flags, flags);
    ARRAY_PUSH(graph->title, title);
    ARRAY_PUSH(graph->allocated_at,
               object.born == UNKNOWN_BIRTH ? -1 : journal_instant(&clr->journal, object.born));
    ARRAY_PUSH(graph->first_reference, (reference_id)graph->target.count);
}

static void add_pseudo_object(struct graph_draft *draft, function_id type, string_id title)
{
    add_object(draft, (struct dumped_object){ .type = type, .born = UNKNOWN_BIRTH }, title);
}

static void add_reference(struct graph_draft *draft, uint64_t address)
{
    object_id target = id_map_get(&draft->object_at, address);
    draft->lost_count += target == NO_ID;
    ARRAY_PUSH(draft->graph->target, target == NO_ID ? draft->nowhere : target);
}

static void assemble_graph(struct graph_draft *draft)
{
    struct clr *clr = draft->clr;
    const struct clr_dump *dump = &clr->dump;
    object_id first_dumped = (object_id)(ROOT_OBJECT + 1 + dump->roots.count);
    object_id next = first_dumped;
    ARRAY_EACH (object, dump->objects)
        id_map_set(&draft->object_at, object->address, next++);
    draft->nowhere = next;

    add_pseudo_object(draft, clr_type_named(clr, "<root>"), NO_STRING);
    for (object_id root = ROOT_OBJECT + 1; root < first_dumped; root++)
        ARRAY_PUSH(draft->graph->target, root);
    ARRAY_EACH (root, dump->roots) {
        add_pseudo_object(draft, root->label, clr_function_name(clr, root->function));
        add_reference(draft, root->address);
    }

    size_t reference = 0;
    ARRAY_EACH (object, dump->objects) {
        add_object(draft, *object, NO_STRING);
        for (size_t i = 0; i < object->reference_count; i++)
            add_reference(draft, dump->references.items[reference++]);
    }
    if (draft->lost_count > 0)
        add_pseudo_object(draft, clr_unknown_type(clr), NO_STRING);
    ARRAY_PUSH(draft->graph->first_reference, (reference_id)draft->graph->target.count);
}

void clr_finish_dump(struct clr *clr)
{
    if (clr->dump.count == 0)
        return;

    struct graph_draft draft = { .clr = clr, .graph = NEW(struct object_graph) };
    draft.graph->lumping = LUMP_BY_SIGNATURE;
    assemble_graph(&draft);
    id_map_free(&draft.object_at);
    builder_add_objects(clr->builder, draft.graph);

    if (clr->dump.count > 1)
        builder_warn(clr->builder,
                     "it has %s heap dumps, and the objects are those of the last; cut the log "
                     "after an earlier one to see that",
                     format_count((int64_t)clr->dump.count).text);
    if (draft.lost_count > 0)
        builder_warn(clr->builder,
                     "its heap dump has %s reference%s to no object in it, shown as <unknown type>",
                     format_count((int64_t)draft.lost_count).text, text_plural(draft.lost_count));
}
