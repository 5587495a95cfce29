#include "syntax.h"

#include "../reader.h"
#include "../words.h"

#include <string.h>

enum {
    LINES_TO_JUDGE = 200
};

bool folded_is_comment(struct span line)
{
    struct span word = take_first_word(&line);
    return word.length == 0 || span_equals(word, "#");
}

static bool is_all_digits(struct span word)
{
    for (size_t i = 0; i < word.length; i++)
        if (!is_decimal_digit(word.start[i]))
            return false;
    return word.length > 0;
}

static int64_t billionths_of(struct span decimals)
{
    int64_t billionths = 0;
    for (size_t i = 0; i < FOLDED_DECIMALS; i++)
        billionths = billionths * 10 + (i < decimals.length ? decimals.start[i] - '0' : 0);
    return billionths +
           (decimals.length > FOLDED_DECIMALS && decimals.start[FOLDED_DECIMALS] >= '5');
}

/* Profilers write no minus sign, but our export of a signed metric does. */
static bool parse_count(struct span word, struct folded_count *count)
{
    int sign = span_take_prefix(&word, "-") ? -1 : 1;
    struct span whole, decimals;
    bool has_point = span_split(word, '.', &whole, &decimals);
    if (!is_all_digits(whole) || (has_point && !is_all_digits(decimals)))
        return false;

    int64_t magnitude;
    count->whole = word_to_number(whole, &magnitude) ? sign * magnitude : INT64_MAX;
    count->billionths = sign * billionths_of(decimals);
    return true;
}

bool folded_take_count(struct span *text, struct folded_count *count)
{
    struct span rest = *text;
    if (!parse_count(take_last_word(&rest), count) || rest.length == 0)
        return false;
    rest.length--;
    *text = rest;
    return true;
}

/* Prose and source code put a space after a semicolon, or end the line there. */
static bool joins_frames(struct span stack)
{
    for (size_t i = 1; i + 1 < stack.length; i++)
        if (stack.start[i] == ';' && !is_blank(stack.start[i + 1]))
            return true;
    return false;
}

/* One word, such as `main`, or a signature, such as `operator new(unsigned long)`. */
static bool is_function_name(struct span name)
{
    if (name.length == 0 || span_starts_with(name, "0x"))
        return true;
    if (is_decimal_digit(name.start[0]) || strchr("#\"-=", name.start[0]))
        return false;

    span_take_suffix(&name, " const");
    if (strchr(")]>", span_end(name)[-1]))
        return true;
    for (size_t i = 0; i < name.length; i++)
        if (strchr(" \t=,", name.start[i]))
            return name.start[0] == '<' && span_contains(name, ">::");
    return span_end(name)[-1] != ':';
}

/* Many logs end every line in a number too, so what precedes the numbers must look like code. */
bool folded_recognises(struct span start)
{
    if (!starts_as_text(start))
        return false;

    size_t lines = 0;
    size_t counted = 0;
    size_t like_code = 0;
    bool may_go_on = start.length >= RECOGNITION_LENGTH;
    for (struct span line; lines < LINES_TO_JUDGE && span_next_line(&start, &line);) {
        if (folded_is_comment(line))
            continue;
        if (may_go_on && start.length == 0 && lines == 0)
            return joins_frames(line) && !memchr(line.start, '"', line.length);

        if (span_contains(span_trim(line), "\r"))
            return false; /* many lines, with line ends that we do not split at */

        lines++;
        struct folded_count count;
        if (folded_take_count(&line, &count)) {
            counted++;
            folded_take_count(&line, &count);
            like_code += joins_frames(line) || is_function_name(span_trim(line));
        }
    }
    return like_code > 0 && 2 * counted >= lines && 2 * like_code >= counted;
}
