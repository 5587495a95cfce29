/* Keys map to actions, and the rest of the explorer sees only actions. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A character, or one of these. */
typedef uint32_t key_code;

#define CONTROL(letter) ((key_code)(letter)&0x1f)

enum {
    PRESS_TAB = '\t',
    PRESS_ENTER = '\n',
    PRESS_ESCAPE = 0x1b,
    PRESS_BACKSPACE = 0x7f,
    PRESS_UP = 0x110000,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_DELETE,
    PRESS_BACK_TAB,
    PRESS_F1,
    PRESS_F2, /* in the table, stands for F2 to F10 */
    PRESS_F10 = PRESS_F1 + 9,
    MOUSE_PRESS, /* of the left button */
    MOUSE_DRAG,
    MOUSE_RELEASE,
    MOUSE_WHEEL_UP,
    MOUSE_WHEEL_DOWN,
    PRESS_DIGIT, /* in the table, stands for 1 to 9 */
};

static inline bool key_is_mouse(key_code key)
{
    return key >= MOUSE_PRESS && key <= MOUSE_WHEEL_DOWN;
}

/* A key, or what the mouse did and in which cell. That may lie outside the screen. */
struct user_input {
    key_code key;
    int x;
    int y;
    bool is_second; /* a part of the second click of a double one */
};

enum {
    WHEEL_ROWS = 3
};

enum action {
    ACTION_NONE,

    ACTION_UP,
    ACTION_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_SCROLL_UP,
    ACTION_SCROLL_DOWN,
    ACTION_POINT, /* to the item that was clicked */
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_ACCEPT,
    ACTION_BACK,
    ACTION_CANCEL,
    ACTION_TOGGLE,

    ACTION_SPLIT,
    ACTION_HOT_PATH,
    ACTION_OPEN_ALL,
    ACTION_CLOSE_ALL,
    ACTION_SEARCH,
    ACTION_NEXT_MATCH,
    ACTION_PREVIOUS_MATCH,
    ACTION_DETAILS,
    ACTION_SOURCE,
    ACTION_EDITOR,
    ACTION_SHOW_IN_TREE,
    ACTION_FINDING,

    ACTION_NEXT_VIEW,
    ACTION_PREVIOUS_VIEW,
    ACTION_VIEW,
    ACTION_METRIC,
    ACTION_NEXT_METRIC,
    ACTION_INVERT,
    ACTION_FULL_NAMES,
    ACTION_FULL_STACKS,
    ACTION_UNDO,
    ACTION_REDO,

    ACTION_FOCUS,
    ACTION_MERGE,
    ACTION_COLLAPSE,
    ACTION_COLLAPSE_MODULE,
    ACTION_SQUEEZE,
    ACTION_DROP_TRANSFORM,
    ACTION_FOLD_RUNTIME,
    ACTION_ALLOCATOR,
    ACTION_GROUP,
    ACTION_TAIL,
    ACTION_MATCH,
    ACTION_MATCH_TYPES,
    ACTION_TAG,

    ACTION_TIME_RANGE,
    ACTION_LEAP_LEFT,
    ACTION_LEAP_RIGHT,
    ACTION_RUN_START,
    ACTION_RUN_END,
    ACTION_MARK,
    ACTION_OTHER_END,
    ACTION_PEAK,
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
    ACTION_ZOOM_FIT,
    ACTION_PAN_LEFT,
    ACTION_PAN_RIGHT,
    ACTION_CHART_MODE,
    ACTION_COUNTERS,
    ACTION_COUNTERS_UP,
    ACTION_COUNTERS_DOWN,
    ACTION_COUNTER_DELTA,
    ACTION_COUNTER_RATE,

    ACTION_RULES,
    ACTION_LEAK_RULE,
    ACTION_HIDE_RULE,
    ACTION_ADD_RULE,
    ACTION_EDIT_RULE,
    ACTION_DELETE_RULE,
    ACTION_ALL_ON,
    ACTION_ALL_OFF,
    ACTION_SAVE_RULES,
    ACTION_SAVE_FOR_LSAN,

    ACTION_TRACKS,
    ACTION_SHOW_TRACKS,
    ACTION_HIDE_TRACKS,
    ACTION_HIDE_EMPTY,
    ACTION_DEEPER,
    ACTION_SHALLOWER,
    ACTION_FOLLOW_DEPTH,
    ACTION_BARS,

    ACTION_MODULES,
    ACTION_ADD_FOLDER,

    ACTION_WRITE,
    ACTION_COPY,
    ACTION_RELOAD,
    ACTION_PAUSE,
    ACTION_MARK_NOW,
    ACTION_WARNINGS,
    ACTION_HELP,
    ACTION_QUIT,

    ACTION_ERASE_BEFORE,
    ACTION_ERASE_HERE,
    ACTION_ERASE_WORD,
    ACTION_ERASE_LINE,
    ACTION_ERASE_REST,
    ACTION_ALTERNATIVE,

    ACTION_COUNT,
};

enum {
    KEYS_PER_BINDING = 3
};

struct binding {
    key_code keys[KEYS_PER_BINDING];
    enum action action;
    const char *hint; /* for the hint bar; NULL to leave it out */
    const char *help;
};

/* The keys of one view, panel or prompt. It drives dispatch, the help screen and the hint bar. */
struct keymap {
    const char *title;
    bool is_basic;                  /* the help has it before those of the other views */
    const struct binding *bindings; /* ends with ACTION_NONE */
};

#define KEYMAP_EACH(item, keymap)                                                                  \
    for (const struct binding *item = (keymap)->bindings; (item)->action != ACTION_NONE; (item)++)

extern const struct keymap moving_keys;
extern const struct keymap global_keys;
extern const struct keymap prompt_keys;

enum action keymap_find(const struct keymap *keymap, key_code key);

/* Such a key must not wait for what the view has yet to work out. */
static inline bool action_leaves_view(enum action action)
{
    return action == ACTION_NEXT_VIEW || action == ACTION_PREVIOUS_VIEW || action == ACTION_VIEW ||
           action == ACTION_QUIT;
}

static inline bool action_moves_cursor(enum action action)
{
    return action >= ACTION_UP && action <= ACTION_LAST;
}

/* Looks in the keymap in charge, then among the moving and the global keys. */
enum action action_of_key(const struct keymap *in_charge, key_code key);

struct key_label {
    char text[16];
};

struct key_label key_label(key_code key);
