/* The pages of the Objects view: the types, a type's instances, and one object. */
#pragma once

#include "../../explorer.h"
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
    size_t headings[SECTION_COUNT];
};

struct objects_state {
    enum type_order order;
    struct list list;

    /* The types, and what they were listed for. */
    type_rows types;
    stamp stamp;
    char *filter;

    /* What has been opened on top of the types, which holds for one retention. */
    ARRAY(struct objects_page) pages;
    struct origin source;
};

static inline enum object_section section_of_item(const struct objects_page *page, size_t item)
{
    enum object_section section = SECTION_HELD;
    while (item < page->headings[section])
        section--;
    return section;
}

void objects_draw_types(struct explorer *explorer, struct objects_state *state,
                        struct canvas *canvas, struct area area);
void objects_draw_page(struct explorer *explorer, struct objects_page *page, struct canvas *canvas,
                       struct area area);
