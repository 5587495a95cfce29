/* The start of a file of folded stacks: whether it is one, and which lines are its title. */
#pragma once

#include "../reader.h"

enum {
    MOST_TITLE_LINES = 5
};

/* The lines before the first sure stack, comments aside. */
struct folded_heading {
    size_t length;
    bool is_title[MOST_TITLE_LINES]; /* otherwise it could be a title or a stack */
};

struct folded_heading folded_heading(struct span start);

enum certainty folded_recognise(struct span start);
