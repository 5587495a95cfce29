/* Garbage collections. No record frees an object: it dies when it is not among the survivors. */
#include "clr.h"

enum {
    OLDEST_GENERATION = 2 /* collecting it collects the large objects too */
};

static void log_deaths(struct clr *clr)
{
    ARRAY_EACH (born, clr->heap.live.deaths) {
        struct clr_event event = clr->journal.events.items[*born];
        event.type = CLR_DEATH;
        journal_add(&clr->journal, event);
    }
    clr->heap.live.deaths.count = 0;
}

/* What the object replaces dies before it is born, or the peak would count both. */
void clr_allocate(struct clr *clr, uint64_t address, site_id site, uint64_t size)
{
    struct live_object *object = live_set_add(&clr->heap.live, address, MAX(size, 1));
    log_deaths(clr);
    object->born =
        journal_add(&clr->journal, (struct clr_event){ CLR_ALLOCATION, site, (int64_t)size });
}

static bool make_range(uint64_t start, uint64_t length, struct address_range *range)
{
    *range = (struct address_range){ start, start + length };
    return length < UINT64_MAX - start;
}

static void spare(struct clr_heap *heap, struct address_range range)
{
    if (heap->is_collecting)
        ARRAY_PUSH(heap->survivors, range);
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const struct address_range *)left)->from,
                   ((const struct address_range *)right)->from);
}

static void end_collection(struct clr *clr)
{
    struct clr_heap *heap = &clr->heap;
    ARRAY_SORT(heap->survivors, compare_starts);
    uint64_t swept = 0;
    ARRAY_EACH (range, heap->survivors) {
        if (range->from > swept)
            live_set_remove(&heap->live, (struct address_range){ swept, range->from });
        swept = MAX(swept, range->to);
    }
    live_set_remove(&heap->live, (struct address_range){ swept, UINT64_MAX });
    heap->survivors.count = 0;
    heap->is_collecting = false;

    log_deaths(clr);
    journal_add(&clr->journal, (struct clr_event){ CLR_COLLECTION, NO_ID, 1 });
}

static const char *start_collection(struct clr_heap *heap, uint64_t oldest,
                                    struct clr_fields *fields)
{
    heap->is_collecting = true;
    while (fields->text.length > 0) {
        uint64_t start = clr_take_number(fields);
        uint64_t length = clr_take_number(fields);
        clr_take_number(fields); /* how much is reserved */
        uint64_t generation = clr_take_number(fields);

        struct address_range range;
        if (generation == CLR_ABSENT || !make_range(start, length, &range))
            return CLR_BAD_NUMBER;
        if (oldest != OLDEST_GENERATION && generation > oldest)
            spare(heap, range);
    }
    return NULL;
}

const char *clr_read_collection(struct clr *clr, struct clr_fields *fields)
{
    bool is_start = clr_take_number(fields) != 0;
    clr_take_number(fields); /* whether the program asked for it */
    uint64_t oldest = clr_take_number(fields);
    if (oldest == CLR_ABSENT || fields->has_bad_number)
        return CLR_BAD_NUMBER;

    clr->heap.has_bounds = true;
    if (is_start)
        return start_collection(&clr->heap, oldest, fields);
    if (!clr->heap.is_collecting)
        return "it ends a collection that never started";
    end_collection(clr);
    return NULL;
}

const char *clr_read_old_collection(struct clr *clr, struct clr_fields *fields)
{
    if (clr_take_number(fields) == CLR_ABSENT)
        return CLR_BAD_NUMBER;
    clr->heap.has_counts = true;
    return NULL;
}

const char *clr_read_move(struct clr *clr, struct clr_fields *fields)
{
    uint64_t old_start = clr_take_number(fields);
    uint64_t new_start = clr_take_number(fields);
    uint64_t length = clr_take_number(fields);
    struct address_range source;
    struct address_range destination;
    if (!make_range(old_start, length, &source) || !make_range(new_start, length, &destination))
        return CLR_BAD_NUMBER;

    live_set_move(&clr->heap.live, source, new_start);
    log_deaths(clr);
    spare(&clr->heap, destination);
    return NULL;
}

const char *clr_read_survivors(struct clr *clr, struct clr_fields *fields)
{
    uint64_t start = clr_take_number(fields);
    struct address_range range;
    if (!make_range(start, clr_take_number(fields), &range))
        return CLR_BAD_NUMBER;
    spare(&clr->heap, range);
    return NULL;
}

void clr_finish_heap(struct clr *clr)
{
    if (clr->heap.has_counts && !clr->heap.has_bounds && clr->journal.has_type[CLR_ALLOCATION])
        builder_warn(
            clr->builder,
            "this old kind of log does not say which objects a collection frees: each "
            "counts as live until its place is reused, so leaked and peak may be too high");
}
