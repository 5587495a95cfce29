#include "curses_parts.h"

#include <string.h>

/* Long enough for the rest of a sequence on a slow link, short enough for Esc to feel instant. */
enum {
    ESCAPE_DELAY_MILLISECONDS = 50
};

enum {
    RECEIPT_CODE = KEY_MAX,
    SGR_REPORT_CODE = KEY_MAX - 1,
    BYTES_REPORT_CODE = KEY_MAX - 2,
};

static const struct special_key {
    int curses_code;
    key_code key;
    const char *sequences[4]; /* what terminals send whatever their terminfo entry says */
} special_keys[] = {
    { KEY_UP, PRESS_UP, { "\033[A", "\033OA" } },
    { KEY_DOWN, PRESS_DOWN, { "\033[B", "\033OB" } },
    { KEY_RIGHT, PRESS_RIGHT, { "\033[C", "\033OC" } },
    { KEY_LEFT, PRESS_LEFT, { "\033[D", "\033OD" } },
    { KEY_HOME, PRESS_HOME, { "\033[H", "\033OH", "\033[1~", "\033[7~" } },
    { KEY_END, PRESS_END, { "\033[F", "\033OF", "\033[4~", "\033[8~" } },
    { KEY_PPAGE, PRESS_PAGE_UP, { "\033[5~" } },
    { KEY_NPAGE, PRESS_PAGE_DOWN, { "\033[6~" } },
    { KEY_DC, PRESS_DELETE, { "\033[3~" } },
    { KEY_BTAB, PRESS_BACK_TAB, { "\033[Z" } },
    { KEY_F(1), PRESS_F1, { "\033OP", "\033[11~", "\033[[A" } },
    { KEY_F(2), PRESS_F1 + 1, { "\033OQ", "\033[12~", "\033[[B" } },
    { KEY_F(3), PRESS_F1 + 2, { "\033OR", "\033[13~", "\033[[C" } },
    { KEY_F(4), PRESS_F1 + 3, { "\033OS", "\033[14~", "\033[[D" } },
    { KEY_F(5), PRESS_F1 + 4, { "\033[15~", "\033[[E" } },
    { KEY_F(6), PRESS_F1 + 5, { "\033[17~" } },
    { KEY_F(7), PRESS_F1 + 6, { "\033[18~" } },
    { KEY_F(8), PRESS_F1 + 7, { "\033[19~" } },
    { KEY_F(9), PRESS_F1 + 8, { "\033[20~" } },
    { KEY_F(10), PRESS_F1 + 9, { "\033[21~" } },
    { KEY_ENTER, PRESS_ENTER, { "\033OM" } },
    { '\r', PRESS_ENTER, { NULL } },
    { KEY_BACKSPACE, PRESS_BACKSPACE, { NULL } },
    { '\b', PRESS_BACKSPACE, { NULL } },
};

void keyboard_start(void)
{
    raw();
    noecho();
    nonl();
    nodelay(stdscr, TRUE);
    keypad(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MILLISECONDS);
    for (size_t i = 0; i < COUNT_OF(special_keys); i++)
        for (size_t k = 0; k < COUNT_OF(special_keys[i].sequences) && special_keys[i].sequences[k];
             k++)
            define_key(special_keys[i].sequences[k], special_keys[i].curses_code);
    define_key(PACING_RECEIPT, RECEIPT_CODE);
    define_key(MOUSE_SGR_START, SGR_REPORT_CODE);
    define_key(MOUSE_BYTES_START, BYTES_REPORT_CODE);
}

/* The letters of a sequence that nobody knows must not be taken for commands. */
static bool skip_unknown_sequence(void)
{
    int next = getch();
    if (next != '[') {
        if (next != ERR)
            ungetch(next);
        return false;
    }
    do
        next = getch();
    while (next >= ' ' && next < '@');
    return true;
}

/* Keys are taken as UTF-8 in any locale, like the names that they search for. */
static bool complete_character(struct terminal *terminal, int byte, key_code *key)
{
    char *bytes = terminal->partial_character;
    size_t length = (byte & 0xc0) == 0x80 ? strlen(bytes) % 4 : 0;
    bytes[length] = (char)byte;
    bytes[length + 1] = '\0';

    const char *cursor = bytes;
    *key = text_next_character(&cursor);
    if (*key == REPLACEMENT_CHARACTER)
        return false;
    bytes[0] = '\0';
    return true;
}

bool terminal_read_key(struct terminal *terminal, struct user_input *input)
{
    for (int code; (code = getch()) != ERR;) {
        *input = (struct user_input){ 0 };
        /* In a report of three bytes, column 95 looks like Backspace to ncurses. */
        if (mouse_report_take(&terminal->reports, code == KEY_BACKSPACE ? 0x7f : code, input)) {
            if (input->key != 0)
                return true;
            continue;
        }

        for (size_t i = 0; i < COUNT_OF(special_keys); i++) {
            if (code == special_keys[i].curses_code) {
                input->key = special_keys[i].key;
                return true;
            }
        }
        if (code == RECEIPT_CODE)
            pacing_take_receipt(&terminal->pacing);
        if (code == SGR_REPORT_CODE || code == BYTES_REPORT_CODE)
            mouse_report_start(&terminal->reports,
                               code == SGR_REPORT_CODE ? REPORT_SGR : REPORT_BYTES);
        if (code > 0xff || (code == PRESS_ESCAPE && skip_unknown_sequence()))
            continue;
        if (complete_character(terminal, code, &input->key))
            return true;
    }
    return false;
}
