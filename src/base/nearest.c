#include "base/nearest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_WORD = 100, /* nobody types more, and the distance is quadratic */
    SHORTEST_PART = 3,
    MOST_SLIPS = 3,
};

static bool are_alike(char left, char right)
{
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

size_t typing_distance(const char *left, const char *right)
{
    size_t rows = strlen(left) + 1;
    size_t columns = strlen(right) + 1;

    /* Each cell is the distance between the first i letters of one and the first k of the other. */
    size_t *cells = NEW_ARRAY(size_t, rows * columns);
    for (size_t i = 0; i < rows; i++) {
        for (size_t k = 0; k < columns; k++) {
            size_t at = i * columns + k;
            if (i == 0 || k == 0) {
                cells[at] = i + k;
                continue;
            }
            size_t replaced = cells[at - columns - 1] + !are_alike(left[i - 1], right[k - 1]);
            cells[at] = MIN(replaced, MIN(cells[at - 1], cells[at - columns]) + 1);
            if (i > 1 && k > 1 && are_alike(left[i - 1], right[k - 2]) &&
                are_alike(left[i - 2], right[k - 1]))
                cells[at] = MIN(cells[at], cells[at - 2 * columns - 2] + 1);
        }
    }
    size_t distance = cells[rows * columns - 1];
    free(cells);
    return distance;
}

/* As "flame" in "flamegraph". Dashes alone make no part. */
static bool is_part_of(const char *part, const char *whole)
{
    part += strspn(part, "-");
    return strlen(part) >= SHORTEST_PART && strcasestr(whole, part);
}

/* As "allocs" for "allocations": a word's start, then more of its letters in their order. */
static bool is_short_for(const char *typed, const char *word)
{
    size_t start = strspn(typed, "-") + SHORTEST_PART;
    if (strlen(typed) < start || strncasecmp(typed, word, start) != 0)
        return false;
    for (; *word && *typed; word++)
        typed += are_alike(*typed, *word);
    return *typed == '\0';
}

const char *nearest_word(const char *typed, const string_list *words)
{
    if (strlen(typed) > LONGEST_WORD)
        return NULL;

    size_t letters = strlen(typed + strspn(typed, "-"));
    size_t allowed = MIN((letters + 1) / 3, MOST_SLIPS);
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    ARRAY_EACH (word, *words) {
        if (strlen(*word) > LONGEST_WORD)
            continue;
        size_t distance = typing_distance(typed, *word);
        bool is_short = is_short_for(typed, *word);
        bool is_close =
            distance <= allowed || is_short || is_part_of(typed, *word) || is_part_of(*word, typed);

        /* A letter left out weighs less than a wrong one: "leak" is "leaked" rather than "peak". */
        size_t weight = is_short ? distance : 3 * distance;
        if (is_close && weight < least) {
            nearest = *word;
            least = weight;
        }
    }
    return nearest;
}

struct suggestion suggestion_for(const char *typed, const string_list *words)
{
    struct suggestion suggestion = { "" };
    const char *nearest = nearest_word(typed, words);
    if (nearest)
        snprintf(suggestion.text, sizeof suggestion.text, " (did you mean '%s'?)", nearest);
    return suggestion;
}
