/* What the Objects view lists, and its place among that. */
#include "objects_parts.h"

enum {
    INSTANCE_LIMIT = 10000
};

void objects_close_pages(struct objects_state *state, size_t kept)
{
    for (; state->pages.count > kept; state->pages.count--)
        ARRAY_FREE(ARRAY_LAST(state->pages).items);
}

label_id objects_selected_type(const struct objects_state *state)
{
    return state->list.selected < state->types.count
               ? state->types.items[state->list.selected].label
               : NO_ID;
}

/* The selection stays on its type if that is still listed. */
void objects_list_types(struct objects_state *state, const struct result *result,
                        const struct search *search)
{
    struct regex *sought = search->regex;
    label_id selected = state->types.count > 0 ? objects_selected_type(state) : state->sought;
    state->sought = NO_ID;
    ARRAY_FREE(state->types);
    state->types = types_list(result, state->order);
    state->list.selected = 0;

    size_t kept = 0;
    ARRAY_EACH (row, state->types) {
        if (sought && !regex_matches(sought, label_get(result->labels, row->label)->name))
            continue;
        if (row->label == selected)
            state->list.selected = kept;
        state->types.items[kept++] = *row;
    }
    state->types.count = kept;
    state->stamp = result->stamp;
    string_replace(&state->filter, string_copy(search->pattern));
}

static const struct dump *dump_of(const struct objects_page *page, const struct result *result)
{
    const struct retention *retention = retention_of(result, NULL);
    return page->object.dump < retention->dumps.count ? &retention->dumps.items[page->object.dump]
                                                      : NULL;
}

/* By its address and type, starting where it was. */
static bool find_object(struct objects_page *page, const struct result *result)
{
    const struct dump *dump = dump_of(page, result);
    size_t count = dump ? dump->graph->address.count : 0;
    for (size_t step = 0, start = page->object.object; step < count; step++) {
        object_id object = page->object.object = (object_id)((start + step) % count);
        if (dump->graph->address.items[object] == page->address &&
            dump->retained[object] != UNREACHED &&
            instance_type(result, page->object) == page->type)
            return true;
    }
    return false;
}

void objects_list_page(struct objects_page *page, const struct result *result)
{
    static void (*const listers[])(const struct result *, struct instance, instance_list *) = {
        [SECTION_PATH] = instance_path,
        [SECTION_HOLDERS] = instance_holders,
        [SECTION_HELD] = instance_held,
    };
    page->items.count = 0;
    if (page->is_object)
        page->address = dump_of(page, result)->graph->address.items[page->object.object];
    else
        page->instance_count = instances_of_type(result, page->type, INSTANCE_LIMIT, &page->items);
    for (enum object_section section = 0; page->is_object && section < SECTION_COUNT; section++) {
        page->headings[section] = page->items.count;
        ARRAY_PUSH(page->items, (struct instance){ .object = NO_ID });
        listers[section](result, page->object, &page->items);
    }
}

/* For a new result. A page that has nothing left closes, with those above it. */
void objects_list_pages(struct objects_state *state, const struct result *result)
{
    for (size_t i = 0; i < state->pages.count; i++) {
        struct objects_page *page = &state->pages.items[i];
        page->items.count = 0;
        if (page->type != NO_ID && (!page->is_object || find_object(page, result)))
            objects_list_page(page, result);
        if (page->items.count == 0)
            objects_close_pages(state, i);
        else
            page->list.selected = MIN(page->list.selected, page->items.count - 1);
    }
}

void objects_walk_place(void *argument, struct place_walk *walk)
{
    struct objects_state *state = argument;
    label_id type = place_label(
        walk, "type", state->types.count > 0 ? objects_selected_type(state) : state->sought);
    state->order = (enum type_order)place_number(walk, "order", state->order, 0, TYPES_BY_NAME);
    list_walk(&state->list, walk);

    size_t count = place_length(walk, "pages", state->pages.count);
    objects_close_pages(state, count);
    ARRAY_EXTEND(state->pages, count, (struct objects_page){ 0 });
    ARRAY_EACH (page, state->pages) {
        page->type = place_label(walk, "page", page->type);
        page->is_object = place_flag(walk, "object", page->is_object);
        page->object.dump = (uint32_t)place_index(walk, "dump", page->object.dump);
        page->object.object = (object_id)place_index(walk, "near", page->object.object);
        page->address = place_bits(walk, "address", page->address);
        list_walk(&page->list, walk);
    }
    if (walk->errand != ERRAND_TAKE) {
        state->sought = type;
        state->stamp = state->types.count = 0;
    }
}
