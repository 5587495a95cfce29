#include "timeline_view.h"

/* clang-format off */
const struct keymap timeline_keys = { "In the timeline", .is_basic = true, .bindings = (const struct binding[]){
    { { PRESS_LEFT, 'h' }, ACTION_LEFT, NULL, "Move the cursor left; the tree follows" },
    { { PRESS_RIGHT, 'l' }, ACTION_RIGHT, NULL, "Move the cursor right" },
    { { '{' }, ACTION_LEAP_LEFT, NULL, "Ten columns left" },
    { { '}' }, ACTION_LEAP_RIGHT, NULL, "Ten columns right" },
    { { PRESS_HOME }, ACTION_RUN_START, NULL, "To the start of the run" },
    { { PRESS_END }, ACTION_RUN_END, NULL, "To the end of the run" },
    { { '[' }, ACTION_MARK, "range", "Start a range at the cursor" },
    { { ']' }, ACTION_OTHER_END, NULL, "Move the range's other end instead" },
    { { PRESS_ESCAPE }, ACTION_CANCEL, NULL, "Return to the whole run" },
    { { 'P' }, ACTION_PEAK, "peak", "Jump to the peak" },
    { { '+' }, ACTION_ZOOM_IN, "zoom", "Zoom in" },
    { { '-' }, ACTION_ZOOM_OUT, NULL, "Zoom out" },
    { { '=' }, ACTION_ZOOM_FIT, NULL, "Zoom to the range, or back to the whole run" },
    { { ',' }, ACTION_PAN_LEFT, NULL, "Pan left" },
    { { '.' }, ACTION_PAN_RIGHT, NULL, "Pan right" },
    { { 'a' }, ACTION_CHART_MODE, "row/all", "Chart the selected row, or all top contributors" },
    { { 'C' }, ACTION_COUNTERS, NULL, "Let the counters fill the view, or go back" },
    { { '(' }, ACTION_COUNTERS_UP, NULL, "Scroll the counters up" },
    { { ')' }, ACTION_COUNTERS_DOWN, NULL, "Scroll the counters down" },
    { { 'D' }, ACTION_COUNTER_DELTA, NULL, "Show counters as differences from their start" },
    { { 'V' }, ACTION_COUNTER_RATE, NULL, "Show counters as their change per second" },
    { { ' ' }, ACTION_TOGGLE, NULL, "Open or close the row" },
    { { 'J' }, ACTION_SPLIT, NULL, "Split a joined row into its frames, or join them" },
    { { 'e' }, ACTION_HOT_PATH, NULL, "Open the hot path from here" },
    { { PRESS_ENTER }, ACTION_ACCEPT, NULL, "Make this row the top" },
    { { PRESS_BACKSPACE }, ACTION_BACK, NULL, "Go back to the top before" },
    { .action = ACTION_NONE },
} };
/* clang-format on */
