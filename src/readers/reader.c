#include "reader.h"

#include "model/export_notes.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

bool starts_as_text(struct span start)
{
    enum {
        TELLING_LENGTH = 512
    };
    struct span text = span_trim(start);
    return !memchr(start.start, '\0', MIN(start.length, TELLING_LENGTH)) &&
           (span_contains(text, "\n") || !span_contains(text, "\r"));
}

bool take_incomplete_note(struct span comment, struct builder *builder)
{
    bool is_note = span_contains(comment, NOTE_INCOMPLETE);
    if (is_note && !string_list_has(&builder_trace(builder)->warnings, NOTE_INCOMPLETE))
        builder_warn_incomplete(builder, NOTE_INCOMPLETE);
    return is_note;
}

string_id take_build_id(struct builder *builder, struct span text)
{
    char *id = span_copy(text);
    for (char *digit = id; *digit; digit++)
        *digit = (char)tolower((unsigned char)*digit);
    if (text.length % 2 != 0 || strspn(id, "0123456789abcdef") < text.length ||
        strspn(id, "0") == text.length)
        *id = '\0';
    return builder_take_string(builder, id);
}

void damage_note(struct damage *damage, uint64_t line, const char *cause)
{
    if (damage->count++ > 0)
        return;
    damage->first_line = line;
    damage->first_cause = cause;
}

void damage_report(const struct damage *damage, struct builder *builder)
{
    if (damage->count == 0)
        return;
    builder_warn_incomplete(
        builder,
        "the trace is damaged, so figures may be wrong: %s bad line%s, the first "
        "being line %" PRIu64 " (%s)",
        format_count((int64_t)damage->count).text, text_plural(damage->count), damage->first_line,
        damage->first_cause);
}

bool check_stack_depth(size_t depth, struct error *error)
{
    return depth <= STACK_DEPTH_LIMIT ||
           error_set(error, "a stack is deeper than the limit of %s frames; record fewer callers",
                     format_count(STACK_DEPTH_LIMIT).text);
}

bool check_metric_count(size_t count, struct error *error)
{
    return count <= METRIC_LIMIT ||
           error_set(error, "it has more than the limit of %d metrics; record fewer", METRIC_LIMIT);
}

bool check_inlining(const struct trace *trace, struct error *error)
{
    enum {
        HARMLESS_FRAMES = 10 * 1000 * 1000,
        FRAMES_PER_CALL_LIMIT = 64,
    };
    uint32_t deepest = 0;
    ARRAY_EACH (location, trace->locations)
        deepest = MAX(deepest, location->frame_count);
    if (deepest <= FRAMES_PER_CALL_LIMIT)
        return true;

    uint64_t frames = 0;
    for (stack_id id = EMPTY_STACK + 1; id < trace->stacks.count; id++)
        frames += trace->locations.items[trace->stacks.items[id].location].frame_count;
    return frames <= MAX(HARMLESS_FRAMES, FRAMES_PER_CALL_LIMIT * (uint64_t)trace->stacks.count) ||
           error_set(error,
                     "its calls have more than the limit of %d inlined frames on average, so it is "
                     "probably damaged; record it again",
                     FRAMES_PER_CALL_LIMIT);
}
