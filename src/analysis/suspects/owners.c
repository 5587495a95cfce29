#include "owners.h"

#include "analysis/tree/node_frame.h"
#include "model/names/names.h"
#include "model/names/runtime.h"

#include <string.h>

/* What is known of a frame. Millions of stacks pass through a few thousand. */
struct frame_note {
    enum {
        FRAME_UNSEEN,
        FRAME_OWN,
        FRAME_RUNTIME,
    } kind;
    bool has_owner;
    owner_id owner;
};

static struct frame_note *note_of(const struct owners *owners, const struct frame *frame)
{
    const struct trace *trace = owners->result->trace;
    struct frame_note *note = &owners->notes[frame - trace->frames.items];
    if (note->kind == FRAME_UNSEEN)
        note->kind = function_is_runtime(trace, frame) ? FRAME_RUNTIME : FRAME_OWN;
    return note;
}

static bool is_group(const struct owners *owners, label_id label)
{
    enum label_kind kind = label_get(owners->result->labels, label)->kind;
    return kind == LABELS_FILE || kind == LABELS_CLASS || kind == LABELS_MODULE;
}

/* Own nodes are the user's, and outside all allocators. */
enum standing {
    NO_OWN_ON_PATH,
    BELOW_OWN,
    OWN_NODE,
};

static uint8_t *find_standings(const struct owners *owners)
{
    const struct call_tree *shape = owners->result->tree->shape;
    uint8_t *standings = NEW_ARRAY(uint8_t, shape->node_count);
    for (node_id node = ROOT_NODE + 1; node < shape->node_count;) {
        label_id label = shape->label[node];
        enum code_kind kind = owners->kinds[label];
        bool is_own = kind == CODE_OWN || is_group(owners, label);
        bool has_own = is_own || standings[shape->parent[node]] != NO_OWN_ON_PATH;
        node_id end = code_is_allocator(kind) ? shape->end[node] : node + 1;
        memset(standings + node, has_own ? BELOW_OWN : NO_OWN_ON_PATH, end - node);
        if (is_own)
            standings[node] = OWN_NODE;
        node = end;
    }
    return standings;
}

/* In code without names, each call stands for a line. */
static uint32_t line_of(const struct trace *trace, const struct frame *frame)
{
    struct file_line place = source_of_frame(trace, frame);
    if (!place.call.module)
        return place.line;
    return (uint32_t)(place.call.has_offset ? place.call.offset : place.call.address);
}

static owner_id intern_owner(struct owners *owners, label_id label, const struct frame *frame)
{
    uint64_t file_key = (uint64_t)label << 32 | (frame ? frame->file : NO_ID);
    uint64_t line_key = (uint64_t)id_map_row(&owners->files, file_key) << 32 |
                        line_of(owners->result->trace, frame);
    owner_id owner = id_map_row(&owners->lines, line_key);
    if (owner == owners->all.count)
        ARRAY_PUSH(owners->all, (struct owner){ label, frame, .through = NO_ID });
    return owner;
}

static owner_id owner_of(struct owners *owners, label_id label, const struct frame *frame)
{
    if (!frame || is_group(owners, label))
        return intern_owner(owners, label, NULL);

    struct frame_note *note = note_of(owners, frame);
    if (!note->has_owner)
        note->owner = intern_owner(owners, label, frame);
    note->has_owner = true;
    return note->owner;
}

static const struct frame *next_frame(const struct owners *owners, struct ascent *ascent,
                                      label_id label)
{
    const struct site_table *sites = owners->result->sites;
    struct frame_walk walk = { sites->trace, sites->stacks, ascent->stack, ascent->next_inlined };
    const struct frame *frame = frame_of_label(&walk, owners->result->labels, label);
    ascent->stack = walk.stack;
    ascent->next_inlined = walk.next_inlined;
    return frame;
}

/* The label's next frame that is the user's. One name may stand for a library's frames as well. */
static const struct frame *own_frame_of_node(const struct owners *owners, struct ascent *ascent,
                                             label_id label)
{
    const struct frame *frame;
    do
        frame = next_frame(owners, ascent, label);
    while (frame && is_group(owners, label) && note_of(owners, frame)->kind == FRAME_RUNTIME);
    return frame && note_of(owners, frame)->kind == FRAME_OWN ? frame : NULL;
}

node_id owner_node(const struct call_tree *shape, site_id site, label_id label)
{
    node_id innermost = call_tree_node_of_site(shape, site);
    for (node_id node = innermost; node != NO_ID; node = shape->parent[node])
        if (shape->label[node] == label)
            return node;
    return innermost;
}

struct ascent ascent_start(const struct owners *owners, site_id site)
{
    return (struct ascent){ .node = call_tree_node_of_site(owners->result->tree->shape, site),
                            .stack = owners->result->sites->items[site].stack };
}

owner_id ascent_next(struct owners *owners, struct ascent *ascent)
{
    const struct call_tree *shape = owners->result->tree->shape;
    while (owners->standings[ascent->node] != NO_OWN_ON_PATH) {
        node_id node = ascent->node;
        ascent->node = shape->parent[node];
        const struct frame *frame = own_frame_of_node(owners, ascent, shape->label[node]);
        if (frame && owners->standings[node] == OWN_NODE)
            return owner_of(owners, shape->label[node], frame);
    }
    return NO_ID;
}

owner_id ascent_next_caller(struct owners *owners, struct ascent *ascent)
{
    owner_id caller = ascent_next(owners, ascent);
    if (caller == NO_ID)
        return NO_ID;
    const char *name = label_get(owners->result->labels, owners->all.items[caller].label)->name;
    return strcmp(name, BELOW_THRESHOLD_NAME) == 0 ? NO_ID : caller;
}

/* A stack without a frame of the user's goes by its innermost one. */
static owner_id owner_of_site(struct owners *owners, site_id site)
{
    struct ascent ascent = ascent_start(owners, site);
    owner_id owner = ascent_next(owners, &ascent);
    if (owner != NO_ID)
        return owner;

    const struct result *result = owners->result;
    ascent = ascent_start(owners, site);
    label_id label = result->tree->shape->label[ascent.node];
    return owner_of(owners, label, next_frame(owners, &ascent, label));
}

struct owners owners_find(const struct result *result, enum hidden_costs left_out)
{
    const struct trace *trace = result->trace;
    struct error unused;
    struct owners owners = {
        .result = result,
        .groups = site_groups_of_nodes(result, &result->top, 1),
        .kinds = code_kinds_find(result->labels, &result->query.shaping, &unused),
        .notes = NEW_ARRAY(struct frame_note, trace->frames.count),
    };
    owners.standings = find_standings(&owners);

    const uint8_t *hidden = result_column(result, result->metric).hidden;
    owner_id *of_site = owners.groups.of_site;
    for (site_id site = 0; site < result->sites->count; site++) {
        bool is_shown = of_site[site] != NO_ID && !(hidden[site] & left_out) &&
                        !trace_site_is_untracked(trace, site);
        of_site[site] = is_shown ? owner_of_site(&owners, site) : NO_ID;
    }
    owners.groups.count = owners.all.count;
    return owners;
}

void owners_free(struct owners *owners)
{
    free(owners->groups.of_site);
    ARRAY_FREE(owners->all);
    free(owners->kinds);
    free(owners->standings);
    free(owners->notes);
    id_map_free(&owners->files);
    id_map_free(&owners->lines);
}
