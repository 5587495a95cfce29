#include "rule_text.h"

#include "io/input.h"

#include <string.h>

enum {
    RULE_FILE_LIMIT = 16 * 1024 * 1024
};

/* A line copied from a web page may be indented or padded with no-break spaces. */
struct span rule_line_trim(struct span line)
{
    static const char no_break_space[] = "\xc2\xa0";
    line = span_trim(span_skip_byte_order_mark(span_trim(line)));
    while (span_take_prefix(&line, no_break_space) || span_take_suffix(&line, no_break_space))
        line = span_trim(line);
    return line;
}

struct rule_line rule_line_parse(struct span line, struct error *error)
{
    line = rule_line_trim(line);
    bool is_off = span_starts_with(line, SWITCHED_OFF) || span_starts_with(line, "#off\t");
    if (is_off)
        line = span_skip(line, strlen(SWITCHED_OFF));
    else if (line.length == 0 || line.start[0] == '#')
        return (struct rule_line){ .kind = LINE_COMMENT };

    char *rule = rule_normalize(line, error);
    if (rule)
        return (struct rule_line){ .kind = LINE_RULE, .rule = rule, .is_enabled = !is_off };
    if (is_off)
        return (struct rule_line){ .kind = LINE_COMMENT };

    struct rule_parts parts;
    return (struct rule_line){ .kind = rule_split(line, &parts) ? LINE_BAD_RULE : LINE_UNKNOWN };
}

static bool check_is_text(struct span content, struct error *error)
{
    if (content.length > RULE_FILE_LIMIT)
        return error_set(error, "it is larger than a rule file's limit of %d MiB; is it a trace?",
                         RULE_FILE_LIMIT >> 20);
    if (memchr(content.start, '\0', content.length))
        return error_set(error, "it holds zero bytes, so it is binary or UTF-16; save it as UTF-8");
    return true;
}

char *rule_text_read(const char *path, struct error *error)
{
    char *text = NULL;
    struct input input;
    if (input_open(&input, path, NULL, error)) {
        struct span content = input_peek(&input, RULE_FILE_LIMIT + 1);
        if (input_check(&input, error) && check_is_text(content, error))
            text = span_copy(content);
        input_close(&input);
    }
    if (!text)
        error_prepend(error, "%s", path);
    return text;
}

bool rule_text_next_line(const char **text, struct span *line, struct span *ending)
{
    if (**text == '\0')
        return false;

    *line = (struct span){ *text, strcspn(*text, "\r\n") };
    *text += line->length;
    *ending = (struct span){ *text, text_starts_with(*text, "\r\n") ? 2 : **text != '\0' };
    *text += ending->length;
    return true;
}
