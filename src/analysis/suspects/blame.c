/*
 * Each round splits lines by their callers, replays the log, and judges the callers:
 *
 *     grab        grows ◀── load   level
 *                       ◀── serve  grows    the suspect is serve, through grab
 *     remember    grows ◀── get    grows
 *                       ◀── put    grows    the suspect stays remember
 *
 * A line that swings without growing is split too, since one caller's swings can hide another's
 * leak.
 */
#include "owners.h"

enum {
    ROUNDS = 4,
    BLIND_ROUNDS = 1,    /* after which a caller that only swings is still split */
    FORK_DISTANCE = 4,   /* how many frames up a line's callers may part, as over nested wrappers */
    CALLER_LIMIT = 4096, /* in a round, which bounds the memory for their courses */
};

/* Sites that share a line, and its callers up to some height. */
struct branch {
    owner_id line;
    uint32_t parent;
    struct trend trend;
    int64_t late_range; /* between its lowest and highest level in the second half */

    /* What its callers turn out to be. */
    owner_id first_caller;
    bool forks;
    size_t caller_count;
    bool has_innocent_caller;

    bool is_blamed;
    bool is_open; /* to be split in the next round */
};

typedef ARRAY(struct branch) branch_list;

struct member {
    site_id site;
    uint32_t branch;
    owner_id line; /* where the ascent stands */
    struct ascent ascent;
};

struct inquiry {
    struct owners *owners;
    branch_list branches;
    ARRAY(struct member) members; /* of the open branches */
    owner_id *blamed_line; /* by site: one more than it, so that the many without stay zero */
    int round;
    struct progress *progress;
};

static void judge(struct branch *branch, const struct courses *courses, uint32_t group)
{
    struct course course = courses_get(courses, group);
    int64_t lowest = INT64_MAX;
    int64_t highest = 0;
    branch->trend = courses_trend(courses, group);
    for (size_t i = TREND_BUCKETS / 2; i < COURSE_SLICES; i++) {
        lowest = MIN(lowest, course.lowest[i]);
        highest = MAX(highest, course.highest[i]);
    }
    branch->late_range = highest - lowest;
}

static bool grows(const struct branch *branch)
{
    return branch->trend.shape == TREND_GROWING;
}

static bool may_hide_growth(const struct branch *branch)
{
    return grows(branch) || (branch->late_range > 0 && branch->trend.held > 0);
}

static void keep_open_members(struct inquiry *inquiry)
{
    size_t kept = 0;
    ARRAY_EACH (member, inquiry->members)
        if (member->branch != NO_ID && inquiry->branches.items[member->branch].is_open)
            inquiry->members.items[kept++] = *member;
    inquiry->members.count = inquiry->members.capacity = kept;
    inquiry->members.items = memory_resize(inquiry->members.items, kept, sizeof(struct member));
}

/* Climbs each branch to the first frame at which its stacks differ, and closes those without. */
static void climb_to_forks(struct inquiry *inquiry)
{
    struct branch *branches = inquiry->branches.items;
    for (int height = 0; height < FORK_DISTANCE; height++) {
        ARRAY_EACH (branch, inquiry->branches)
            branch->caller_count = 0;
        ARRAY_EACH (member, inquiry->members) {
            struct branch *branch = &branches[member->branch];
            if (branch->forks && branch->caller_count == 0)
                continue;
            member->line = ascent_next_caller(inquiry->owners, &member->ascent);
            if (branch->caller_count++ == 0)
                branch->first_caller = member->line;
            branch->forks |= member->line != branch->first_caller;
        }
    }
    ARRAY_EACH (branch, inquiry->branches) {
        branch->is_open &= branch->forks;
        branch->caller_count = 0;
    }
    keep_open_members(inquiry);
}

static uint64_t caller_key(const struct member *member)
{
    return (uint64_t)member->branch << 32 | member->line;
}

static int compare_urgency(const void *left_item, const void *right_item)
{
    const struct branch *left = *(struct branch *const *)left_item;
    const struct branch *right = *(struct branch *const *)right_item;
    int order = COMPARE(grows(right), grows(left));
    if (order == 0)
        order = COMPARE(right->trend.held, left->trend.held);
    return order != 0 ? order : COMPARE(left, right);
}

/* Those that grow come first, then those that hold most. */
static void close_beyond_limit(struct inquiry *inquiry)
{
    struct id_map seen = { 0 };
    ARRAY_EACH (member, inquiry->members) {
        if (id_map_get(&seen, caller_key(member)) == NO_ID) {
            id_map_set(&seen, caller_key(member), 0);
            inquiry->branches.items[member->branch].caller_count++;
        }
    }
    id_map_free(&seen);

    ARRAY(struct branch *) queue = { 0 };
    ARRAY_EACH (branch, inquiry->branches)
        if (branch->is_open)
            ARRAY_PUSH(queue, branch);
    ARRAY_SORT(queue, compare_urgency);
    size_t room = CALLER_LIMIT;
    ARRAY_EACH (branch, queue) {
        (*branch)->is_open = (*branch)->caller_count <= room;
        room -= (*branch)->is_open ? (*branch)->caller_count : 0;
    }
    ARRAY_FREE(queue);
    keep_open_members(inquiry);
}

/* Returns the callers, and numbers the members and their sites by them. */
static branch_list split_by_caller(struct inquiry *inquiry, uint32_t *caller_of_site)
{
    branch_list callers = { 0 };
    struct id_map known = { 0 };
    ARRAY_EACH (member, inquiry->members) {
        uint32_t caller = id_map_row(&known, caller_key(member));
        if (caller == callers.count)
            ARRAY_PUSH(callers, (struct branch){ .line = member->line, .parent = member->branch });
        caller_of_site[member->site] = member->branch = caller;
    }
    id_map_free(&known);
    return callers;
}

