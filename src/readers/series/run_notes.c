#include "run_notes.h"

#include "../words.h"
#include "io/input.h"
#include "io/output.h"
#include "model/recording_mark.h"

enum {
    NOTES_LENGTH = 16 * 1024
};

struct run_notes run_notes_read(const char *folder)
{
    char buffer[NOTES_LENGTH + INPUT_PADDING];
    char *path = string_format("%s/" RECORDING_NOTES_FILE, folder);
    struct span text =
        path_is_regular_file(path) ? input_sample(path, buffer, NOTES_LENGTH) : (struct span){ 0 };
    free(path);

    struct run_notes notes = { 0 };
    for (struct span line; span_next_line(&text, &line);) {
        int64_t start;
        line = span_trim(span_skip_byte_order_mark(line));
        notes.has_end |= span_equals(line, RECORDING_END);
        if (span_take_prefix(&line, RECORDING_TIME)) {
            notes.start = word_to_number(line, &start) ? CLAMP(start, 0, COST_LIMIT) : 0;
        } else if (span_take_prefix(&line, RECORDING_NOTE)) {
            notes.is_incomplete |= span_equals(take_first_word(&line), NOTE_KIND_INCOMPLETE);
            ARRAY_PUSH(notes.warnings, span_copy(span_trim(line)));
        }
    }
    return notes;
}

void run_notes_hand_over(struct run_notes *notes, struct trace *trace, bool is_partial)
{
    if (notes->start > 0 && !notes->has_end && !is_partial) {
        notes->is_incomplete = true;
        string_list_add(&notes->warnings, "the recording is still running, or was cut off");
    }
    if (trace) {
        trace->recordings.items[0].is_incomplete |= notes->is_incomplete;
        ARRAY_EACH (warning, notes->warnings)
            string_list_add(&trace->warnings, *warning);
    }
    string_list_free(&notes->warnings);
}
