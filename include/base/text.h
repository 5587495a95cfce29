/*
 * Text from a trace is untrusted bytes. It is taken as UTF-8 whatever the locale, so that an export
 * is the same on every machine.
 */
#pragma once

#include "base/span.h"

#include <stdint.h>
#include <stdio.h>

bool text_starts_with(const char *text, const char *prefix);

/* NULL equals only NULL. */
bool text_equals(const char *left, const char *right);

/* What follows the last slash or backslash. */
const char *text_base_name(const char *path);

/* "" for one and "s" otherwise. */
const char *text_plural(uint64_t count);

enum {
    REPLACEMENT_CHARACTER = 0xfffd
};

/* Decodes a character and steps over it. A stray byte gives REPLACEMENT_CHARACTER. */
uint32_t text_next_character(const char **cursor);

/* Writes a character's UTF-8 and a terminator. */
void text_encode_character(uint32_t character, char bytes[static 5]);

/* Whether a character could move a terminal's cursor, end a line or reorder the text. */
bool text_is_control(uint32_t character);

/* Writes text with control characters and stray bytes as visible escapes (\n, \x1b). */
void text_write_printable(FILE *out, const char *text);
char *text_printable(const char *text);

/* Writes text so that a shell reads it back as one word, on one line. */
void text_write_shell_word(FILE *out, const char *text);

/* A string built with stdio calls. It must not move while open. */
struct text_stream {
    FILE *out;
    char *text;
    size_t length;
};

FILE *text_stream_open(struct text_stream *stream);

/* Returns the text, which the caller frees. */
char *text_stream_close(struct text_stream *stream);
