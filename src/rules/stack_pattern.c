/*
 * For each stack we keep the set of places in the pattern from which the rest of it matches that
 * stack, starting at its innermost frame. A stack's set follows from its parent's, so one pass over
 * the stack table matches them all. For `fun:b;...;fun:main`, with places 0 to 3:
 *
 *     (empty) {3}     main {1,2,3}     main;a {1,3}     main;a;b {0,1,3}: a match
 */
#include "stack_element.h"

#include <string.h>

/* Bit i stands for the place before element i. */
typedef uint64_t place_set;

enum {
    ELEMENT_LIMIT = 63
};

struct pattern {
    ARRAY(struct element) elements;
    place_set ellipses;
    place_set end;
};

/* What one frame does to a set. */
struct frame_step {
    place_set matched;
    bool is_optional; /* Valgrind may not have seen it: it is inlined, or in the allocator */
};

static void pattern_free(struct pattern *pattern)
{
    ARRAY_EACH (element, pattern->elements)
        free(element->text);
    ARRAY_FREE(pattern->elements);
}

static bool pattern_parse(struct span text, struct pattern *pattern, struct error *error)
{
    *pattern = (struct pattern){ .end = 1 };
    while (text.length > 0) {
        struct span line;
        span_split(text, ';', &line, &text);
        if (pattern->elements.count == ELEMENT_LIMIT)
            return error_set(error,
                             "it has more frames than the limit of %d; the first few are enough",
                             ELEMENT_LIMIT);

        ARRAY_PUSH(pattern->elements, (struct element){ 0 });
        if (!element_parse(line, &ARRAY_LAST(pattern->elements), error))
            return false;
        if (ARRAY_LAST(pattern->elements).kind == ELEMENT_ANY_FRAMES)
            pattern->ellipses |= pattern->end;
        pattern->end <<= 1;
    }
    return pattern->ellipses != pattern->end - 1 ||
           error_set(error, "it names no frame and would match everything");
}

bool stack_pattern_check(struct span text, struct error *error)
{
    struct pattern pattern;
    bool is_sound = pattern_parse(text, &pattern, error);
    pattern_free(&pattern);
    return is_sound;
}

/* An ellipsis may also stand for no frames at all. */
static place_set pass_ellipses(const struct pattern *pattern, place_set places)
{
    while ((places >> 1 & pattern->ellipses & ~places) != 0)
        places |= places >> 1 & pattern->ellipses;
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
    ARRAY_EACH (location, trace->locations) {
        for (uint32_t i = 0; i < location->frame_count; i++) {
            const struct frame *frame = &trace->frames.items[location->first_frame + i];
            struct frame_step *step = &steps[location->first_frame + i];
            bool is_inlined = i + 1 < location->frame_count;
            step->is_optional =
                is_inlined ||
                name_is_allocator(trace_text(trace, trace->functions.items[frame->function].name));
            for (size_t place = 0; place < pattern->elements.count; place++) {
                const struct element *element = &pattern->elements.items[place];
                if (element->kind != ELEMENT_ANY_FRAMES &&
                    element_matches(element, trace, frame, is_inlined))
                    step->matched |= (place_set)1 << place;
            }
        }
    }
    return steps;
}

static place_set *match_stacks(const struct pattern *pattern, const struct trace *trace)
{
    struct frame_step *steps = match_frames(pattern, trace);
    place_set *places = memory_resize(NULL, trace->stacks.count, sizeof *places);
    places[EMPTY_STACK] = pass_ellipses(pattern, pattern->end);
    for (stack_id id = EMPTY_STACK + 1; id < trace->stacks.count; id++) {
        const struct location *location = &trace->locations.items[trace->stacks.items[id].location];
        places[id] = places[trace->stacks.items[id].parent];
        for (uint32_t i = location->frame_count; i-- > 0;)
            places[id] = add_frame(pattern, places[id], steps[location->first_frame + i]);
    }
    free(steps);
    return places;
}

/* The places at which a stack's own frames may start, the allocator having taken an element. */
static place_set starting_places(const struct pattern *pattern)
{
    place_set starts = 0;
    size_t first = 0;
    for (; pattern->elements.items[first].kind == ELEMENT_ANY_FRAMES; first++)
        starts |= (place_set)1 << first;
    return starts | (place_set)1 << (first + pattern->elements.items[first].is_allocator);
}

void stack_pattern_match(struct span text, const struct trace *trace, id_list *sites)
{
    struct pattern pattern;
    struct error unused;
    bool may_match = pattern_parse(text, &pattern, &unused);
    ARRAY_EACH (element, pattern.elements)
        may_match = may_match && element_may_match(element, trace);

    if (may_match) {
        place_set starts = starting_places(&pattern);
        place_set *places = match_stacks(&pattern, trace);
        for (site_id site = 0; site < trace->sites.count; site++)
            if (places[trace->sites.items[site].stack] & starts)
                ARRAY_PUSH(*sites, site);
        free(places);
    }
    pattern_free(&pattern);
}
