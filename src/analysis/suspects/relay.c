/*
 * A buffer belongs to the line that last reallocated it. Where lines take turns, each one keeps
 * falling to nothing, and only their sum has a floor that rises:
 *
 *     add_key     1  0  3  0  5  0
 *     add_value   0  2  0  4  0  6
 */
#include "owners.h"

enum {
    MOST_RUNNERS = 6, /* each may cost a replay */
};

/* A clean-up at exit begins no sooner than at this share of the run. */
#define EARLIEST_EXIT 0.97

struct runner {
    owner_id owner;
    int64_t highest;
};

typedef ARRAY(struct runner) runner_list;

/* Its highest level in the second half, if that is new ground and was also given up; else 0. */
static int64_t height_of_turns(const struct course *course, size_t last)
{
    int64_t early = 0;
    for (size_t i = 0; i < TREND_BUCKETS / 4; i++)
        early = MAX(early, course->highest[i]);

    int64_t lowest = INT64_MAX;
    int64_t highest = 0;
    for (size_t i = TREND_BUCKETS / 2; i < COURSE_SLICES; i++) {
        lowest = i <= last ? MIN(lowest, course->lowest[i]) : lowest;
        highest = MAX(highest, course->highest[i]);
    }
    return highest - early > early / 8 && lowest <= highest / 4 ? highest : 0;
}

/* The last slice before a clean-up. What is handed over stays in the sum of the highest ones. */
static size_t last_in_use(const struct courses *courses, const runner_list *runners)
{
    double sums[COURSE_SLICES] = { 0 };
    for (size_t rank = 0; rank < MIN(runners->count, (size_t)MOST_RUNNERS); rank++) {
        struct course course = courses_get(courses, runners->items[rank].owner);
        for (size_t i = 0; i < COURSE_SLICES; i++)
            sums[i] += (double)course.lowest[i];
    }
    size_t last = slice_at(EARLIEST_EXIT);
    for (size_t i = last; i < COURSE_SLICES; i++)
        last = sums[i] >= sums[last] ? i : last;
    return last;
}

/* Lines that merely fill one after the other share nothing. */
static bool any_hands_over(const struct courses *courses, const runner_list *runners, size_t last)
{
    ARRAY_EACH (runner, *runners) {
        struct course course = courses_get(courses, runner->owner);
        int64_t highest = 0;
        for (size_t i = 0; i <= last; i++) {
            if (course.lowest[i] < highest / 4)
                return true;
            highest = MAX(highest, course.highest[i]);
        }
    }
    return false;
}

static int compare_runners(const void *left_item, const void *right_item)
{
    const struct runner *left = left_item;
    const struct runner *right = right_item;
    int order = COMPARE(right->highest, left->highest);
    return order != 0 ? order : COMPARE(left->owner, right->owner);
}

static bool is_runner(const runner_list *runners, owner_id owner)
{
    ARRAY_EACH (runner, *runners)
        if (runner->owner == owner)
            return true;
    return false;
}

/* The pace of their sum, without one of them or NO_ID. */
static double joint_growth(const struct owners *owners, const runner_list *runners,
                           owner_id left_out, struct progress *progress)
{
    size_t site_count = owners->result->sites->count;
    struct site_groups joint = { id_array_new(site_count), 1 };
    for (site_id site = 0; site < site_count; site++) {
        owner_id owner = owners->groups.of_site[site];
        if (owner != left_out && is_runner(runners, owner))
            joint.of_site[site] = 0;
    }

    struct courses courses;
    bool is_measured = courses_measure(owners->result, joint, &courses, progress);
    double growth = is_measured ? courses_trend(&courses, 0).growth : 0;
    courses_free(&courses);
    free(joint.of_site);
    return growth;
}

/* Such as a line that makes a short-lived copy of the buffer. */
static void drop_bystanders(const struct owners *owners, runner_list *runners, double growth,
                            struct progress *progress)
{
    for (size_t i = runners->count; i-- > 0 && runners->count > 2;)
        if (joint_growth(owners, runners, runners->items[i].owner, progress) > growth * 0.9)
            runners->items[i] = runners->items[--runners->count];
    ARRAY_SORT(*runners, compare_runners);
}

/* All that give up a new level, be it only in a clean-up; the highest first. */
static runner_list find_candidates(const struct owners *owners, const struct courses *courses)
{
    runner_list runners = { 0 };
    for (owner_id owner = 0; owner < owners->groups.count; owner++) {
        struct course course = courses_get(courses, owner);
        struct runner runner = { owner, height_of_turns(&course, COURSE_END) };
        if (runner.highest > 0 && courses_trend(courses, owner).shape != TREND_GROWING)
            ARRAY_PUSH(runners, runner);
    }
    ARRAY_SORT(runners, compare_runners);
    return runners;
}

/* Keeps the first few that do so by the slice `last`. */
static void choose_runners(const struct courses *courses, runner_list *runners, size_t last)
{
    size_t kept = 0;
    for (size_t i = 0; i < runners->count && kept < MOST_RUNNERS; i++) {
        struct course course = courses_get(courses, runners->items[i].owner);
        if (height_of_turns(&course, last) > 0)
            runners->items[kept++] = runners->items[i];
    }
    runners->count = kept;
}

bool join_relaying_lines(struct owners *owners, const struct courses *courses,
                         struct progress *progress)
{
    runner_list runners = find_candidates(owners, courses);
    size_t last = last_in_use(courses, &runners);
    choose_runners(courses, &runners, last);

    double growth = runners.count > 1 && any_hands_over(courses, &runners, last)
                        ? joint_growth(owners, &runners, NO_ID, progress)
                        : 0;
    if (growth > 0) {
        drop_bystanders(owners, &runners, growth, progress);
        owner_id first = runners.items[0].owner;
        owners->all.items[first].partner_count = (uint32_t)runners.count - 1;
        for (site_id site = 0; site < owners->result->sites->count; site++)
            if (is_runner(&runners, owners->groups.of_site[site]))
                owners->groups.of_site[site] = first;
    }
    ARRAY_FREE(runners);
    return growth > 0;
}
