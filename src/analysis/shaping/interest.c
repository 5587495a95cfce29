/*
 * A stack is frames and perhaps a tail: the allocated type, or the class or module that stands for
 * its innermost frames. The frames decide whether the stack is accepted; then dull ones may go.
 * With `I` interesting and `T` a type:
 *
 *     A I B T   callers and callees: A I B T   callees: I B T   callers or neither: rejected
 *     A I T     callers and callees: A I T     callees: I T     callers: A I T   neither: I T
 *
 * A dull type rejects its stack, and so does a dull function in the type's place, one that was
 * compiled. The paths of a heap dump were filtered as objects, and pass whole.
 */
#include "reshape.h"

#include "model/names/names.h"

struct sieve {
    struct reshape reshape;
    const struct interest *interest;
    const struct labels *labels;
    bool *is_interesting;   /* by label */
    bool *follows_interest; /* by node: it or an ancestor is interesting */
};

/* A line's own signature is its file, and a module's path stands in for one. */
static const char *signature_of(const struct trace *trace, const struct label *label)
{
    if (label->kind == LABELS_MODULE)
        return label->module;
    if (label->function == NO_ID)
        return "";
    return trace_text(trace, trace->functions.items[label->function].signature);
}

static bool passes(const struct interest *interest, const struct trace *trace,
                   const struct label *label)
{
    if (label->kind == LABELS_TYPE) {
        const struct function *type = &trace->functions.items[label->function];
        return type->passes_type_filters ||
               interest_passes_type(interest, label->name, type->is_finalizable);
    }

    if (!interest_passes_signature(interest, signature_of(trace, label)))
        return false;
    if (name_list_is_empty(interest->functions))
        return true;

    /* A C++ template's name starts with its return type, which nobody means by a prefix. */
    const char *name =
        label->kind == LABELS_MODULE ? text_base_name(label->name) : name_bare(label->name).start;
    return name_list_passes(interest->functions, name, interest->matches_case);
}

static bool is_type(const struct sieve *sieve, label_id label)
{
    return label_get(sieve->labels, label)->kind == LABELS_TYPE;
}

/*
 * "An interesting frame comes later" needs no look ahead: with callees shown, a frame that has none
 * after it has one before it, and without them, an accepted stack ends in one.
 */
static void sift_frames(struct sieve *sieve)
{
    const struct call_tree *tree = sieve->reshape.old;
    for (node_id node = ROOT_NODE + 1; node < tree->node_count; node++) {
        label_id label = tree->label[node];
        node_id above = sieve->reshape.image[tree->parent[node]];
        sieve->follows_interest[node] =
            sieve->is_interesting[label] || sieve->follows_interest[tree->parent[node]];

        bool is_shown = sieve->is_interesting[label] || is_type(sieve, label) ||
                        !sieve->interest->hides_callers ||
                        (!sieve->interest->hides_callees && sieve->follows_interest[node]);
        sieve->reshape.image[node] =
            is_shown ? draft_child(&sieve->reshape.draft, above, label) : above;
    }
}

static bool accepts(const struct sieve *sieve, node_id innermost)
{
    if (innermost == ROOT_NODE)
        return name_list_is_empty(sieve->interest->functions);
    return sieve->interest->hides_callees
               ? sieve->is_interesting[sieve->reshape.old->label[innermost]]
               : sieve->follows_interest[innermost];
}

/* For each node, the nearest ancestor that is outside the node's run of one class or module. */
static node_id *find_run_starts(const struct call_tree *tree, const label_id *tails)
{
    node_id *before_run = NEW_ARRAY(node_id, tree->node_count);
    for (node_id node = ROOT_NODE + 1; node < tree->node_count; node++) {
        node_id parent = tree->parent[node];
        bool continues_run =
            parent != ROOT_NODE && tails[tree->label[parent]] == tails[tree->label[node]];
        before_run[node] = continues_run ? before_run[parent] : parent;
    }
    return before_run;
}

/* What becomes of the stack whose frames end at `innermost`. The tail may be NO_ID. */
static node_id sift_stack(struct sieve *sieve, node_id innermost, label_id tail)
{
    if (!accepts(sieve, innermost))
        return NO_ID;

    node_id image = sieve->reshape.image[innermost];
    bool shows_tail =
        tail != NO_ID && (sieve->is_interesting[tail] || !sieve->interest->hides_callees);
    return shows_tail ? draft_child(&sieve->reshape.draft, image, tail) : image;
}

