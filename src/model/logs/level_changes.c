#include "model/logs/level_changes.h"

void level_changes_start_run(struct level_changes *changes, size_t bucket)
{
    size_t size = changes->bytes.count;
    ARRAY_PUSH(changes->runs, (struct level_run){ .bucket = bucket, .begin = size, .end = size });
    changes->last_site = 0;
}

void level_changes_add(struct level_changes *changes, site_id site, int64_t amount)
{
    packed_numbers_add(&changes->bytes, (int64_t)site - changes->last_site);
    packed_numbers_add(&changes->bytes, amount);
    ARRAY_LAST(changes->runs).end = changes->bytes.count;
    changes->last_site = site;
}

void level_changes_free(struct level_changes *changes)
{
    ARRAY_FREE(changes->runs);
    ARRAY_FREE(changes->bytes);
}

void level_changes_apply(const struct level_changes *changes, const struct level_run *run,
                         const uint32_t *group_of_site, int64_t *levels)
{
    int64_t site = run->first_site;
    for (size_t offset = run->begin, end = run->end; offset < end;) {
        site += packed_numbers_take(&changes->bytes, &offset);
        int64_t amount = packed_numbers_take(&changes->bytes, &offset);
        if (group_of_site[site] != NO_ID)
            levels[group_of_site[site]] += amount;
    }
}
