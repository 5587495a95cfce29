/* The pages of the Objects view: the types, a type's instances, and one object. */
#pragma once

#include "../shared_parts.h"
#include "analysis/objects/objects.h"

/* The parts of an object's page. Each starts with a heading, an item whose object is NO_ID. */
enum object_section {
    SECTION_PATH,
    SECTION_HOLDERS,
    SECTION_HELD,
    SECTION_COUNT,
};

struct objects_page {
    label_id type;
    struct list list;
    instance_list items;

    size_t instance_count; /* on a type's page, those too small to be listed included */

    bool is_object;
    struct instance object;
    uint64_t address; /* finds the object in another source */
    size_t headings[SECTION_COUNT];
};

struct objects_state {
    enum type_order order;
    struct list list;
    label_id sought; /* where the cursor is to go while no types are listed */

    /* The types, and what they were listed for. */
    type_rows types;
    stamp stamp;
    char *filter;

    /* What has been opened on top of the types. */
    ARRAY(struct objects_page) pages;
};

static inline enum object_section section_of_item(const struct objects_page *page, size_t item)
{
    enum object_section section = SECTION_HELD;
    while (item < page->headings[section])
        section--;
    return section;
}

void objects_draw_types(const struct explorer *explorer, const struct objects_state *state,
                        struct canvas *canvas, struct area area);
void objects_draw_page(const struct explorer *explorer, const struct objects_page *page,
                       struct canvas *canvas, struct area area);

/* objects_lists.c */
void objects_close_pages(struct objects_state *state, size_t kept);
label_id objects_selected_type(const struct objects_state *state);
void objects_list_types(struct objects_state *state, const struct result *result,
                        const struct search *search);
void objects_list_page(struct objects_page *page, const struct result *result);
void objects_list_pages(struct objects_state *state, const struct result *result);
void objects_walk_place(void *argument, struct place_walk *walk);
