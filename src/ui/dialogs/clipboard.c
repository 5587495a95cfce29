#include "dialogs.h"

#include "base/choices.h"
#include "io/launch.h"

#include <string.h>

enum {
    OSC52_LIMIT = 74 * 1000, /* 100,000 characters of base64, the most that common terminals take */
    OSC52_SAFE = 4 * 1000,
    SCREEN_PIECE = 200, /* GNU screen's strings hold 256 bytes in some releases */
};

/* tmux ignores an application's OSC 52 by default. Its -w, from 3.2, passes the buffer on. */
static bool send_to_tmux(const char *text, const struct progress *progress)
{
    static const char *const options[] = { "-w", "--" };
    bool is_sent = false;
    for (size_t i = 0; i < COUNT_OF(options) && !is_sent && !progress_is_cancelled(progress); i++) {
        const char *const words[] = { "tmux", "load-buffer", options[i], "-" };
        string_list arguments = string_list_of(words, COUNT_OF(words));
        struct error ignored;
        is_sent = run_tool(&arguments, span_of(text), NULL, progress, &ignored) == 0;
        string_list_free(&arguments);
    }
    return is_sent;
}

static char *osc52_sequence(const char *text, size_t length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    struct text_stream sequence;
    FILE *out = text_stream_open(&sequence);
    fputs("\033]52;c;", out);
    for (size_t start = 0; start < length; start += 3) {
        size_t count = MIN(length - start, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < count ? (unsigned char)text[start + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            fputc(i <= count ? digits[bits >> (18 - 6 * i) & 0x3f] : '=', out);
    }
    fputc('\a', out);
    return text_stream_close(&sequence);
}

/* Beyond an SSH connection that started in screen, only TERM tells. */
static bool is_in_screen(void)
{
    const char *terminal = getenv("TERM");
    return !getenv("TMUX") && (getenv("STY") || (terminal && text_starts_with(terminal, "screen")));
}

/* GNU screen swallows OSC 52, but passes on the content of each device control string. */
static char *wrap_for_screen(const char *sequence)
{
    struct text_stream wrapped;
    FILE *out = text_stream_open(&wrapped);
    for (size_t start = 0, length = strlen(sequence); start < length; start += SCREEN_PIECE)
        fprintf(out, "\033P%.*s\033\\", SCREEN_PIECE, sequence + start);
    return text_stream_close(&wrapped);
}

void clipboard_send(struct explorer *explorer, const char *text)
{
    size_t length = strlen(text);
    struct amount_text size = format_bytes((int64_t)length);
    bool is_in_tmux = getenv("TMUX") && send_to_tmux(text, explorer->progress);
    if (progress_is_cancelled(explorer->progress))
        return;

    if (is_in_tmux) {
        explorer_tell(explorer, ROLE_PLAIN, "Copied %s to the tmux buffer", size.text);
    } else if (length > OSC52_LIMIT) {
        explorer_tell(explorer, ROLE_WARNING,
                      "%s is too much for a terminal's clipboard; w writes a file", size.text);
    } else {
        string_replace(&explorer->terminal_output, osc52_sequence(text, length));
        if (is_in_screen())
            string_replace(&explorer->terminal_output, wrap_for_screen(explorer->terminal_output));
        explorer_tell(explorer, ROLE_PLAIN, "Sent %s to the terminal's clipboard%s", size.text,
                      length > OSC52_SAFE ? "; some terminals drop that much, and w writes a file"
                                          : "");
    }
}
