#include "keys.h"

#include "base/memory.h"

#include <stdio.h>

/* clang-format off */
const struct binding bindings[] = {
    { SCOPE_MOVING, { PRESS_UP, 'k' }, ACTION_UP, NULL, "Up" },
    { SCOPE_MOVING, { PRESS_DOWN, 'j' }, ACTION_DOWN, NULL, "Down" },
    { SCOPE_MOVING, { PRESS_PAGE_UP, CONTROL('b') }, ACTION_PAGE_UP, NULL, "Up a page" },
    { SCOPE_MOVING, { PRESS_PAGE_DOWN, CONTROL('f') }, ACTION_PAGE_DOWN, NULL, "Down a page" },
    { SCOPE_MOVING, { PRESS_HOME, 'g' }, ACTION_FIRST, NULL, "To the start" },
    { SCOPE_MOVING, { PRESS_END, 'G' }, ACTION_LAST, NULL, "To the end" },

    { SCOPE_TREE, { PRESS_RIGHT, 'l' }, ACTION_RIGHT, NULL, "Open the row, or go to its first child" },
    { SCOPE_TREE, { PRESS_LEFT, 'h' }, ACTION_LEFT, NULL, "Close the row, or go to its parent" },
    { SCOPE_TREE, { ' ' }, ACTION_TOGGLE, NULL, "Open or close the row" },
    { SCOPE_TREE, { 'e' }, ACTION_HOT_PATH, NULL, "Open the hot path from here" },
    { SCOPE_TREE, { '*' }, ACTION_OPEN_ALL, NULL, "Open the whole subtree" },
    { SCOPE_TREE, { '-' }, ACTION_CLOSE_ALL, NULL, "Close the whole subtree" },
    { SCOPE_TREE, { PRESS_ENTER }, ACTION_ACCEPT, "focus", "Make this row the top" },
    { SCOPE_TREE, { PRESS_BACKSPACE }, ACTION_BACK, NULL, "Go back to the top before" },

    { SCOPE_FUNCTIONS, { PRESS_ENTER }, ACTION_ACCEPT, "tree", "Go to the function's heaviest place in the tree" },
    { SCOPE_FUNCTIONS, { ' ' }, ACTION_TOGGLE, "sort", "Sort by self, by total or by name" },
    { SCOPE_FUNCTIONS, { '/' }, ACTION_SEARCH, "filter", "List only the functions that match" },
    { SCOPE_FLAME, { PRESS_UP, 'k' }, ACTION_UP, NULL, "To the parent" },
    { SCOPE_FLAME, { PRESS_DOWN, 'j' }, ACTION_DOWN, NULL, "To the heaviest child" },
    { SCOPE_FLAME, { PRESS_LEFT, 'h' }, ACTION_LEFT, NULL, "To the box on the left" },
    { SCOPE_FLAME, { PRESS_RIGHT, 'l' }, ACTION_RIGHT, NULL, "To the box on the right" },
    { SCOPE_FLAME, { PRESS_ENTER }, ACTION_ACCEPT, "zoom", "Make this box the top" },
    { SCOPE_FLAME, { PRESS_BACKSPACE }, ACTION_BACK, NULL, "Go back to the top before" },

    { SCOPE_TIMELINE, { PRESS_LEFT, 'h' }, ACTION_LEFT, NULL, "Move the cursor left; the tree follows" },
    { SCOPE_TIMELINE, { PRESS_RIGHT, 'l' }, ACTION_RIGHT, NULL, "Move the cursor right" },
    { SCOPE_TIMELINE, { '{' }, ACTION_LEAP_LEFT, NULL, "Ten columns left" },
    { SCOPE_TIMELINE, { '}' }, ACTION_LEAP_RIGHT, NULL, "Ten columns right" },
    { SCOPE_TIMELINE, { PRESS_HOME }, ACTION_RUN_START, NULL, "To the start of the run" },
    { SCOPE_TIMELINE, { PRESS_END }, ACTION_RUN_END, NULL, "To the end of the run" },
    { SCOPE_TIMELINE, { '[' }, ACTION_MARK, "range", "Start a range at the cursor" },
    { SCOPE_TIMELINE, { ']' }, ACTION_OTHER_END, NULL, "Move the range's other end instead" },
    { SCOPE_TIMELINE, { PRESS_ESCAPE }, ACTION_CANCEL, NULL, "Return to the whole run" },
    { SCOPE_TIMELINE, { 'P' }, ACTION_PEAK, "peak", "Jump to the peak" },
    { SCOPE_TIMELINE, { '+' }, ACTION_ZOOM_IN, "zoom", "Zoom in" },
    { SCOPE_TIMELINE, { '-' }, ACTION_ZOOM_OUT, NULL, "Zoom out" },
    { SCOPE_TIMELINE, { '=' }, ACTION_ZOOM_FIT, NULL, "Zoom to the range, or back to the whole run" },
    { SCOPE_TIMELINE, { ',' }, ACTION_PAN_LEFT, NULL, "Pan left" },
    { SCOPE_TIMELINE, { '.' }, ACTION_PAN_RIGHT, NULL, "Pan right" },
    { SCOPE_TIMELINE, { 'a' }, ACTION_CHART_MODE, "row/all", "Chart the selected row, or all top contributors" },
    { SCOPE_TIMELINE, { 'C' }, ACTION_COUNTERS, NULL, "Let the counters fill the view, or go back" },
    { SCOPE_TIMELINE, { '(' }, ACTION_COUNTERS_UP, NULL, "Scroll the counters up" },
    { SCOPE_TIMELINE, { ')' }, ACTION_COUNTERS_DOWN, NULL, "Scroll the counters down" },
    { SCOPE_TIMELINE, { 'D' }, ACTION_COUNTER_DELTA, NULL, "Show counters as differences from their start" },
    { SCOPE_TIMELINE, { 'V' }, ACTION_COUNTER_RATE, NULL, "Show counters as their change per second" },
    { SCOPE_TIMELINE, { ' ' }, ACTION_TOGGLE, NULL, "Open or close the row" },
    { SCOPE_TIMELINE, { 'e' }, ACTION_HOT_PATH, NULL, "Open the hot path from here" },
    { SCOPE_TIMELINE, { PRESS_ENTER }, ACTION_ACCEPT, NULL, "Make this row the top" },
    { SCOPE_TIMELINE, { PRESS_BACKSPACE }, ACTION_BACK, NULL, "Go back to the top before" },

    { SCOPE_SUSPECTS, { PRESS_ENTER }, ACTION_ACCEPT, "in tree", "Show the suspect's place in the tree" },

    { SCOPE_GRAPH, { PRESS_ENTER }, ACTION_ACCEPT, "walk", "Walk to this vertex; on the centre, go to the tree" },
    { SCOPE_GRAPH, { PRESS_BACKSPACE }, ACTION_BACK, "back", "Walk back" },
    { SCOPE_GRAPH, { PRESS_LEFT, 'h' }, ACTION_LEFT, NULL, "Walk along the heaviest edge above" },
    { SCOPE_GRAPH, { PRESS_RIGHT, 'l' }, ACTION_RIGHT, NULL, "Walk along the heaviest edge below" },

    { SCOPE_THREADS, { PRESS_RIGHT, 'l' }, ACTION_RIGHT, NULL, "Open the row, or go to its first child" },
    { SCOPE_THREADS, { PRESS_LEFT, 'h' }, ACTION_LEFT, NULL, "Close the row, or go to its parent" },
    { SCOPE_THREADS, { 'e' }, ACTION_HOT_PATH, NULL, "Open the hot path from here" },
    { SCOPE_THREADS, { PRESS_ENTER }, ACTION_ACCEPT, NULL, "Make this row the top" },
    { SCOPE_THREADS, { PRESS_BACKSPACE }, ACTION_BACK, NULL, "Go back to the top before" },
    { SCOPE_THREADS, { PRESS_PAGE_DOWN }, ACTION_PAGE_DOWN, "more", "Show the next tracks" },
    { SCOPE_THREADS, { PRESS_PAGE_UP }, ACTION_PAGE_UP, NULL, "Show the tracks before" },
    { SCOPE_THREADS, { '+' }, ACTION_DEEPER, "deeper", "Colour by the functions one level deeper" },
    { SCOPE_THREADS, { '-' }, ACTION_SHALLOWER, "up", "Colour by the functions one level up" },
    { SCOPE_THREADS, { '.' }, ACTION_FOLLOW_DEPTH, NULL, "Let the depth follow the selected row again" },
    { SCOPE_THREADS, { ' ' }, ACTION_TOGGLE, "sort", "List the tracks by cost, or in their order" },
    { SCOPE_THREADS, { 'b' }, ACTION_BARS, "bars", "Show each track's share as a bar, or time again" },
    { SCOPE_THREADS, { 'T' }, ACTION_TRACKS, "filter", "Choose the tracks" },

    { SCOPE_OBJECTS, { PRESS_ENTER, PRESS_RIGHT, 'l' }, ACTION_ACCEPT, "open", "Open the type or the object" },
    { SCOPE_OBJECTS, { PRESS_BACKSPACE, PRESS_LEFT, 'h' }, ACTION_BACK, "back", "Go back" },
    { SCOPE_OBJECTS, { PRESS_ESCAPE }, ACTION_CANCEL, NULL, "Return to the types" },
    { SCOPE_OBJECTS, { ' ' }, ACTION_TOGGLE, NULL, "Sort the types; on an object, go to the next part" },
    { SCOPE_OBJECTS, { 'e' }, ACTION_SHOW_IN_TREE, "tree", "Go to the type's heaviest place in the tree" },
    { SCOPE_OBJECTS, { '/' }, ACTION_SEARCH, "filter", "List only the types that match" },

    { SCOPE_ANYWHERE, { '/' }, ACTION_SEARCH, "search", "Search by regular expression, in closed branches too" },
    { SCOPE_ANYWHERE, { 'n' }, ACTION_NEXT_MATCH, NULL, "Next match" },
    { SCOPE_ANYWHERE, { 'N' }, ACTION_PREVIOUS_MATCH, NULL, "Previous match" },
    { SCOPE_ANYWHERE, { PRESS_TAB }, ACTION_NEXT_VIEW, NULL, "Next view" },
    { SCOPE_ANYWHERE, { PRESS_BACK_TAB }, ACTION_PREVIOUS_VIEW, NULL, "Previous view" },
    { SCOPE_ANYWHERE, { PRESS_DIGIT }, ACTION_METRIC, NULL, "Choose the metric" },
    { SCOPE_ANYWHERE, { '0' }, ACTION_NEXT_METRIC, NULL, "Next metric" },
    { SCOPE_ANYWHERE, { 'x' }, ACTION_LEAK_RULE, "suppress", "Make a leak rule from this row" },
    { SCOPE_ANYWHERE, { 'd' }, ACTION_HIDE_RULE, "hide", "Make a hide rule from this row" },
    { SCOPE_ANYWHERE, { 's' }, ACTION_RULES, "rules", "Show or close the rules panel" },
    { SCOPE_ANYWHERE, { 'T' }, ACTION_TRACKS, NULL, "Show or close the panel of threads and ranks" },
    { SCOPE_ANYWHERE, { 'S' }, ACTION_SAVE_RULES, NULL, "Save the rules to a file" },
    { SCOPE_ANYWHERE, { 'L' }, ACTION_SAVE_FOR_LSAN, NULL, "Save the active leak rules for LeakSanitizer" },
    { SCOPE_ANYWHERE, { 'i' }, ACTION_INVERT, "invert", "Switch between top-down and bottom-up" },
    { SCOPE_ANYWHERE, { '<' }, ACTION_FULL_NAMES, NULL, "Show or shorten template arguments" },
    { SCOPE_ANYWHERE, { '^' }, ACTION_FULL_STACKS, NULL, "Show or cut the frames above main" },
    { SCOPE_ANYWHERE, { 'f' }, ACTION_FOCUS, NULL, "Focus: re-root every stack at this function" },
    { SCOPE_ANYWHERE, { 'm' }, ACTION_MERGE, NULL, "Merge this function into its callers" },
    { SCOPE_ANYWHERE, { 'c' }, ACTION_COLLAPSE, NULL, "Collapse this function's callees into it" },
    { SCOPE_ANYWHERE, { 'M' }, ACTION_COLLAPSE_MODULE, NULL, "Collapse this function's module" },
    { SCOPE_ANYWHERE, { 'r' }, ACTION_SQUEEZE, NULL, "Squeeze recursion, or stop doing so" },
    { SCOPE_ANYWHERE, { 'z' }, ACTION_DROP_TRANSFORM, NULL, "Take back the last transform" },
    { SCOPE_ANYWHERE, { 'F' }, ACTION_FOLD_RUNTIME, NULL, "Fold or show allocators and standard libraries" },
    { SCOPE_ANYWHERE, { 'A' }, ACTION_ALLOCATOR, NULL, "Take this function for an allocator: charge callers" },
    { SCOPE_ANYWHERE, { 'o' }, ACTION_GROUP, NULL, "Group by line, file, class, module or function" },
    { SCOPE_ANYWHERE, { 'O' }, ACTION_TAIL, NULL, "Group just the innermost class or module" },
    { SCOPE_ANYWHERE, { '&' }, ACTION_MATCH, NULL, "Keep the stacks with interesting functions" },
    { SCOPE_ANYWHERE, { '@' }, ACTION_MATCH_TYPES, NULL, "Keep the interesting types and objects" },
    { SCOPE_ANYWHERE, { 't' }, ACTION_TIME_RANGE, NULL, "Type a time range, or one time" },
    { SCOPE_ANYWHERE, { 'u' }, ACTION_UNDO, NULL, "Undo" },
    { SCOPE_ANYWHERE, { 'U' }, ACTION_REDO, NULL, "Redo" },
    { SCOPE_ANYWHERE, { 'p' }, ACTION_DETAILS, NULL, "Show this row's full name and call path" },
    { SCOPE_ANYWHERE, { 'v' }, ACTION_SOURCE, NULL, "Show or close the source, with costs by line" },
    { SCOPE_ANYWHERE, { 'E' }, ACTION_EDITOR, NULL, "Open this line in $VISUAL or $EDITOR" },
    { SCOPE_ANYWHERE, { 'w' }, ACTION_WRITE, "write", "Write this subtree to a file" },
    { SCOPE_ANYWHERE, { 'y' }, ACTION_COPY, NULL, "Copy this subtree to the tmux buffer or clipboard" },
    { SCOPE_ANYWHERE, { 'R' }, ACTION_RELOAD, NULL, "Read the files again, keeping your place" },
    { SCOPE_ANYWHERE, { '!' }, ACTION_WARNINGS, NULL, "Read the warnings in full" },
    { SCOPE_ANYWHERE, { PRESS_ESCAPE }, ACTION_CANCEL, NULL, "End a search, close a panel, cancel long work" },
    { SCOPE_ANYWHERE, { '?' }, ACTION_HELP, "help", "Show this help" },
    { SCOPE_ANYWHERE, { 'q', CONTROL('c') }, ACTION_QUIT, "quit", "Quit" },

    { SCOPE_RULES, { ' ' }, ACTION_TOGGLE, "toggle", "Switch the rule on or off" },
    { SCOPE_RULES, { PRESS_ENTER }, ACTION_ACCEPT, "show", "Show just what the rule hides" },
    { SCOPE_RULES, { 'a' }, ACTION_ADD_RULE, "add", "Add a rule" },
    { SCOPE_RULES, { 'e' }, ACTION_EDIT_RULE, "edit", "Edit the rule" },
    { SCOPE_RULES, { 'd', PRESS_DELETE }, ACTION_DELETE_RULE, "delete", "Delete the rule" },
    { SCOPE_RULES, { '+' }, ACTION_ALL_ON, NULL, "Switch all rules on" },
    { SCOPE_RULES, { '-' }, ACTION_ALL_OFF, NULL, "Switch all rules off" },
    { SCOPE_RULES, { 'S' }, ACTION_SAVE_RULES, "save", "Save the rules to a file" },
    { SCOPE_RULES, { PRESS_ESCAPE }, ACTION_CANCEL, "close", "Close the panel" },

    { SCOPE_TRACKS, { ' ' }, ACTION_TOGGLE, "toggle", "Keep or hide the track" },
    { SCOPE_TRACKS, { PRESS_ENTER }, ACTION_ACCEPT, "only", "Keep this track alone" },
    { SCOPE_TRACKS, { '/', 'a' }, ACTION_SHOW_TRACKS, "pattern", "Keep only the tracks that match a pattern" },
    { SCOPE_TRACKS, { '-', 'd' }, ACTION_HIDE_TRACKS, "hide", "Hide the tracks that match a pattern" },
    { SCOPE_TRACKS, { 'e' }, ACTION_HIDE_EMPTY, "empty", "Hide the tracks that have no cost here" },
    { SCOPE_TRACKS, { '+' }, ACTION_ALL_ON, "all", "Keep all tracks" },
    { SCOPE_TRACKS, { PRESS_ESCAPE }, ACTION_CANCEL, "close", "Close the panel" },

    { SCOPE_PROMPT, { PRESS_ENTER }, ACTION_ACCEPT, NULL, "Accept" },
    { SCOPE_PROMPT, { PRESS_ESCAPE, CONTROL('c') }, ACTION_CANCEL, NULL, "Cancel" },
    { SCOPE_PROMPT, { PRESS_TAB }, ACTION_ALTERNATIVE, NULL, "Next suggestion: function, file or module; format" },
    { SCOPE_PROMPT, { PRESS_LEFT, CONTROL('b') }, ACTION_LEFT, NULL, "Left" },
    { SCOPE_PROMPT, { PRESS_RIGHT, CONTROL('f') }, ACTION_RIGHT, NULL, "Right" },
    { SCOPE_PROMPT, { PRESS_HOME, CONTROL('a') }, ACTION_FIRST, NULL, "To the start" },
    { SCOPE_PROMPT, { PRESS_END, CONTROL('e') }, ACTION_LAST, NULL, "To the end" },
    { SCOPE_PROMPT, { PRESS_BACKSPACE }, ACTION_ERASE_BEFORE, NULL, "Erase the character before" },
    { SCOPE_PROMPT, { PRESS_DELETE, CONTROL('d') }, ACTION_ERASE_HERE, NULL, "Erase this character" },
    { SCOPE_PROMPT, { CONTROL('w') }, ACTION_ERASE_WORD, NULL, "Erase the word before" },
    { SCOPE_PROMPT, { CONTROL('k') }, ACTION_ERASE_REST, NULL, "Erase to the end" },
    { SCOPE_PROMPT, { CONTROL('u') }, ACTION_ERASE_LINE, NULL, "Erase the line" },

    { .action = ACTION_NONE },
};
/* clang-format on */

