/*
 * For each stack we keep the set of places in the pattern from which the rest of it matches that
 * stack, starting at its innermost frame. A stack's set follows from its parent's, so one pass over
 * the stack table matches them all. For `fun:b;...;fun:main`, with places 0 to 3:
 *
 *     (empty) {3}     main {1,2,3}     main;a {1,3}     main;a;b {0,1,3}: a match
 */

#include "stack_places.h"

/* What one frame does to a set. */
struct frame_step {
    place_set matched;
    bool is_optional; /* Valgrind may not have seen it: it is inlined */
};

/* An ellipsis may also stand for no frames at all, and so may a wrapper. */
static place_set pass_ellipses(const struct pattern *pattern, place_set places)
{
    place_set passable = pattern->ellipses | pattern->wrappers;
    while ((places >> 1 & passable & ~places) != 0)
        places |= places >> 1 & passable;
    return places;
}

static place_set add_frame(const struct pattern *pattern, place_set callers, struct frame_step step)
{
    place_set kept = step.is_optional ? callers : callers & (pattern->ellipses | pattern->end);
    return pass_ellipses(pattern, kept | (callers >> 1 & step.matched));
}

static struct frame_step *match_frames(const struct pattern *pattern, const struct trace *trace)
{
    struct frame_step *steps = NEW_ARRAY(struct frame_step, trace->frames.count);
    ARRAY_EACH (location, trace->locations)
        for (uint32_t i = 0; i + 1 < location->frame_count; i++)
            steps[location->first_frame + i].is_optional = true;

    for (size_t place = 0; place < pattern->elements.count; place++) {
        const struct element *element = &pattern->elements.items[place];
        bool *matches = element_match_frames(element, trace);
        for (size_t frame = 0; frame < trace->frames.count; frame++)
            steps[frame].matched |= (place_set)matches[frame] << place;
        free(matches);
    }
    return steps;
}

/* Where it finds no symbol to stop at, Valgrind adds stray frames past a stack's end: `obj:*`. */
static place_set ending_places(const struct pattern *pattern)
{
    place_set places = pattern->end;
    for (size_t place = pattern->elements.count; place-- > 0;) {
        const struct element *element = &pattern->elements.items[place];
        if (element->kind != ELEMENT_OBJECT || !text_equals(element->text, "*"))
            return element->text && !element->allocators ? places : pattern->end;
        places |= (place_set)1 << place;
    }
    return pattern->end;
}

static place_set *match_stacks(const struct pattern *pattern, const struct site_table *table)
{
    const struct trace *trace = table->trace;
    struct frame_step *steps = match_frames(pattern, trace);
    place_set *places = memory_resize(NULL, table->stack_count, sizeof *places);
    places[EMPTY_STACK] = pass_ellipses(pattern, ending_places(pattern));
    for (stack_id id = EMPTY_STACK + 1; id < table->stack_count; id++) {
        const struct location *location = &trace->locations.items[table->stacks[id].location];
        places[id] = places[table->stacks[id].parent];
        for (uint32_t i = location->frame_count; i-- > 0;)
            places[id] = add_frame(pattern, places[id], steps[location->first_frame + i]);
    }
    free(steps);
    return places;
}

/* The elements at a pattern's start that stand for the allocator, and the places around them. */
struct opening {
    size_t first;
    size_t end;
    bool names_new;
    place_set before; /* in a leading ellipsis, or at the start of a pattern with no allocator */
    place_set after;  /* behind each of the elements */
};

static struct opening find_opening(const struct pattern *pattern)
{
    struct opening opening = { .first = pattern_first_frame(pattern) };
    opening.end = pattern_allocator_end(pattern, opening.first);
    opening.before = (((place_set)1 << opening.first) - 1) | (opening.end == 0);
    for (size_t place = opening.first; place < opening.end; place++) {
        opening.after |= (place_set)2 << place;
        opening.names_new |= (pattern->elements.items[place].allocators & every_operator_new) != 0;
    }
    return opening;
}

struct site_matching {
    const struct pattern *pattern;
    const struct site_table *table;
    struct opening opening;
    place_set *places;     /* by stack */
    bool *calls_new;       /* by site */
    allocator_set *hidden; /* by site */
    bool asks_kinds;
    metric_id kind_metrics[LEAK_KIND_COUNT];
};

/* A site of no known kind is no match, so that nothing is hidden on a guess. */
static bool matches_kind(const struct site_matching *matching, site_id site)
{
    for (enum leak_kind kind = 0; matching->asks_kinds && kind < LEAK_KIND_COUNT; kind++) {
        metric_id metric = matching->kind_metrics[kind];
        if (metric != NO_ID && matching->table->costs[metric][site] != 0)
            return matching->pattern->takes_kind[kind];
    }
    return !matching->asks_kinds;
}

/* An allocator that the trace does not record is taken as matched. */
static bool matches_site(const struct site_matching *matching, site_id site)
{
    const struct site_table *table = matching->table;
    const place_set *places = matching->places;
    struct opening opening = matching->opening;
    stack_id stack = table->items[site].stack;
    stack_id callers = stack;
    for (int depth = 0; depth < ELEMENT_LIMIT && allocator_of_stack(table, callers); depth++)
        callers = table->stacks[callers].parent;
    if ((places[stack] | places[callers]) & opening.before)
        return true;

    allocator_set hidden = matching->hidden[site];
    if (hidden && (!matching->calls_new[site] || (hidden & every_operator_new)))
        return (places[callers] & opening.after) &&
               (matching->pattern->elements.items[opening.first].allocators & hidden);

    /* The library's operators call one another, so only Valgrind's tell which one was called. */
    allocator_set allocator = allocator_of_stack(table, stack);
    bool is_any_new = matching->calls_new[site] ||
                      ((allocator & every_operator_new) && !allocator_is_valgrinds(table, stack));
    if (is_any_new || !allocator)
        return (places[callers] & opening.after) && (opening.names_new || !is_any_new);

    for (size_t place = opening.first; place < opening.end; place++) {
        if (!(matching->pattern->elements.items[place].allocators &
              allocator_of_stack(table, stack)))
            return false;
        stack = table->stacks[stack].parent;
        if ((places[stack] | places[callers]) >> (place + 1) & 1)
            return true;
    }
    return false;
}

void stack_pattern_match(struct span text, const struct site_table *table, id_list *sites)
{
    struct pattern pattern;
    struct error unused;
    bool may_match = pattern_parse(text, &pattern, &unused);
    ARRAY_EACH (element, pattern.elements)
        may_match = may_match && element_may_match(element, table->trace);

    if (may_match) {
        struct site_matching matching = {
            .pattern = &pattern,
            .table = table,
            .opening = find_opening(&pattern),
            .places = match_stacks(&pattern, table),
            .calls_new = allocator_find_hidden_new(table),
            .hidden = allocator_find_hidden(table->trace, table->count),
            .asks_kinds = pattern.has_leak_kinds && trace_has_leak_kinds(table->trace),
        };
        for (enum leak_kind kind = 0; kind < LEAK_KIND_COUNT; kind++)
            matching.kind_metrics[kind] = trace_find_metric(table->trace, leak_kind_metric(kind));
        for (site_id site = 0; site < table->count; site++)
            if (matches_kind(&matching, site) && matches_site(&matching, site))
                ARRAY_PUSH(*sites, site);
        free(matching.calls_new);
        free(matching.hidden);
        free(matching.places);
    }
    pattern_free(&pattern);
}
