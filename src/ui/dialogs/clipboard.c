#include "dialogs.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    OSC52_LIMIT = 74 * 1000, /* 100,000 characters of base64, the most that common terminals take */
    OSC52_SAFE = 4 * 1000,
};

static bool run_tmux(char *const *arguments, FILE *input)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);

    pid_t child;
    int status = -1;
    rewind(input);
    if (posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0;
}

/* tmux ignores an application's OSC 52 by default. Its -w, from 3.2, passes the buffer on. */
static bool send_to_tmux(const char *text)
{
    FILE *input = getenv("TMUX") ? tmpfile() : NULL;
    if (!input)
        return false;

    char tmux[] = "tmux";
    char load[] = "load-buffer";
    char to_clipboard[] = "-w";
    char from_input[] = "-";
    bool is_sent = fputs(text, input) >= 0 && fflush(input) == 0 &&
                   (run_tmux((char *[]){ tmux, load, to_clipboard, from_input, NULL }, input) ||
                    run_tmux((char *[]){ tmux, load, from_input, NULL }, input));
    fclose(input);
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

void clipboard_send(struct explorer *explorer, const char *text)
{
    size_t length = strlen(text);
    struct amount_text size = format_bytes((int64_t)length);
    if (send_to_tmux(text)) {
        explorer_tell(explorer, ROLE_PLAIN, "Copied %s to the tmux buffer", size.text);
    } else if (length > OSC52_LIMIT) {
        explorer_tell(explorer, ROLE_WARNING,
                      "%s is too much for a terminal's clipboard; w writes a file", size.text);
    } else {
        string_replace(&explorer->terminal_output, osc52_sequence(text, length));
        explorer_tell(explorer, ROLE_PLAIN, "Sent %s to the terminal's clipboard%s", size.text,
                      length > OSC52_SAFE ? "; some terminals drop that much, and w writes a file"
                                          : "");
    }
}
