#include "chain.h"

#include "../words.h"

#include <string.h>

static void learn_function(struct chain *chain, struct span symbol, struct span object,
                           bool is_inlined)
{
    /* [kernel.kallsyms] and [vdso] already read as the name of unnamed code does. */
    if (symbol.length == 0 && span_starts_with(object, "["))
        symbol = object;

    struct builder *builder = chain->builder;
    struct function function = { .module = builder_string(builder, object) };
    if (id_map_get(&chain->places.replaced, function.module) == NO_ID)
        function.name = builder_demangle(builder, builder_string(builder, symbol));
    struct chain_link link = { .is_inlined = is_inlined };
    link.frame.function = builder_function(builder, function);
    link.location = builder_location(builder, link.frame);
    ARRAY_PUSH(chain->known_links, link);
}

static bool is_compiled_at_run_time(struct span object)
{
    return span_ends_with(object, ".map") || span_contains(object, "jitted-");
}

/* Java's maps pack inlined calls into one symbol: outer->middle->inner. */
static bool take_inlined_call(struct span *symbol, struct span *inner)
{
    for (size_t end = symbol->length; end-- > strlen("->");) {
        struct span outer = { symbol->start, end };
        if (span_take_suffix(&outer, "->") && !span_ends_with(outer, "operator") &&
            !span_ends_with(outer, " ")) {
            *inner = span_skip(*symbol, end);
            *symbol = outer;
            return true;
        }
    }
    return false;
}

static void learn(struct chain *chain, struct span text)
{
    struct perf_code code = perf_parse_code(text);
    if (is_compiled_at_run_time(code.object))
        for (struct span inner; take_inlined_call(&code.symbol, &inner);)
            learn_function(chain, inner, code.object, true);
    learn_function(chain, code.symbol, code.object, code.is_inlined);
    ARRAY_PUSH(chain->known_ends, (uint32_t)chain->known_links.count);
}

void chain_init(struct chain *chain, struct builder *builder)
{
    *chain = (struct chain){ .builder = builder };
    places_init(&chain->places, builder_trace(builder));
    string_table_init(&chain->known_texts);
    learn(chain, span_of(""));
}

void chain_free(struct chain *chain)
{
    places_free(&chain->places);
    ARRAY_FREE(chain->links);
    ARRAY_FREE(chain->run);
    string_table_free(&chain->known_texts);
    ARRAY_FREE(chain->known_ends);
    ARRAY_FREE(chain->known_links);
}

void chain_add(struct chain *chain, const struct perf_frame_line *line)
{
    string_id text = string_table_intern(&chain->known_texts, line->code);
    if (text == chain->known_ends.count)
        learn(chain, line->code);

    const uint32_t *ends = chain->known_ends.items;
    for (uint32_t i = text > 0 ? ends[text - 1] : 0; i < ends[text]; i++) {
        ARRAY_PUSH(chain->links, chain->known_links.items[i]);
        ARRAY_LAST(chain->links).address = line->address;
    }
}

static string_id module_of(const struct chain *chain, const struct chain_link *link)
{
    return builder_trace(chain->builder)->functions.items[link->frame.function].module;
}

void chain_add_alone(struct chain *chain, const struct perf_frame_line *line, int64_t process)
{
    chain_add(chain, line);
    string_id module = module_of(chain, &ARRAY_LAST(chain->links));
    uint64_t offset = places_offset(&chain->places, process, module, line->address);
    ARRAY_EACH (link, chain->links)
        link->address = offset;
}

void chain_set_source(struct chain *chain, const struct perf_source_line *source)
{
    struct chain_link *link = &ARRAY_LAST(chain->links);
    link->frame.file = builder_string(chain->builder, source->file);
    link->frame.line = source->line;
    link->location = builder_location(chain->builder, link->frame);
    link->is_inlined |= source->is_inlined;
}

/* An inlined frame names no object: it is in that of the function around it. */
static location_id locate_inlined(struct chain *chain, const struct chain_link *links, size_t count)
{
    const struct trace *trace = builder_trace(chain->builder);
    string_id module = trace->functions.items[links[count - 1].frame.function].module;
    chain->run.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct frame frame = links[i].frame;
        struct function function = trace->functions.items[frame.function];
        function.module = module;
        frame.function = builder_function(chain->builder, function);
        ARRAY_PUSH(chain->run, frame);
    }
    return builder_inlined_location(chain->builder, chain->run.items, count);
}

/* A caller's address is one to return to, which may be on the next line. The kernel is no callee.
 */
static location_id with_place(struct chain *chain, location_id plain, size_t first,
                              string_id module)
{
    const struct chain_link *link = &chain->links.items[first];
    bool is_caller = first > 0 && link[-1].address <= INT64_MAX;
    const struct trace *trace = builder_trace(chain->builder);
    struct location location = trace->locations.items[plain];

    /* The trace's frames move as more are added. */
    chain->run.count = 0;
    for (uint32_t i = 0; i < location.frame_count; i++)
        ARRAY_PUSH(chain->run, trace->frames.items[location.first_frame + i]);
    location_id placed =
        places_locate(&chain->places, chain->builder, module, link->address - is_caller,
                      chain->run.items, chain->run.count);
    return placed == NO_ID ? plain : placed;
}

stack_id chain_take_stack(struct chain *chain)
{
    const struct chain_link *links = chain->links.items;
    stack_id stack = EMPTY_STACK;
    for (size_t end = chain->links.count; end > 0;) {
        size_t first = end - 1;
        while (first > 0 && links[first - 1].is_inlined &&
               links[first - 1].address == links[first].address)
            first--;

        location_id location = end - first == 1 ? links[first].location
                                                : locate_inlined(chain, links + first, end - first);
        if (chain->places.mapping_of_path.entries.count > 0)
            location = with_place(chain, location, first, module_of(chain, &links[end - 1]));
        stack = builder_stack(chain->builder, stack, location);
        end = first;
    }
    chain->links.count = 0;
    return stack;
}
