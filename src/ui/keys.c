#include "keys.h"

#include "base/memory.h"

#include <stdio.h>

/* clang-format off */
const struct keymap moving_keys = { "Moving", .bindings = (const struct binding[]){
    { { PRESS_UP, 'k' }, ACTION_UP, NULL, "Up" },
    { { PRESS_DOWN, 'j' }, ACTION_DOWN, NULL, "Down" },
    { { PRESS_PAGE_UP, CONTROL('b') }, ACTION_PAGE_UP, NULL, "Up a page" },
    { { PRESS_PAGE_DOWN, CONTROL('f') }, ACTION_PAGE_DOWN, NULL, "Down a page" },
    { { PRESS_HOME, 'g' }, ACTION_FIRST, NULL, "To the start" },
    { { PRESS_END, 'G' }, ACTION_LAST, NULL, "To the end" },
    { { MOUSE_WHEEL_UP }, ACTION_SCROLL_UP, NULL, "Scroll up" },
    { { MOUSE_WHEEL_DOWN }, ACTION_SCROLL_DOWN, NULL, "Scroll down" },
    { { MOUSE_PRESS }, ACTION_POINT, NULL, "Choose; twice is Enter. Shift-drag selects text" },
    { .action = ACTION_NONE },
} };

const struct keymap global_keys = { "Anywhere", .bindings = (const struct binding[]){
    { { '/' }, ACTION_SEARCH, "search", "Search by regular expression, in closed branches too" },
    { { 'n' }, ACTION_NEXT_MATCH, NULL, "Next match" },
    { { 'N' }, ACTION_PREVIOUS_MATCH, NULL, "Previous match" },
    { { '>' }, ACTION_FINDING, NULL, "Go to what keeps growing, or what made the peak" },
    { { PRESS_TAB }, ACTION_NEXT_VIEW, NULL, "Next view" },
    { { PRESS_BACK_TAB }, ACTION_PREVIOUS_VIEW, NULL, "Previous view" },
    { { PRESS_F2 }, ACTION_VIEW, NULL, "The first view; F3 the second, and so on" },
    { { PRESS_DIGIT }, ACTION_METRIC, NULL, "Choose the metric" },
    { { '0' }, ACTION_NEXT_METRIC, NULL, "Next metric" },
    { { 'x' }, ACTION_LEAK_RULE, "suppress", "Make a leak rule from this row" },
    { { 'd' }, ACTION_HIDE_RULE, "hide", "Make a hide rule from this row" },
    { { 's' }, ACTION_RULES, "rules", "Show or close the rules panel" },
    { { 'T' }, ACTION_TRACKS, NULL, "Show or close the panel of threads and ranks" },
    { { 'I' }, ACTION_MODULES, NULL, "Show or close the modules, and add debug files" },
    { { 'S' }, ACTION_SAVE_RULES, NULL, "Save the rules to a file" },
    { { 'L' }, ACTION_SAVE_FOR_LSAN, NULL, "Save the active leak rules for LeakSanitizer" },
    { { 'i' }, ACTION_INVERT, "invert", "Switch between top-down and bottom-up" },
    { { '<' }, ACTION_FULL_NAMES, NULL, "Show or shorten template arguments" },
    { { '^' }, ACTION_FULL_STACKS, NULL, "Show or cut the frames above main" },
    { { 'f' }, ACTION_FOCUS, NULL, "Focus: re-root every stack at this function" },
    { { 'm' }, ACTION_MERGE, NULL, "Merge this function into its callers" },
    { { 'c' }, ACTION_COLLAPSE, NULL, "Collapse this function's callees into it" },
    { { 'M' }, ACTION_COLLAPSE_MODULE, NULL, "Collapse this function's module" },
    { { 'r' }, ACTION_SQUEEZE, NULL, "Squeeze recursion, or stop doing so" },
    { { 'z' }, ACTION_DROP_TRANSFORM, NULL, "Take back the last transform" },
    { { 'F' }, ACTION_FOLD_RUNTIME, NULL, "Fold or show allocators and standard libraries" },
    { { 'A' }, ACTION_ALLOCATOR, NULL, "Take this function for an allocator: charge callers" },
    { { 'o' }, ACTION_GROUP, NULL, "Group by line, file, class, module or function" },
    { { 'O' }, ACTION_TAIL, NULL, "Group just the innermost class or module" },
    { { '&' }, ACTION_MATCH, NULL, "Keep the stacks with interesting functions" },
    { { '@' }, ACTION_MATCH_TYPES, NULL, "Keep the interesting types and objects" },
    { { '#' }, ACTION_TAG, NULL, "Group by a pprof label, or keep one of its values" },
    { { 't' }, ACTION_TIME_RANGE, NULL, "Type a time range, or one time" },
    { { 'u' }, ACTION_UNDO, NULL, "Undo" },
    { { 'U' }, ACTION_REDO, NULL, "Redo" },
    { { 'p' }, ACTION_DETAILS, NULL, "Show this row's full name and call path" },
    { { 'v' }, ACTION_SOURCE, NULL, "Show or close the source, with costs by line" },
    { { 'E' }, ACTION_EDITOR, NULL, "Open this line in $VISUAL or $EDITOR" },
    { { 'w' }, ACTION_WRITE, "write", "Write this subtree to a file" },
    { { 'y' }, ACTION_COPY, NULL, "Copy this subtree to the tmux buffer or clipboard" },
    { { 'R' }, ACTION_RELOAD, NULL, "Read the trace again, keeping your place" },
    { { 'Z' }, ACTION_PAUSE, "pause", "Pause a live view, or go on; reading never stops" },
    { { 'B' }, ACTION_MARK_NOW, "mark", "Mark this moment: show a live trace's growth since" },
    { { '!' }, ACTION_WARNINGS, NULL, "Read the warnings in full" },
    { { PRESS_ESCAPE }, ACTION_CANCEL, NULL, "End a search, close a panel, cancel long work" },
    { { '?', PRESS_F1 }, ACTION_HELP, "help", "Show this help" },
    { { 'q', CONTROL('c') }, ACTION_QUIT, "quit", "Quit" },
    { .action = ACTION_NONE },
} };

