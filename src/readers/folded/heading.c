/* The start of a file of folded stacks: whether it is one, and which lines are its title. */

#include "folded.h"
#include "model/names/folded_name.h"

#include <string.h>

enum {
    LINES_TO_JUDGE = 200
};

/* Each list ends with NULL. What a title speaks of: */
static const char *const subjects[] = {
    "profile", "samples", "stacks", "flamegraph", "report", "total", "build", "date", "pid", NULL,
};

/* After these, a number is no cost. */
static const char *const numbered[] = {
    "build", "run", "version", "revision", "commit", "pid", "no.", "#", NULL,
};

/* How the names of threads end. */
static const char *const thread_nouns[] = {
    "thread", "worker", "content", "pool", "task", "daemon", "handler", "dispatcher", NULL,
};

static bool has_subject(struct span words)
{
    for (struct span word; (word = take_first_word(&words)).length > 0;)
        if (span_is_listed_in_any_case(word, subjects))
            return true;
    return false;
}

/* `Samples:` or `Profile from build`, which announce the number after them. */
static bool reads_as_title(struct span words)
{
    return (span_take_suffix(&words, ":") ||
            span_is_listed_in_any_case(take_last_word(&words), numbered)) &&
           has_subject(words);
}

/* `main;parse`, `VM Thread` or `non-virtual thunk to f`. */
static bool reads_as_stack(struct span words)
{
    return !folded_name_is_prose(words) || span_contains(words, " thunk to ") ||
           (!has_subject(words) &&
            span_is_listed_in_any_case(take_last_word(&words), thread_nouns));
}

static bool starts_a_stack(struct span words, struct span lines)
{
    for (struct span line; span_next_line(&lines, &line);) {
        if (folded_is_comment(line) || !folded_take_stack(&line))
            continue;
        struct span root = folded_name_take(&line);
        if (root.length == words.length && memcmp(root.start, words.start, root.length) == 0)
            return true;
    }
    return false;
}

struct folded_heading folded_heading(struct span start)
{
    struct folded_heading heading = { 0 };
    size_t sure_length = 0; /* of the titles at the very top that would pass for stacks */
    for (struct span line; span_next_line(&start, &line);) {
        if (folded_is_comment(line))
            continue;
        bool has_count = folded_take_stack(&line);
        if (has_count ? reads_as_stack(line) || starts_a_stack(line, start)
                      : folded_joins_frames(line))
            return heading;
        if (heading.length == MOST_TITLE_LINES)
            break;
        sure_length += sure_length == heading.length && has_count && reads_as_title(line);
        heading.is_title[heading.length++] = !has_count || reads_as_title(line);
    }

    /* So many lines of words are the body of the file. */
    heading.length = sure_length;
    return heading;
}

/* Many logs end every line in a number too, so what precedes the numbers must look like code. */
enum certainty folded_recognise(struct span start)
{
    if (!starts_as_text(start))
        return CERTAINTY_NONE;

    size_t lines = 0;
    size_t counted = 0;
    size_t like_code = 0;
    size_t title_length = folded_heading(start).length;
    bool may_go_on = start.length >= RECOGNITION_LENGTH;
    for (struct span line; lines < LINES_TO_JUDGE && span_next_line(&start, &line);) {
        if (folded_is_comment(line))
            continue;
        if (may_go_on && start.length == 0 && lines == 0)
            return certain_if(folded_joins_frames(line) && !memchr(line.start, '"', line.length),
                              CERTAINTY_GUESS);

        if (span_contains(span_trim(line), "\r"))
            return CERTAINTY_NONE; /* many lines, with line ends that we do not split at */

        /* A title counts against the file unless a whole stack follows it. */
        if (lines == title_length && folded_joins_frames(line)) {
            lines = counted = like_code = 0;
            title_length = 0;
        }

        lines++;
        if (folded_take_stack(&line)) {
            counted++;
            like_code += folded_joins_frames(line) || folded_name_is_function(line);
        }
    }
    return certain_if(like_code > 0 && 2 * counted >= lines && 2 * like_code >= counted,
                      CERTAINTY_GUESS);
}
