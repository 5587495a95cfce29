/*
 * The tree of one massif snapshot: from the allocating functions out to their callers.
 * Few stacks hold memory at any one time, and few branches pass the threshold. So a snapshot
 * inverts just those, rather than weigh the result's inverted tree, which has every stack.
 */
#include "tree.h"

#include "../syntax/escape.h"

#include <inttypes.h>

/* Valgrind's own. Each level is indented, so a file grows with the square of its depth. */
enum {
    MOST_LEVELS = 500
};

/* A stack with live bytes, on its way from its innermost frame to the root. */
struct holder {
    int64_t bytes;
    node_id node;
    uint32_t next; /* in the same branch, or NO_ID */
};

struct branch {
    int64_t bytes;
    label_id label; /* NO_ID for the sum of those below the threshold */
    uint32_t depth;
    uint32_t first_holder;
    size_t place_count; /* of such a sum */
};

typedef ARRAY(struct branch) branch_list;

struct inversion {
    const struct export_job *job;
    const struct call_tree *shape;
    double threshold; /* in bytes */
    ARRAY(struct holder) holders;
    uint32_t *caller_of_label; /* places in `callers`; all NO_ID between two splits */
    branch_list callers;
    branch_list unwritten; /* a stack */
};

static int compare_branches(const void *left_item, const void *right_item)
{
    const struct branch *left = left_item;
    const struct branch *right = right_item;
    return left->bytes != right->bytes ? COMPARE(left->bytes, right->bytes)
                                       : COMPARE(right->label, left->label);
}

/* Deals a branch's holders out to `callers`, and moves each a frame outwards. */
static void split(struct inversion *inversion, const struct branch *branch)
{
    branch_list *callers = &inversion->callers;
    for (uint32_t id = branch->first_holder, next; id != NO_ID; id = next) {
        struct holder *holder = &inversion->holders.items[id];
        next = holder->next;
        if (holder->node == ROOT_NODE)
            continue;

        label_id label = inversion->shape->label[holder->node];
        if (inversion->caller_of_label[label] == NO_ID) {
            inversion->caller_of_label[label] = (uint32_t)callers->count;
            ARRAY_PUSH(*callers, (struct branch){ .label = label,
                                                  .depth = branch->depth + 1,
                                                  .first_holder = NO_ID });
        }
        struct branch *caller = &callers->items[inversion->caller_of_label[label]];
        caller->bytes += holder->bytes;
        holder->node = inversion->shape->parent[holder->node];
        holder->next = caller->first_holder;
        caller->first_holder = id;
    }
    ARRAY_EACH (caller, *callers)
        inversion->caller_of_label[caller->label] = NO_ID;
}

/* Stacks up a branch's children, so that the heaviest is written next, and counts them. */
static size_t open_branch(struct inversion *inversion, const struct branch *branch)
{
    uint32_t asked = inversion->job->options->depth;
    if (branch->depth == (asked > 0 ? MIN(asked, MOST_LEVELS) : MOST_LEVELS))
        return 0;

    inversion->callers.count = 0;
    split(inversion, branch);
    ARRAY_SORT(inversion->callers, compare_branches);

    struct branch small = { .label = NO_ID, .depth = branch->depth + 1, .first_holder = NO_ID };
    ARRAY_EACH (caller, inversion->callers) {
        if ((double)caller->bytes >= inversion->threshold)
            break;
        small.bytes += caller->bytes;
        small.place_count++;
    }

    size_t count_before = inversion->unwritten.count;
    if (small.place_count > 0)
        ARRAY_PUSH(inversion->unwritten, small);
    for (size_t i = small.place_count; i < inversion->callers.count; i++)
        ARRAY_PUSH(inversion->unwritten, inversion->callers.items[i]);
    return inversion->unwritten.count - count_before;
}

/* Readers expect an address, but a node merges many. */
static void write_label(const struct export_job *job, label_id id)
{
    const struct label *label = label_get(job->result->labels, id);
    line_continue(job->out, "0x0: ", export_name(job, id));
    if (label->kind == LABELS_FUNCTION && *label->module) {
        line_continue(job->out, " (in ", label->module);
        fputc(')', job->out);
    }
}

static void write_branch(const struct export_job *job, const struct branch *branch,
                         size_t child_count)
{
    fprintf(job->out, "%*sn%zu: %" PRId64 " ", (int)branch->depth, "", child_count, branch->bytes);
    if (branch->label == LABEL_ROOT)
        fputs("(heap allocation functions) malloc/new/new[], --alloc-fns, etc.", job->out);
    else if (branch->label == NO_ID)
        fprintf(job->out, "in %zu %s below massif's threshold (%.2f%%)", branch->place_count,
                branch->place_count == 1 ? "place," : "places, all", job->min_percent);
    else
        write_label(job, branch->label);
    fputc('\n', job->out);
}

struct inversion *inversion_new(const struct export_job *job)
{
    struct inversion *inversion = NEW(struct inversion);
    inversion->job = job;
    inversion->shape = job->result->tree->shape;
    inversion->caller_of_label = id_array_new(job->result->labels->all.count);
    return inversion;
}

void inversion_write(struct inversion *inversion, const id_list *slots, const int64_t *levels,
                     int64_t total)
{
    const struct export_job *job = inversion->job;
    inversion->threshold = (double)total * job->min_percent / 100;
    inversion->holders.count = inversion->unwritten.count = 0;
    struct branch root = { .bytes = total, .label = LABEL_ROOT, .first_holder = NO_ID };
    ARRAY_EACH (slot, *slots) {
        if (levels[*slot] <= 0)
            continue;
        node_id node = inversion->shape->node_of_slot[*slot];
        ARRAY_PUSH(inversion->holders, (struct holder){ levels[*slot], node, root.first_holder });
        root.first_holder = (uint32_t)inversion->holders.count - 1;
    }

    ARRAY_PUSH(inversion->unwritten, root);
    while (inversion->unwritten.count > 0 && export_is_wanted(job)) {
        struct branch branch = inversion->unwritten.items[--inversion->unwritten.count];
        write_branch(job, &branch, open_branch(inversion, &branch));
    }
}

void inversion_free(struct inversion *inversion)
{
    ARRAY_FREE(inversion->holders);
    ARRAY_FREE(inversion->callers);
    ARRAY_FREE(inversion->unwritten);
    free(inversion->caller_of_label);
    free(inversion);
}
