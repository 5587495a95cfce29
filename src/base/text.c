#include "base/text.h"

#include "base/memory.h"

#include <string.h>

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_equals(const char *left, const char *right)
{
    return left && right ? strcmp(left, right) == 0 : left == right;
}

const char *text_base_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

const char *text_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

uint32_t text_next_character(const char **cursor)
{
    static const uint32_t smallest_of_length[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
    const unsigned char *bytes = (const unsigned char *)*cursor;
    (*cursor)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return REPLACEMENT_CHARACTER;

    int length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t character = bytes[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return REPLACEMENT_CHARACTER;
        character = character << 6 | (bytes[i] & 0x3fU);
    }

    bool is_surrogate = character >= 0xd800 && character <= 0xdfff;
    if (character < smallest_of_length[length] || character > 0x10ffff || is_surrogate)
        return REPLACEMENT_CHARACTER;
    *cursor += length - 1;
    return character;
}

void text_encode_character(uint32_t character, char bytes[static 5])
{
    static const uint32_t lead_of_length[] = { [2] = 0xc0, [3] = 0xe0, [4] = 0xf0 };
    int length = 1 + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    bytes[length] = '\0';
    for (int i = length - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(lead_of_length[length] | character);
}

bool text_is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xfffe ||
           character == 0xffff;
}

/* The length of the text's start that can be shown as it is. */
static size_t printable_length(const char *text)
{
    const char *cursor = text;
    for (;;) {
        const char *start = cursor;
        uint32_t character = text_next_character(&cursor);
        bool is_stray_byte = character == REPLACEMENT_CHARACTER && cursor == start + 1;
        if (is_stray_byte || text_is_control(character))
            return (size_t)(start - text);
    }
}

/* Escapes as C and the shell's $'...' do. Each byte of `quoted` gets a backslash. */
static void write_escaped(FILE *out, const char *text, const char *quoted)
{
    while (*text) {
        for (const char *end = text + printable_length(text); text < end; text++) {
            if (*quoted && strchr(quoted, *text))
                putc_unlocked('\\', out);
            putc_unlocked(*text, out);
        }
        if (!*text)
            break;

        if (*text == '\n')
            fputs("\\n", out);
        else
            fprintf(out, "\\x%02x", (unsigned char)*text);
        text++;
    }
}

void text_write_printable(FILE *out, const char *text)
{
    write_escaped(out, text, "");
}

char *text_printable(const char *text)
{
    struct text_stream stream;
    text_write_printable(text_stream_open(&stream), text);
    return text_stream_close(&stream);
}

void text_write_shell_word(FILE *out, const char *text)
{
    static const char harmless[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+.,:/@%";
    if (*text && text[strspn(text, harmless)] == '\0') {
        fputs(text, out);
        return;
    }

    if (text[printable_length(text)] != '\0') {
        fputs("$'", out);
        write_escaped(out, text, "\\'");
    } else {
        fputc('\'', out);
        for (; *text; text++) {
            if (*text == '\'')
                fputs("'\\'", out);
            fputc(*text, out);
        }
    }
    fputc('\'', out);
}

FILE *text_stream_open(struct text_stream *stream)
{
    stream->out = memory_require(open_memstream(&stream->text, &stream->length));
    return stream->out;
}

char *text_stream_close(struct text_stream *stream)
{
    bool failed = ferror(stream->out);
    failed |= fclose(stream->out) != 0;
    return memory_require(failed ? NULL : stream->text);
}
