/* Ranks and thread numbers, which an archive gives only by names and by order. */
#include "archive.h"

#include <ctype.h>
#include <string.h>

struct track_draft {
    uint32_t rank;
    enum location_type type;
    size_t order;
    uint64_t location;
};

static int compare_drafts(const void *left_draft, const void *right_draft)
{
    const struct track_draft *left = left_draft;
    const struct track_draft *right = right_draft;
    if (left->rank != right->rank)
        return COMPARE(left->rank, right->rank);
    if (left->type != right->type)
        return COMPARE(left->type, right->type);
    return COMPARE(left->order, right->order);
}

/* An accelerator's group belongs to the process that created it. */
static uint64_t process_of(const struct archive *archive, uint64_t group)
{
    const uint64_t *fields = archive_find(archive, RECORD_GROUP, group).fields;
    return fields && fields[GROUP_CREATOR] != NO_ID ? fields[GROUP_CREATOR] : group;
}

static uint32_t rank_in_name(const char *name)
{
    static const char PREFIX[] = "MPI Rank ";
    if (!text_starts_with(name, PREFIX) || !isdigit((unsigned char)name[strlen(PREFIX)]))
        return NO_ID;
    unsigned long long rank = strtoull(name + strlen(PREFIX), NULL, 10);
    return rank < INT32_MAX ? (uint32_t)rank : NO_ID;
}

/* Processes that name no rank are numbered after those that do. */
static struct id_map rank_processes(const struct archive *archive)
{
    const struct id_map *groups = &archive->definitions[RECORD_GROUP].first_field;
    struct id_map ranks = { 0 };
    uint32_t next = 0;
    ARRAY_EACH (group, groups->entries) {
        uint32_t rank = rank_in_name(archive_name(archive, RECORD_GROUP, group->key));
        if (rank != NO_ID) {
            id_map_set(&ranks, group->key, rank);
            next = MAX(next, rank + 1);
        }
    }
    ARRAY_EACH (group, groups->entries)
        if (process_of(archive, group->key) == group->key &&
            id_map_get(&ranks, group->key) == NO_ID)
            id_map_set(&ranks, group->key, next++);
    return ranks;
}

static void add_track(struct archive *archive, const struct track_draft *draft, int64_t thread)
{
    const uint64_t *location = archive_find(archive, RECORD_LOCATION, draft->location).fields;
    struct track track = {
        .process = draft->rank == NO_ID ? NO_PROCESS : (int64_t)draft->rank,
        .thread = thread,
        .label = archive_string(archive, location[FIELD_NAME]),
    };
    id_map_set(&archive->track_of_location, draft->location,
               builder_add_track(archive->builder, track));
}

void archive_add_tracks(struct archive *archive)
{
    struct id_map ranks = rank_processes(archive);
    ARRAY(struct track_draft) drafts = { 0 };
    ARRAY_EACH (entry, archive->definitions[RECORD_LOCATION].first_field.entries) {
        const uint64_t *location = archive_find(archive, RECORD_LOCATION, entry->key).fields;
        struct track_draft draft = {
            .rank = id_map_get(&ranks, process_of(archive, location[LOCATION_GROUP])),
            .type = (enum location_type)location[LOCATION_TYPE],
            .order = drafts.count,
            .location = entry->key,
        };
        if (draft.type != LOCATION_METRIC)
            ARRAY_PUSH(drafts, draft);
    }
    ARRAY_SORT(drafts, compare_drafts);

    int64_t thread = 0;
    ARRAY_EACH (draft, drafts) {
        if (draft != drafts.items && draft->rank != draft[-1].rank)
            thread = 0;
        add_track(archive, draft, thread++);
    }
    ARRAY_FREE(drafts);
    id_map_free(&ranks);
}
