/* Folded stacks, one on a line: `main;parse;token 31`. */
#pragma once

#include "../reader.h"
#include "../words.h"

enum {
    FOLDED_DECIMALS = 9, /* further ones are rounded */
    BILLION = 1000 * 1000 * 1000,
};

/* Both parts have the count's sign. One too large to hold has a whole of size INT64_MAX. */
struct folded_count {
    int64_t whole;
    int64_t billionths;
};

/* True for a blank line too. */
bool folded_is_comment(struct span line);

/* Takes a last word that is a count off the text, or leaves the text as it is. */
bool folded_take_count(struct span *text, struct folded_count *count);

/* Prose and source code put a space after a semicolon, or end the line there. */
bool folded_joins_frames(struct span stack);

/* Leaves what precedes a line's counts. False if it has none. */
bool folded_take_stack(struct span *line);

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

/* Counts added up by site. How many decimals they need is known only once all are in. */
struct sums {
    ARRAY(struct folded_count) of_site;
};

void sums_add(struct sums *sums, struct builder *builder, site_id site, struct folded_count count);

/* The unit that holds all of them exactly or, with a warning, as closely as 62 bits allow. */
struct unit sums_unit(const struct sums *all, size_t count, struct builder *builder);

/* Adds them to a metric's costs, or with a sign of -1 subtracts them. */
void sums_charge(const struct sums *sums, struct builder *builder, metric_id metric, int sign);
