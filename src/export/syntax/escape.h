/* Putting text from a trace into lines, Markdown and XML, so that it stays text. */
#pragma once

#include "base/text.h"

/* Our own opening, and then the text so that it cannot break the line. The second ends the line. */
void line_continue(FILE *out, const char *opening, const char *text);
void line_write(FILE *out, const char *opening, const char *text);

/* For running text and table cells. */
void markdown_write_text(FILE *out, const char *text);

/* A code block. The lines must be printable already, and the last must be ended. */
void markdown_write_fenced(FILE *out, const char *language, const char *lines);

/* Writes text for an element or an attribute in double quotes. What XML cannot hold is escaped. */
void xml_write_text(FILE *out, struct span text);
