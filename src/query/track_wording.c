/*
 * From a set of tracks back to patterns. The kept and the hidden ones are each worded in several
 * ways, and the shortest wins. Only places can word every set, but numbers say more to a reader.
 */
#include "query/track_filter.h"

#include <inttypes.h>
#include <string.h>

enum {
    OPTION_LENGTH = 12,
    PREFERENCE_FOR_NUMBERS = 60, /* in characters */
};

/* A track's two numbers, in the order by which a wording groups them. */
struct entry {
    int64_t major;
    int64_t minor;
    bool is_named;
};

typedef ARRAY(int64_t) number_list;

static int compare_entries(const void *left_entry, const void *right_entry)
{
    const struct entry *left = left_entry;
    const struct entry *right = right_entry;
    return left->major != right->major ? COMPARE(left->major, right->major)
                                       : COMPARE(left->minor, right->minor);
}

/* The longest range at *next, which then moves past it. The numbers rise. */
static char *take_range(const number_list *numbers, size_t *next)
{
    const int64_t *first = numbers->items + *next;
    size_t left = numbers->count - *next;
    int64_t stride = left > 1 ? first[1] - first[0] : 1;
    size_t length = 1;
    while (length < left && first[length] - first[length - 1] == stride)
        length++;

    *next += length;
    if (length == 1)
        return string_format("%" PRId64, *first);
    if (stride == 1)
        return string_format("%" PRId64 ":%" PRId64, *first, first[length - 1]);
    return string_format("%" PRId64 ":%" PRId64 ":%" PRId64, *first, first[length - 1], stride);
}

static void add_ranges(string_list *patterns, const char *before, const number_list *numbers,
                       const char *after)
{
    for (size_t next = 0; next < numbers->count;) {
        char *range = take_range(numbers, &next);
        string_list_format(patterns, "%s%s%s", before, range, after);
        free(range);
    }
}

/* The named minors among the entries of one major. False if numbers cannot tell them apart. */
static bool list_minors(const struct entry *group, size_t count, number_list *minors,
                        bool *is_whole)
{
    minors->count = 0;
    *is_whole = true;
    for (size_t i = 0; i < count; i++) {
        bool repeats = i > 0 && group[i].minor == group[i - 1].minor;
        if (repeats && group[i].is_named != group[i - 1].is_named)
            return false;
        if (group[i].is_named && (group[i].major < 0 || group[i].minor < 0))
            return false;
        if (group[i].is_named && !repeats)
            ARRAY_PUSH(*minors, group[i].minor);
        *is_whole = *is_whole && group[i].is_named;
    }
    return true;
}

static bool word_entries(const struct entry *entries, size_t count, bool is_by_thread,
                         string_list *patterns)
{
    number_list whole_majors = { 0 };
    number_list minors = { 0 };
    bool is_exact = true;
    for (size_t first = 0, end = 0; first < count && is_exact; first = end) {
        while (end < count && entries[end].major == entries[first].major)
            end++;
        bool is_whole;
        is_exact = list_minors(entries + first, end - first, &minors, &is_whole);
        if (is_whole) {
            ARRAY_PUSH(whole_majors, entries[first].major);
        } else if (minors.count > 0) {
            char *major =
                string_format(is_by_thread ? ",%" PRId64 : "%" PRId64 ",", entries[first].major);
            add_ranges(patterns, is_by_thread ? "" : major, &minors, is_by_thread ? major : "");
            free(major);
        }
    }
    add_ranges(patterns, is_by_thread ? "," : "", &whole_majors, "");
    ARRAY_FREE(whole_majors);
    ARRAY_FREE(minors);
    return is_exact;
}

/* Names the tracks whose flag equals `named`. Empty if numbers cannot. */
static string_list word_by_numbers(const struct trace *trace, const bool *flags, bool named,
                                   bool is_by_thread)
{
    size_t count = trace->tracks.count;
    struct entry *entries = NEW_ARRAY(struct entry, count);
    for (track_id id = 0; id < count; id++) {
        int64_t process = track_process(&trace->tracks.items[id]);
        int64_t thread = trace->tracks.items[id].thread;
        entries[id] = (struct entry){ is_by_thread ? thread : process,
                                      is_by_thread ? process : thread, flags[id] == named };
    }
    qsort(entries, count, sizeof *entries, compare_entries);

    string_list patterns = { 0 };
    if (!word_entries(entries, count, is_by_thread, &patterns))
        string_list_free(&patterns);
    free(entries);
    return patterns;
}

static string_list word_by_places(const struct trace *trace, const bool *flags, bool named)
{
    number_list places = { 0 };
    for (track_id id = 0; id < trace->tracks.count; id++)
        if (flags[id] == named)
            ARRAY_PUSH(places, id);

    string_list ranges = { 0 };
    add_ranges(&ranges, "", &places, "");
    char *listed = string_list_join(&ranges, ",");
    string_list patterns = { 0 };
    if (places.count > 0)
        string_list_format(&patterns, "@%s", listed);
    free(listed);
    string_list_free(&ranges);
    ARRAY_FREE(places);
    return patterns;
}

struct contest {
    struct track_filter best;
    size_t length;
};

/* Consumes the patterns. */
static void enter(struct contest *contest, string_list patterns, bool are_shown, size_t handicap)
{
    size_t length = handicap;
    ARRAY_EACH (pattern, patterns)
        length += OPTION_LENGTH + strlen(*pattern);
    if (patterns.count == 0 || length >= contest->length) {
        string_list_free(&patterns);
        return;
    }
    track_filter_free(&contest->best);
    *(are_shown ? &contest->best.shown : &contest->best.hidden) = patterns;
    contest->length = length;
}

struct track_filter track_filter_of_set(const struct trace *trace, const bool *is_kept)
{
    struct contest contest = { .length = SIZE_MAX };
    if (!memchr(is_kept, false, trace->tracks.count))
        return contest.best;

    for (int shows = false; shows <= true; shows++) {
        enter(&contest, word_by_numbers(trace, is_kept, shows, false), shows, 0);
        enter(&contest, word_by_numbers(trace, is_kept, shows, true), shows, 0);
        enter(&contest, word_by_places(trace, is_kept, shows), shows, PREFERENCE_FOR_NUMBERS);
    }
    return contest.best;
}
