#include "base/encoding.h"

#include "base/memory.h"
#include "base/words.h"

char *hex_encode(struct span bytes)
{
    char *text = NEW_ARRAY(char, 2 * bytes.length + 1);
    for (size_t i = 0; i < bytes.length; i++)
        snprintf(text + 2 * i, 3, "%02x", (unsigned char)bytes.start[i]);
    return text;
}

char *percent_decode(struct span text)
{
    char *plain = NEW_ARRAY(char, text.length + 1);
    for (char *next = plain; text.length > 0; next++) {
        uint64_t byte;
        bool is_escape = text.length >= 3 && *text.start == '%' &&
                         word_to_unsigned((struct span){ text.start + 1, 2 }, 16, &byte);
        *next = (char)(is_escape ? (int)byte : *text.start);
        text = span_skip(text, is_escape ? 3 : 1);
    }
    return plain;
}