const struct keymap prompt_keys = { "In a prompt", .bindings = (const struct binding[]){
    { { PRESS_ENTER }, ACTION_ACCEPT, NULL, "Accept" },
    { { PRESS_ESCAPE, CONTROL('c') }, ACTION_CANCEL, NULL, "Cancel" },
    { { PRESS_TAB }, ACTION_ALTERNATIVE, NULL, "Next suggestion: function, file or module; format" },
    { { PRESS_LEFT, CONTROL('b') }, ACTION_LEFT, NULL, "Left" },
    { { PRESS_RIGHT, CONTROL('f') }, ACTION_RIGHT, NULL, "Right" },
    { { PRESS_HOME, CONTROL('a') }, ACTION_FIRST, NULL, "To the start" },
    { { PRESS_END, CONTROL('e') }, ACTION_LAST, NULL, "To the end" },
    { { PRESS_BACKSPACE }, ACTION_ERASE_BEFORE, NULL, "Erase the character before" },
    { { PRESS_DELETE, CONTROL('d') }, ACTION_ERASE_HERE, NULL, "Erase this character" },
    { { CONTROL('w') }, ACTION_ERASE_WORD, NULL, "Erase the word before" },
    { { CONTROL('k') }, ACTION_ERASE_REST, NULL, "Erase to the end" },
    { { CONTROL('u') }, ACTION_ERASE_LINE, NULL, "Erase the line" },
    { .action = ACTION_NONE },
} };
/* clang-format on */

enum action keymap_find(const struct keymap *keymap, key_code key)
{
    KEYMAP_EACH (binding, keymap)
        for (size_t i = 0; i < KEYS_PER_BINDING; i++)
            if (binding->keys[i] == key && key != 0)
                return binding->action;
    return ACTION_NONE;
}

static key_code key_in_table(key_code key)
{
    if (key >= '1' && key <= '9')
        return PRESS_DIGIT;
    return key >= PRESS_F2 && key <= PRESS_F10 ? PRESS_F2 : key;
}

enum action action_of_key(const struct keymap *in_charge, key_code key)
{
    const struct keymap *const keymaps[] = { in_charge, &moving_keys, &global_keys };
    enum action action = ACTION_NONE;
    for (size_t i = 0; i < COUNT_OF(keymaps) && action == ACTION_NONE; i++)
        action = keymap_find(keymaps[i], key_in_table(key));
    return action;
}

struct key_label key_label(key_code key)
{
    static const struct {
        key_code key;
        struct key_label name;
    } named[] = {
        { ' ', { "Space" } },
        { PRESS_TAB, { "Tab" } },
        { PRESS_ENTER, { "Enter" } },
        { PRESS_ESCAPE, { "Esc" } },
        { PRESS_BACKSPACE, { "Backspace" } },
        { PRESS_UP, { "Up" } },
        { PRESS_DOWN, { "Down" } },
        { PRESS_LEFT, { "Left" } },
        { PRESS_RIGHT, { "Right" } },
        { PRESS_PAGE_UP, { "PgUp" } },
        { PRESS_PAGE_DOWN, { "PgDn" } },
        { PRESS_HOME, { "Home" } },
        { PRESS_END, { "End" } },
        { PRESS_DELETE, { "Delete" } },
        { PRESS_BACK_TAB, { "Shift-Tab" } },
        { MOUSE_PRESS, { "Click" } },
        { MOUSE_WHEEL_UP, { "WheelUp" } },
        { MOUSE_WHEEL_DOWN, { "WheelDown" } },
        { PRESS_DIGIT, { "1-9" } },
    };
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i].key == key)
            return named[i].name;

    struct key_label name;
    if (key >= PRESS_F1 && key <= PRESS_F10)
        snprintf(name.text, sizeof name.text, "F%u", key - PRESS_F1 + 1);
    else
        snprintf(name.text, sizeof name.text, "%s%c", key < ' ' ? "Ctrl-" : "",
                 (char)(key < ' ' ? key + '@' : key));
    return name;
}
