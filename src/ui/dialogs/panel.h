/* One panel at a time stands under the view, and takes the keys. */
#pragma once

#include "../component.h"
#include "../widgets/list.h"
#include "export/export.h"

/* It is a list under a caption and titles. */
struct panel {
    struct component component;
    const struct keymap *keys;
    const struct sheet *sheet; /* what it is exported as; NULL leaves that to the view */
    bool (*on_action)(struct explorer *explorer, enum action action);
    size_t (*wanted_rows)(const struct explorer *explorer);
    void (*update)(struct explorer *explorer, int rows);
    void (*draw)(const struct explorer *explorer, struct pen caption, struct pen titles,
                 struct area rows);
};

extern const struct panel rules_panel;
extern const struct panel tracks_panel;
extern const struct panel modules_panel;