/* A caller whose few blocks came during its line's growth, and stayed, is a part of that growth. */
static bool is_innocent(const struct branch *caller, const struct course *course,
                        const struct branch *parent)
{
    int64_t gain = caller->trend.held - course->highest[parent->trend.since];
    return !grows(caller) && caller->trend.highest > 0 &&
           (gain <= 0 || caller->trend.highest > parent->trend.held / 8);
}

/* The shares of those who fill a full cache drift, so a small gain must show in the line too. */
static bool is_to_blame(const struct branch *caller, const struct branch *parent)
{
    if (!grows(caller) || caller->line == NO_ID)
        return false;
    if (grows(parent))
        return parent->has_innocent_caller;
    double length = 1 - slice_start(caller->trend.since);
    return caller->trend.growth * length > (double)caller->trend.held / 4 ||
           (double)parent->late_range > caller->trend.growth * MIN(length, 0.5) / 2;
}

static void judge_callers(struct inquiry *inquiry, branch_list *callers, struct site_groups groups)
{
    struct courses courses;
    courses_measure(inquiry->owners->result, groups, &courses, inquiry->progress);
    for (uint32_t i = 0; i < callers->count; i++) {
        struct branch *caller = &callers->items[i];
        struct branch *parent = &inquiry->branches.items[caller->parent];
        judge(caller, &courses, i);
        struct course course = courses_get(&courses, i);
        parent->has_innocent_caller |= is_innocent(caller, &course, parent);
    }
    courses_free(&courses);

    ARRAY_EACH (caller, *callers) {
        struct branch *parent = &inquiry->branches.items[caller->parent];
        caller->is_blamed = is_to_blame(caller, parent);
        parent->is_blamed &= !caller->is_blamed;
        bool is_worth_a_look = inquiry->round < BLIND_ROUNDS && may_hide_growth(caller);
        caller->is_open =
            caller->line != NO_ID && (grows(caller) ? caller->is_blamed : is_worth_a_look);
    }
}

static void run_round(struct inquiry *inquiry)
{
    climb_to_forks(inquiry);
    close_beyond_limit(inquiry);
    if (inquiry->members.count == 0)
        return;

    uint32_t *caller_of_site = id_array_new(inquiry->owners->result->sites->count);
    branch_list callers = split_by_caller(inquiry, caller_of_site);
    judge_callers(inquiry, &callers, (struct site_groups){ caller_of_site, callers.count });
    free(caller_of_site);

    ARRAY_EACH (member, inquiry->members) {
        const struct branch *caller = &callers.items[member->branch];
        const struct branch *parent = &inquiry->branches.items[caller->parent];
        if (caller->is_blamed)
            inquiry->blamed_line[member->site] = caller->line + 1;
        else if (grows(parent) && !parent->is_blamed && inquiry->blamed_line[member->site] != 0)
            inquiry->blamed_line[member->site] = 0;
    }
    ARRAY_FREE(inquiry->branches);
    inquiry->branches = callers;
    keep_open_members(inquiry);
}

static void open_inquiry(struct inquiry *inquiry, const struct courses *courses)
{
    struct owners *owners = inquiry->owners;
    for (owner_id line = 0; line < owners->groups.count; line++) {
        struct branch branch = { .line = line };
        judge(&branch, courses, line);
        branch.is_open = may_hide_growth(&branch);
        ARRAY_PUSH(inquiry->branches, branch);
    }

    for (site_id site = 0; site < owners->result->sites->count; site++) {
        owner_id line = owners->groups.of_site[site];
        if (line == NO_ID || !inquiry->branches.items[line].is_open)
            continue;
        struct member member = { site, line, .ascent = ascent_start(owners, site) };
        ascent_next(owners, &member.ascent);
        ARRAY_PUSH(inquiry->members, member);
    }
}

/* A blamed line is an owner apart from what it allocates itself, which could hide its growth. */
static bool move_blamed_sites(struct owners *owners, const owner_id *blamed_line)
{
    size_t line_count = owners->all.count;
    owner_id *as_caller = id_array_new(line_count);
    for (site_id site = 0; site < owners->result->sites->count; site++) {
        if (blamed_line[site] == 0)
            continue;
        owner_id line = blamed_line[site] - 1;
        if (as_caller[line] == NO_ID) {
            struct owner caller = owners->all.items[line];
            label_id allocator = owners->all.items[owners->groups.of_site[site]].label;
            caller.through = allocator != caller.label ? allocator : NO_ID;
            as_caller[line] = (owner_id)owners->all.count;
            ARRAY_PUSH(owners->all, caller);
        }
        owners->groups.of_site[site] = as_caller[line];
    }
    free(as_caller);
    if (owners->all.count > line_count)
        owners->groups.count = owners->all.count;
    return owners->all.count > line_count;
}

bool blame_growing_callers(struct owners *owners, const struct courses *courses,
                           struct progress *progress)
{
    struct inquiry inquiry = {
        .owners = owners,
        .blamed_line = NEW_ARRAY(owner_id, owners->result->sites->count),
        .progress = progress,
    };
    open_inquiry(&inquiry, courses);
    for (; inquiry.round < ROUNDS && !progress_is_cancelled(progress); inquiry.round++)
        run_round(&inquiry);

    bool has_moved = move_blamed_sites(owners, inquiry.blamed_line);
    ARRAY_FREE(inquiry.branches);
    ARRAY_FREE(inquiry.members);
    free(inquiry.blamed_line);
    return has_moved;
}
