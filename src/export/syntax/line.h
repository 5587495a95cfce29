/* Text from a trace inside a format that is made of lines. */
#pragma once

#include "base/text.h"

/* Writes our own opening, then the text so that it cannot break the line, and ends the line. */
static inline void line_write(FILE *out, const char *opening, const char *text)
{
    fputs(opening, out);
    text_write_printable(out, text);
    fputc('\n', out);
}
