/*
 * A stack is frames and perhaps a tail: the allocated type, or the class or module that stands for
 * its innermost frames. The frames decide whether the stack is accepted; then dull ones may go.
 * With `I` interesting and `T` a type:
 *
 *     A I B T   callers and callees: A I B T   callees: I B T   callers or neither: rejected
 *     A I T     callers and callees: A I T     callees: I T     callers: A I T   neither: I T
 */
#include "reshape.h"

#include "model/names.h"

struct sieve {
    struct reshape reshape;
    const struct interest *interest;
    const struct labels *labels;
    bool *is_interesting;   /* by label */
    bool *follows_interest; /* by node: it or an ancestor is interesting */
};

/* A C++ template's name starts with its return type, which nobody means by a prefix. */
static bool passes(const struct interest *interest, const struct label *label)
{
    if (label->kind == LABELS_TYPE)
        return true;
    const char *name =
        label->kind == LABELS_MODULE ? text_base_name(label->name) : name_bare(label->name).start;
    return name_list_passes(interest->functions, name, interest->matches_case);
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

        bool is_shown = sieve->is_interesting[label] || !sieve->interest->hides_callers ||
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

static void sift_stacks(struct sieve *sieve, const label_id *tails)
{
    const struct call_tree *tree = sieve->reshape.old;
    node_id *before_run = tails ? find_run_starts(tree, tails) : NULL;

    /* A stack's image depends on its ancestors' images as frames, so those change last. */
    for (slot_id slot = tree->slot_count; slot-- > 0;) {
        node_id node = tree->node_of_slot[slot];
        label_id label = tree->label[node];
        node_id *image = &sieve->reshape.image[node];
        if (label == LABEL_NO_STACK)
            *image = sift_stack(sieve, ROOT_NODE, NO_ID);
        else if (label_get(sieve->labels, label)->kind == LABELS_TYPE)
            *image = sift_stack(sieve, tree->parent[node], label);
        else if (tails && tails[label] != NO_ID)
            *image = sift_stack(sieve, before_run[node], tails[label]);
        else
            *image = sift_stack(sieve, node, NO_ID);
    }
    free(before_run);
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
        sieve.is_interesting[label] = passes(interest, label_get(labels, label));

    sift_frames(&sieve);
    sift_stacks(&sieve, tails);
    free(sieve.is_interesting);
    free(sieve.follows_interest);
    return reshape_finish(&sieve.reshape);
}
