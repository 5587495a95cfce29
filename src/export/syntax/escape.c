#include "escape.h"

#include "base/array.h"

#include <string.h>

enum {
    SHORTEST_FENCE = 3
};

void line_continue(FILE *out, const char *opening, const char *text)
{
    fputs(opening, out);
    text_write_printable(out, text);
}

void line_write(FILE *out, const char *opening, const char *text)
{
    line_continue(out, opening, text);
    fputc('\n', out);
}

void markdown_write_text(FILE *out, const char *text)
{
    char *printable = text_printable(text);
    for (const char *cursor = printable; *cursor; cursor++) {
        if (strchr("\\`*_~[]<>|&#@$", *cursor))
            fputc('\\', out);
        fputc(*cursor, out);
    }
    free(printable);
}

static void write_fence(FILE *out, size_t length, const char *language)
{
    for (size_t i = 0; i < length; i++)
        fputc('`', out);
    fprintf(out, "%s\n", language);
}

void markdown_write_fenced(FILE *out, const char *language, const char *lines)
{
    size_t fence = SHORTEST_FENCE;
    for (const char *run = strchr(lines, '`'); run;) {
        size_t length = strspn(run, "`");
        fence = MAX(fence, length + 1);
        run = strchr(run + length, '`');
    }

    write_fence(out, fence, language);
    fputs(lines, out);
    write_fence(out, fence, "");
}

void xml_write_text(FILE *out, struct span text)
{
    static const char marks[] = "&<>\"";
    static const char *const references[] = { "&amp;", "&lt;", "&gt;", "&quot;" };
    char *raw = span_copy(text);
    char *printable = text_printable(raw);
    for (const char *cursor = printable; *cursor; cursor++) {
        const char *mark = strchr(marks, *cursor);
        if (mark)
            fputs(references[mark - marks], out);
        else
            fputc(*cursor, out);
    }
    free(printable);
    free(raw);
}
