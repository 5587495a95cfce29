#include "object_filter.h"

#include "analysis/time/time_range.h"

/* A set of these describes an object. All objects are classified before any interest spreads. */
enum mark {
    MARK_INTERESTING = 1,
    MARK_SOURCE = 2, /* interesting, and no pseudo-object */
    MARK_HOLDS_SOURCE = 4,
    MARK_HELD_BY_SOURCE = 8,
};

struct judge {
    const struct trace *trace;
    const struct object_graph *graph;
    const struct object_filter *filter;
    bool *lump_passes;      /* by location */
    address_list addresses; /* sorted */
};

static int compare_addresses(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* By name and signature. Having a finalizer is a matter of each object. */
static bool *judge_lumps(const struct trace *trace, const struct interest *interest)
{
    bool *passes = NEW_ARRAY(bool, trace->locations.count);
    for (location_id id = 0; id < trace->locations.count; id++) {
        const struct frame *frame = &trace->frames.items[trace->locations.items[id].first_frame];
        const struct function *lump = &trace->functions.items[frame->function];
        passes[id] = interest_passes_type(interest, trace_text(trace, lump->name), true) &&
                     interest_passes_signature(interest, trace_text(trace, lump->signature));
    }
    return passes;
}

static bool is_in_window(const struct judge *judge, object_id object)
{
    struct time_range window = judge->filter->window;
    if (window.from == 0 && window.to == END_OF_TIME)
        return true;

    /* Strictly inside, but a range from the start leaves out nothing early. */
    instant time = judge->graph->allocated_at.items[object];
    return (window.from == 0 ? time >= 0 : time > window.from) && time < window.to;
}

static bool address_passes(const struct judge *judge, uint64_t address)
{
    return address == 0 || judge->addresses.count == 0 ||
           bsearch(&address, judge->addresses.items, judge->addresses.count, sizeof address,
                   compare_addresses);
}

static uint8_t classify(const struct judge *judge, object_id object)
{
    const struct object_graph *graph = judge->graph;
    if (object == ROOT_OBJECT)
        return MARK_INTERESTING;

    bool is_finalizable = (graph->flags.items[object] & OBJECT_FINALIZABLE) ||
                          judge->trace->functions.items[graph->type.items[object]].is_finalizable;
    if (!judge->lump_passes[graph->lump.items[object]] || !is_in_window(judge, object) ||
        (judge->filter->interest.needs_finalizer && !is_finalizable) ||
        !address_passes(judge, graph->address.items[object]))
        return 0;
    return MARK_INTERESTING | (graph->flags.items[object] & OBJECT_PSEUDO ? 0 : MARK_SOURCE);
}

static void spread(uint8_t *marks, const struct holder_tree *tree, const struct interest *interest)
{
    for (size_t i = 1; i < tree->order.count && !interest->hides_callees; i++) {
        object_id object = tree->order.items[i];
        if (marks[tree->holders[object]] & (MARK_SOURCE | MARK_HELD_BY_SOURCE))
            marks[object] |= MARK_HELD_BY_SOURCE;
    }
    for (size_t i = tree->order.count - 1; i > 0 && !interest->hides_callers; i--) {
        object_id object = tree->order.items[i];
        if (marks[object] & (MARK_SOURCE | MARK_HOLDS_SOURCE))
            marks[tree->holders[object]] |= MARK_HOLDS_SOURCE;
    }
}

static enum object_showing showing_of(const struct judge *judge, object_id object, uint8_t marks)
{
    if (marks != 0)
        return is_in_window(judge, object) ? SHOWING_WEIGHED : SHOWING_ON_PATH;
    return judge->graph->flags.items[object] & OBJECT_PSEUDO ? SHOWING_ON_PATH : SHOWING_NONE;
}

static struct judge judge_new(const struct object_filter *filter, const struct trace *trace,
                              const struct object_graph *graph)
{
    struct judge judge = { trace, graph, filter, judge_lumps(trace, &filter->interest), { 0 } };
    struct error checked_before;
    address_list_parse(filter->interest.addresses, &judge.addresses, &checked_before);
    ARRAY_SORT(judge.addresses, compare_addresses);
    return judge;
}

static void judge_free(struct judge *judge)
{
    free(judge->lump_passes);
    ARRAY_FREE(judge->addresses);
}

static uint8_t *choose_objects(const void *context, const struct trace *trace,
                               const struct object_graph *graph, const struct holder_tree *tree)
{
    const struct object_filter *filter = context;
    struct judge judge = judge_new(filter, trace, graph);
    uint8_t *marks = NEW_ARRAY(uint8_t, graph->type.count);
    ARRAY_EACH (object, tree->order)
        marks[*object] = classify(&judge, *object);
    spread(marks, tree, &filter->interest);

    uint8_t *showings = NEW_ARRAY(uint8_t, graph->type.count);
    ARRAY_EACH (object, tree->order)
        showings[*object] = (uint8_t)showing_of(&judge, *object, marks[*object]);
    free(marks);
    judge_free(&judge);
    return showings;
}

bool *object_filter_select(const struct object_filter *filter, const struct trace *trace,
                           const struct object_graph *graph)
{
    struct judge judge = judge_new(filter, trace, graph);
    bool *is_interesting = NEW_ARRAY(bool, graph->type.count);
    for (object_id object = 0; object < graph->type.count; object++)
        is_interesting[object] = classify(&judge, object) & MARK_INTERESTING;
    judge_free(&judge);
    return is_interesting;
}

static bool has_types(const struct trace *trace)
{
    ARRAY_EACH (function, trace->functions)
        if (function->role == FUNCTION_TYPE)
            return true;
    return false;
}

bool object_filter_check(const struct trace *trace, const struct interest *interest,
                         struct error *error)
{
    if ((interest->needs_finalizer || !name_list_is_empty(interest->types)) && !has_types(trace))
        return error_set(error, "this trace names no types to filter by; --match takes functions");
    if (!name_list_is_empty(interest->addresses) && !trace_has(trace, HAS_OBJECTS))
        return error_set(error, "this trace has no heap dump, so it has no addresses to filter by");

    address_list addresses = { 0 };
    bool is_readable = address_list_parse(interest->addresses, &addresses, error);
    ARRAY_FREE(addresses);
    return is_readable;
}

struct object_filter object_filter_of(const struct trace *trace, const struct interest *interest,
                                      struct time_range range)
{
    bool has_window =
        (range.from > 0 || range.to != END_OF_TIME) && trace_has(trace, HAS_OBJECT_TIMES);
    struct object_filter filter = { .window = has_window ? range : WHOLE_RUN };
    if (trace_has(trace, HAS_OBJECTS) && (has_window || interest_sifts_objects(interest)))
        filter.interest = interest_copy(interest);
    string_replace(&filter.interest.functions, NULL);
    return filter;
}

bool object_filters_are_equal(const struct object_filter *left, const struct object_filter *right)
{
    return interests_are_equal(&left->interest, &right->interest) &&
           time_ranges_equal(left->window, right->window);
}

bool object_filter_make_sites(const struct object_filter *filter, const struct trace *trace,
                              struct site_table *table, const struct progress *progress,
                              struct error *error)
{
    bool admits_all =
        object_filters_are_equal(filter, &(struct object_filter){ .window = WHOLE_RUN });
    return site_table_init(table, trace, admits_all ? NULL : choose_objects, filter, progress,
                           error);
}