static enum action find_in_scope(enum scope scope, key_code key)
{
    for (const struct binding *binding = bindings; binding->action != ACTION_NONE; binding++)
        for (size_t i = 0; i < KEYS_PER_BINDING; i++)
            if (binding->scope == scope && binding->keys[i] == key && key != 0)
                return binding->action;
    return ACTION_NONE;
}

bool key_is_bound_in(enum scope scope, key_code key)
{
    return find_in_scope(scope, key) != ACTION_NONE;
}

enum action action_of_key(enum scope scope, key_code key)
{
    if (scope == SCOPE_PROMPT)
        return find_in_scope(scope, key);

    const enum scope scopes[] = { scope, SCOPE_MOVING, SCOPE_ANYWHERE };
    enum action action = ACTION_NONE;
    for (size_t i = 0; i < COUNT_OF(scopes) && action == ACTION_NONE; i++)
        action = find_in_scope(scopes[i], key >= '1' && key <= '9' ? PRESS_DIGIT : key);
    return action;
}

const char *scope_title(enum scope scope)
{
    static const char *const titles[SCOPE_COUNT] = {
        [SCOPE_MOVING] = "Moving",
        [SCOPE_ANYWHERE] = "Anywhere",
        [SCOPE_TREE] = "In the tree",
        [SCOPE_FUNCTIONS] = "In the list of functions",
        [SCOPE_GRAPH] = "In the graph",
        [SCOPE_FLAME] = "In the flame graph",
        [SCOPE_THREADS] = "In the threads view",
        [SCOPE_OBJECTS] = "Among the objects",
        [SCOPE_TRACKS] = "In the tracks panel",
        [SCOPE_RULES] = "In the rules panel",
        [SCOPE_TIMELINE] = "In the timeline",
        [SCOPE_SUSPECTS] = "Among the suspects",
        [SCOPE_PROMPT] = "In a prompt",
    };
    return titles[scope];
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
        { PRESS_DIGIT, { "1-9" } },
    };
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i].key == key)
            return named[i].name;

    struct key_label name;
    snprintf(name.text, sizeof name.text, "%s%c", key < ' ' ? "Ctrl-" : "",
             (char)(key < ' ' ? key + '@' : key));
    return name;
}
