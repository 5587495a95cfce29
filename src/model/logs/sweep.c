#include "sweep.h"

struct sweep sweep_start(const struct series_request *request)
{
    return (struct sweep){ .request = request,
                           .groups = NEW_ARRAY(struct swept_group, request->group_count) };
}

void sweep_free(struct sweep *sweep)
{
    free(sweep->groups);
    ARRAY_FREE(sweep->moved);
}

void sweep_raise(struct sweep *sweep, site_id site, int64_t amount)
{
    const uint32_t *group_of_site = sweep->request->group_of_site;
    uint32_t id = group_of_site ? group_of_site[site] : 0;
    if (id == NO_ID)
        return;

    struct swept_group *group = &sweep->groups[id];
    group->level += amount;
    sweep->sum += amount;
    if (!group->has_moved)
        ARRAY_PUSH(sweep->moved, id);
    group->has_moved = true;
}

void sweep_clear(struct sweep *sweep)
{
    for (size_t id = 0; id < sweep->request->group_count; id++)
        sweep->groups[id].level = 0;
    sweep->sum = 0;
}

void sweep_start_bucket(struct sweep *sweep)
{
    for (size_t id = 0; id < sweep->request->group_count; id++) {
        int64_t level = sweep->groups[id].level;
        sweep->groups[id] = (struct swept_group){ level, level, level, false };
    }
    sweep->moved.count = 0;
    sweep->highest_sum = sweep->sum;
}

void sweep_end_step(struct sweep *sweep, bool wins_ties)
{
    bool wants_own_extremes = sweep->request->lowest != NULL;
    bool is_highest =
        sweep->sum > sweep->highest_sum || (wins_ties && sweep->sum == sweep->highest_sum);
    if (!wants_own_extremes && !is_highest)
        return;

    ARRAY_EACH (id, sweep->moved) {
        struct swept_group *group = &sweep->groups[*id];
        group->highest = wants_own_extremes ? MAX(group->highest, group->level) : group->level;
        group->lowest = MIN(group->lowest, group->level);
        group->has_moved = false;
    }
    sweep->moved.count = 0;
    sweep->highest_sum = MAX(sweep->highest_sum, sweep->sum);
}

void sweep_end_bucket(const struct sweep *sweep, size_t bucket)
{
    const struct series_request *request = sweep->request;
    size_t first = bucket * request->group_count;
    for (size_t id = 0; id < request->group_count; id++) {
        request->values[first + id] += sweep->groups[id].highest;
        if (request->lowest)
            request->lowest[first + id] += sweep->groups[id].lowest;
    }
}
