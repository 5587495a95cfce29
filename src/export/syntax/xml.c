#include "xml.h"

#include <stdlib.h>

static const char *reference_for(uint32_t character)
{
    switch (character) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    default:
        return NULL;
    }
}

void xml_write_text(FILE *out, struct span text)
{
    char *raw = span_copy(text);
    char *printable = text_printable(raw);
    for (const char *cursor = printable; *cursor;) {
        const char *start = cursor;
        const char *reference = reference_for(text_next_character(&cursor));
        if (reference)
            fputs(reference, out);
        else
            fwrite(start, 1, (size_t)(cursor - start), out);
    }
    free(printable);
    free(raw);
}