/* The same for a stack whose last node is what was allocated or compiled. */
static node_id sift_product(struct sieve *sieve, node_id node)
{
    const struct call_tree *tree = sieve->reshape.old;
    label_id label = tree->label[node];
    return sieve->is_interesting[label] ? sift_stack(sieve, tree->parent[node], label) : NO_ID;
}

/* By slot, what becomes of the call stacks that end there. */
static node_id *sift_stacks(struct sieve *sieve, const label_id *tails)
{
    const struct call_tree *tree = sieve->reshape.old;
    node_id *before_run = tails ? find_run_starts(tree, tails) : NULL;
    node_id *images = id_array_new(tree->slot_count);
    for (slot_id slot = tree->slot_count; slot-- > 0;) {
        node_id node = tree->node_of_slot[slot];
        label_id label = tree->label[node];
        if (label == LABEL_NO_STACK)
            images[slot] = sift_stack(sieve, ROOT_NODE, NO_ID);
        else if (is_type(sieve, label))
            images[slot] = sift_product(sieve, node);
        else if (tails && tails[label] != NO_ID)
            images[slot] = sift_stack(sieve, before_run[node], tails[label]);
        else
            images[slot] = sift_stack(sieve, node, NO_ID);
    }
    free(before_run);
    return images;
}

/* A held path has only types, which sift_frames always shows. */
static node_id image_of_held(const struct sieve *sieve, slot_id slot)
{
    const struct call_tree *tree = sieve->reshape.old;
    node_id node = tree->node_of_slot[slot];
    return tree->label[node] == LABEL_NO_STACK ? ROOT_NODE : sieve->reshape.image[node];
}

/* A series keeps the paths of its heap dumps as stacks of types, with no objects to filter. */
static bool is_stored_path(const struct trace *trace, site_id site)
{
    struct frame_walk walk = trace_walk_frames(trace, trace->sites.items[site].stack);
    const struct frame *frame = frame_walk_next(&walk);
    return frame && trace->sites.items[site].type == NO_ID &&
           trace->functions.items[frame->function].role == FUNCTION_TYPE;
}

static node_id *place_sites(struct sieve *sieve, const node_id *image_of_slot, bool has_tails)
{
    const struct trace *trace = sieve->labels->trace;
    const struct call_tree *tree = sieve->reshape.old;
    node_id *node_of_site = id_array_new(tree->site_count);
    for (site_id site = 0; site < tree->site_count; site++) {
        slot_id slot = tree->slot_of_site[site];
        if (slot == NO_ID)
            continue;

        /* A compiled function may share its slot with the calls to it. */
        if (site_is_held(trace, site))
            node_of_site[site] = image_of_held(sieve, slot);
        else if (is_stored_path(trace, site))
            node_of_site[site] =
                accepts(sieve, tree->node_of_slot[slot]) ? image_of_held(sieve, slot) : NO_ID;
        else if (!has_tails && trace->sites.items[site].type != NO_ID)
            node_of_site[site] = sift_product(sieve, tree->node_of_slot[slot]);
        else
            node_of_site[site] = image_of_slot[slot];
    }
    return node_of_site;
}

struct call_tree *reshape_interest(const struct call_tree *tree, const struct labels *labels,
                                   const struct interest *interest, const label_id *tails)
{
    struct sieve sieve = {
        .reshape = reshape_start(tree),
        .interest = interest,
        .labels = labels,
        .is_interesting = NEW_ARRAY(bool, labels->all.count),
        .follows_interest = NEW_ARRAY(bool, tree->node_count),
    };
    for (label_id label = 0; label < labels->all.count; label++)
        sieve.is_interesting[label] = passes(interest, labels->trace, label_get(labels, label));

    sift_frames(&sieve);
    node_id *image_of_slot = sift_stacks(&sieve, tails);
    node_id *node_of_site = place_sites(&sieve, image_of_slot, tails != NULL);
    free(image_of_slot);
    free(sieve.reshape.image);
    free(sieve.is_interesting);
    free(sieve.follows_interest);
    return draft_finish(&sieve.reshape.draft, node_of_site, tree->site_count);
}
