/* The records of what threads did. */
#include "clr.h"

#define NO_THREAD CLR_ABSENT

static struct clr_thread *thread_numbered(struct clr *clr, uint64_t number)
{
    uint32_t row = id_map_row(&clr->threads.rows, number);
    ARRAY_EXTEND(clr->threads.all, (size_t)row + 1, (struct clr_thread){ .track = NO_ID });
    return &clr->threads.all.items[row];
}

static track_id track_of(struct clr *clr, uint64_t number)
{
    struct clr_thread *thread = thread_numbered(clr, number);
    if (thread->track == NO_ID) {
        struct track track = { .process = NO_PROCESS };
        track.thread = number == NO_THREAD ? 0 : (int64_t)number;
        thread->track = builder_add_track(clr->builder, track);
    }
    return thread->track;
}

/* What stands below the frames of a counted thing, as a type does below an allocation's. */
static function_id counted_thing(struct clr *clr, struct span name)
{
    struct function thing = {
        .name = builder_string(clr->builder, name),
        .role = FUNCTION_TYPE,
        .passes_type_filters = true,
    };
    return builder_function(clr->builder, thing);
}

static void place_assemblies(struct clr *clr, uint64_t number, stack_id stack)
{
    struct clr_thread *thread = thread_numbered(clr, number);
    ARRAY_EACH (assembly, thread->assemblies) {
        struct site site = { stack, track_of(clr, number), assembly->name };
        clr->journal.events.items[assembly->event].site = builder_site(clr->builder, site);
    }
    thread->assemblies.count = 0;
}

/* The site of an allocation or call, which also places what has waited for one. */
static site_id running_site(struct clr *clr, uint64_t thread, stack_id stack, function_id type)
{
    struct clr_threads *threads = &clr->threads;
    track_id track = track_of(clr, thread);
    place_assemblies(clr, thread, stack);
    while (threads->compilations_with_track < threads->compilations.count)
        threads->compilations.items[threads->compilations_with_track++].track = track;
    return builder_site(clr->builder, (struct site){ stack, track, type });
}

/* The record names no thread, but code is compiled by the thread that is about to run it. */
void clr_add_compilation(struct clr *clr, uint64_t function, stack_id stack, int64_t size)
{
    size_t event = journal_add(&clr->journal, (struct clr_event){ CLR_COMPILATION, NO_ID, size });
    ARRAY_PUSH(clr->threads.compilations,
               (struct clr_compilation){ .event = event, .function = function, .stack = stack });
}

const char *clr_read_assembly(struct clr *clr, struct clr_fields *fields)
{
    uint64_t thread = clr_take_number(fields);
    if (clr_take_number(fields) == CLR_ABSENT || fields->has_bad_number)
        return CLR_BAD_NUMBER;

    struct clr_assembly assembly = {
        .event = journal_add(&clr->journal, (struct clr_event){ CLR_ASSEMBLY, NO_ID, 1 }),
        .name = counted_thing(clr, span_trim(fields->text)),
    };
    struct clr_thread *loader = thread_numbered(clr, thread);
    ARRAY_PUSH(loader->assemblies, assembly);
    return NULL;
}

static const char *read_allocation_by(struct clr *clr, uint64_t thread, struct clr_fields *fields)
{
    uint64_t address = clr_take_number(fields);
    uint64_t stack_number = clr_take_number(fields);
    if (stack_number == CLR_ABSENT || fields->has_bad_number)
        return CLR_BAD_NUMBER;

    struct clr_stack stack;
    if (!clr_find_stack(clr, stack_number, true, &stack))
        return CLR_NO_STACK;
    if (stack.size > CLR_SIZE_LIMIT || address >= UINT64_MAX - stack.size)
        return "its stack gives no size that an object there could have";

    function_id type;
    bool has_type = clr_find_type(clr, stack.type, &type);
    clr_allocate(clr, address, running_site(clr, thread, stack.frames, type), stack.size);
    return has_type ? NULL : CLR_NO_TYPE;
}

const char *clr_read_allocation(struct clr *clr, struct clr_fields *fields)
{
    return read_allocation_by(clr, clr_take_number(fields), fields);
}

