/* Putting untrusted text into Markdown so that it stays text. */
#pragma once

#include <stdio.h>

/* For running text and table cells. */
void markdown_write_text(FILE *out, const char *text);

/* A code block. The lines must be printable already, and the last must be ended. */
void markdown_write_fenced(FILE *out, const char *language, const char *lines);
