/*
 * Lengauer and Tarjan's algorithm with path compression, in O(references log objects).
 *
 * A rank's semidominator is the lowest rank with a path to it through higher ranks alone. Ranks are
 * settled from the highest down. With 0 -> 1 -> 2 -> 3 -> 4, and the short cuts 0 -> 2 and 1 -> 3:
 *
 *     rank            1   2   3   4
 *     semidominator   0   0   1   3
 *     dominator       0   0   0   3
 *
 * The two differ where a rank in between has a lower semidominator: 2, between 1 and 3, offers a
 * way around 1. Then the dominator is that rank's.
 */
#include "dominators.h"

#include <assert.h>

enum {
    CANCEL_PERIOD = 1 << 16
};

struct solver {
    struct dominators *result;
    const struct progress *progress;

    /* The ranks that refer to rank r are referrers[first_referrer[r] .. first_referrer[r + 1]). */
    reference_id *first_referrer;
    rank_id *referrers;

    /* By rank. */
    rank_id *ancestor; /* the parent in the search; once settled, maybe a higher ancestor */
    rank_id *semidominator;
    rank_id *best; /* has the lowest semidominator from here up to, but without, `ancestor` */

    id_list climb;
};

static bool is_cancelled_at(const struct solver *solver, size_t step)
{
    return step % CANCEL_PERIOD == 0 && progress_is_cancelled(solver->progress);
}

/* Fills `rank_of`, by object. The parents lead back up, so the search needs no stack. */
static bool rank_objects(struct solver *solver, const struct object_graph *graph, rank_id *rank_of)
{
    struct dominators *result = solver->result;
    const reference_id *first = graph->first_reference.items;
    reference_id *next = NEW_ARRAY(reference_id, graph->type.count);
    rank_of[ROOT_OBJECT] = result->count++;
    result->object[0] = ROOT_OBJECT;
    next[0] = first[ROOT_OBJECT];

    rank_id rank = 0;
    for (size_t step = 0; rank != NO_ID && !is_cancelled_at(solver, step); step++) {
        if (next[rank] == first[result->object[rank] + 1]) {
            rank = solver->ancestor[rank];
            continue;
        }
        object_id target = graph->target.items[next[rank]++];
        if (rank_of[target] == NO_ID) {
            solver->ancestor[result->count] = rank;
            rank = rank_of[target] = result->count++;
            result->object[rank] = target;
            next[rank] = first[target];
        }
    }
    free(next);
    return rank == NO_ID;
}

/* Counts each reference at its target; given room for the referrers, files it there instead. */
static bool visit_references(struct solver *solver, const struct object_graph *graph,
                             const rank_id *rank_of)
{
    for (object_id object = 0; object < graph->type.count; object++) {
        if (is_cancelled_at(solver, object))
            return false;
        if (rank_of[object] == NO_ID)
            continue;

        const reference_id *first = &graph->first_reference.items[object];
        for (reference_id reference = first[0]; reference < first[1]; reference++) {
            reference_id *cursor = &solver->first_referrer[rank_of[graph->target.items[reference]]];
            if (solver->referrers)
                solver->referrers[--*cursor] = rank_of[object];
            else
                ++*cursor;
        }
    }
    return true;
}

static bool list_referrers(struct solver *solver, const struct object_graph *graph,
                           const rank_id *rank_of)
{
    uint32_t count = solver->result->count;
    solver->first_referrer = NEW_ARRAY(reference_id, (size_t)count + 1);
    if (!visit_references(solver, graph, rank_of))
        return false;

    for (rank_id rank = 0; rank < count; rank++)
        solver->first_referrer[rank + 1] += solver->first_referrer[rank];
    solver->referrers = NEW_ARRAY(rank_id, solver->first_referrer[count]);
    return visit_references(solver, graph, rank_of);
}

/*
 * Among a settled rank and its settled ancestors (the ranks higher than `current`), the one with
 * the lowest semidominator. It shortens the links that it follows.
 */
static rank_id best_ancestor(struct solver *solver, rank_id rank, rank_id current)
{
    rank_id *ancestor = solver->ancestor;
    rank_id *best = solver->best;
    for (rank_id step = rank; ancestor[step] > current; step = ancestor[step])
        ARRAY_PUSH(solver->climb, step);

    while (solver->climb.count > 0) {
        rank_id step = solver->climb.items[--solver->climb.count];
        rank_id above = ancestor[step];
        if (solver->semidominator[best[above]] < solver->semidominator[best[step]])
            best[step] = best[above];
        ancestor[step] = ancestor[above];
    }
    return best[rank];
}

/*
 * Sets `nearest` for each rank whose semidominator is `current`: to `current` if that dominates it,
 * else to an ancestor whose dominator it shares. Until now `nearest` has linked these ranks in a
 * list.
 */
static void answer_waiting(struct solver *solver, rank_id current)
{
    rank_id *nearest = solver->result->nearest;
    for (rank_id rank = nearest[current], next; rank != NO_ID; rank = next) {
        next = nearest[rank];
        rank_id best = best_ancestor(solver, rank, current);
        nearest[rank] = solver->semidominator[best] < current ? best : current;
    }
    nearest[current] = NO_ID;
}

static void settle(struct solver *solver, rank_id current)
{
    rank_id lowest = current;
    const reference_id *first = &solver->first_referrer[current];
    for (reference_id i = first[0]; i < first[1]; i++) {
        rank_id start = solver->referrers[i];
        if (start > current)
            start = solver->semidominator[best_ancestor(solver, start, current)];
        lowest = MIN(lowest, start);
    }
    solver->semidominator[current] = lowest;
    solver->best[current] = current;

    rank_id *nearest = solver->result->nearest;
    nearest[current] = nearest[lowest];
    nearest[lowest] = current;
}

static bool solve(struct solver *solver)
{
    uint32_t count = solver->result->count;
    rank_id *nearest = solver->result->nearest = id_array_new(count);
    solver->semidominator = NEW_ARRAY(rank_id, count);
    solver->best = NEW_ARRAY(rank_id, count);
    for (rank_id rank = count - 1; rank > 0; rank--) {
        if (is_cancelled_at(solver, rank))
            return false;
        answer_waiting(solver, rank);
        settle(solver, rank);
    }
    answer_waiting(solver, 0);

    for (rank_id rank = 1; rank < count; rank++) {
        assert(nearest[rank] < rank);
        if (nearest[rank] != solver->semidominator[rank])
            nearest[rank] = nearest[nearest[rank]];
    }
    return true;
}

bool dominators_find(struct dominators *dominators, const struct object_graph *graph,
                     const struct progress *progress)
{
    size_t count = graph->type.count;
    *dominators = (struct dominators){ .object = NEW_ARRAY(object_id, count) };
    struct solver solver = { .result = dominators,
                             .progress = progress,
                             .ancestor = id_array_new(count) };

    rank_id *rank_of = id_array_new(count);
    bool is_listed =
        rank_objects(&solver, graph, rank_of) && list_referrers(&solver, graph, rank_of);
    free(rank_of);
    bool is_solved = is_listed && solve(&solver);

    free(solver.first_referrer);
    free(solver.referrers);
    free(solver.ancestor);
    free(solver.semidominator);
    free(solver.best);
    ARRAY_FREE(solver.climb);
    if (!is_solved)
        dominators_free(dominators);
    return is_solved;
}

void dominators_free(struct dominators *dominators)
{
    free(dominators->object);
    free(dominators->nearest);
    *dominators = (struct dominators){ 0 };
}