const char *clr_read_old_allocation(struct clr *clr, struct clr_fields *fields)
{
    return read_allocation_by(clr, NO_THREAD, fields);
}

const char *clr_read_call(struct clr *clr, struct clr_fields *fields)
{
    uint64_t thread = clr_take_number(fields);
    uint64_t stack_number = clr_take_number(fields);
    if (stack_number == CLR_ABSENT || fields->has_bad_number)
        return CLR_BAD_NUMBER;

    struct clr_stack stack;
    bool has_stack = clr_find_stack(clr, stack_number, false, &stack);
    site_id site = running_site(clr, thread, stack.frames, NO_ID);
    journal_add(&clr->journal, (struct clr_event){ CLR_CALL, site, 1 });
    return has_stack ? NULL : CLR_NO_STACK;
}

const char *clr_read_clock(struct clr *clr, struct clr_fields *fields)
{
    uint64_t ticks = clr_take_number(fields);
    if (ticks == CLR_ABSENT)
        return CLR_BAD_NUMBER;
    return journal_set_clock(&clr->journal, (uint32_t)ticks) ? NULL : "its time is out of range";
}

const char *clr_read_new_handle(struct clr *clr, struct clr_fields *fields)
{
    uint64_t thread = clr_take_number(fields);
    uint64_t handle = clr_take_number(fields);
    clr_take_number(fields); /* the object that it first refers to */
    uint64_t stack_number = clr_take_number(fields);
    if (handle == CLR_ABSENT || fields->has_bad_number)
        return CLR_BAD_NUMBER;

    struct clr_stack stack;
    bool has_stack = clr_find_stack(clr, stack_number, false, &stack);
    struct site place = { stack.frames, track_of(clr, thread),
                          counted_thing(clr, span_of("Handle")) };
    site_id site = builder_site(clr->builder, place);
    journal_add(&clr->journal, (struct clr_event){ CLR_HANDLE, site, 1 });
    id_map_set(&clr->open_handles, handle, site);
    return has_stack ? NULL : CLR_NO_STACK;
}

const char *clr_read_destroyed_handle(struct clr *clr, struct clr_fields *fields)
{
    clr_take_number(fields); /* the thread */
    uint64_t handle = clr_take_number(fields);
    if (handle == CLR_ABSENT || fields->has_bad_number)
        return CLR_BAD_NUMBER;
    if (id_map_get(&clr->open_handles, handle) != NO_ID)
        id_map_set(&clr->open_handles, handle, NO_ID);
    return NULL;
}

/* An object whose allocation was not logged has no site to charge. */
const char *clr_read_finalization(struct clr *clr, struct clr_fields *fields)
{
    clr_take_number(fields); /* whether its finalizer is critical */
    uint64_t address = clr_take_number(fields);
    if (address == CLR_ABSENT || fields->has_bad_number)
        return CLR_BAD_NUMBER;

    size_t born = live_set_birth(&clr->heap.live, address);
    if (born != UNKNOWN_BIRTH) {
        site_id site = clr->journal.events.items[born].site;
        journal_add(&clr->journal, (struct clr_event){ CLR_FINALIZATION, site, 1 });
    }
    return NULL;
}

static void charge_open_handles(struct clr *clr)
{
    metric_id metric = builder_add_metric(clr->builder, "open_handles", UNIT_COUNT, METRIC_SUM);
    ARRAY_EACH (handle, clr->open_handles.entries)
        if (handle->id != NO_ID)
            builder_add_cost(clr->builder, metric, handle->id, 1);
}

/* The compiled function is the site's tail, so that the filters treat it as they treat a type. */
static void place_compilations(struct clr *clr)
{
    ARRAY_EACH (compiled, clr->threads.compilations) {
        struct site site = { compiled->stack, compiled->track,
                             clr_function_numbered(clr, compiled->function)->id };
        clr->journal.events.items[compiled->event].site = builder_site(clr->builder, site);
    }
}

void clr_finish_events(struct clr *clr)
{
    ARRAY_EACH (thread, clr->threads.rows.entries)
        place_assemblies(clr, thread->key, EMPTY_STACK);
    place_compilations(clr);

    journal_write(&clr->journal, clr->builder);
    if (clr->journal.has_type[CLR_HANDLE])
        charge_open_handles(clr);
}
