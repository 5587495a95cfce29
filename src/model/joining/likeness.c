/*
 * A build may be renamed, and much of its code too, so neither sign is enough by itself: it takes
 * another program's name and few shared functions, or hardly any shared function at all.
 */
#include "steps.h"

#include "model/names/runtime.h"

#include <ctype.h>
#include <string.h>

enum {
    IN_BASE = 1,
    IN_SUBJECT = 2,
    FEWEST_TELLING_FUNCTIONS = 3,
    HARDLY_ANY_ONE_IN = 10,
};

static bool is_in_every_program(const struct trace *trace, const struct frame *frame)
{
    const char *name = trace_text(trace, trace->functions.items[frame->function].name);
    return text_equals(name, "main") || text_equals(name, "_start") ||
           function_is_runtime(trace, frame);
}

/* Returns the number of names that were marked. */
static size_t mark_own_names(const struct trace *trace, struct function_range range, uint8_t side,
                             uint8_t *sides_of_name)
{
    size_t count = 0;
    ARRAY_EACH (frame, trace->frames) {
        const struct function *function = &trace->functions.items[frame->function];
        if (frame->function < range.first || frame->function >= range.end ||
            function->name == NO_STRING || function->role == FUNCTION_ENTRY ||
            sides_of_name[function->name] & side || is_in_every_program(trace, frame))
            continue;
        sides_of_name[function->name] |= side;
        count++;
    }
    return count;
}

/* "app" for `/opt/app-1.2 -v`; empty where the command is unknown. */
static struct span program_stem(const struct recording *recording)
{
    const char *start = recording->command ? recording->command : "";
    for (const char *place = start; *place && *place != ' '; place++)
        if (*place == '/')
            start = place + 1;

    const char *end = start;
    while (isalpha((unsigned char)*end))
        end++;
    return span_between(start, end);
}

static bool names_differ(const struct trace *trace)
{
    struct span before = program_stem(trace_base(trace));
    struct span after = program_stem(trace_subject(trace));
    return memcmp(before.start, after.start, MIN(before.length, after.length)) != 0;
}

void likeness_check(struct trace *trace, struct function_range base, struct function_range subject)
{
    uint8_t *sides_of_name = NEW_ARRAY(uint8_t, trace->strings.starts.count);
    size_t in_base = mark_own_names(trace, base, IN_BASE, sides_of_name);
    size_t in_subject = mark_own_names(trace, subject, IN_SUBJECT, sides_of_name);
    size_t shared = 0;
    for (string_id name = 0; name < trace->strings.starts.count; name++)
        shared += sides_of_name[name] == (IN_BASE | IN_SUBJECT);
    free(sides_of_name);

    size_t possible = MIN(in_base, in_subject);
    bool shares_few = shared == 0 || 2 * shared < possible;
    bool shares_hardly_any =
        possible >= FEWEST_TELLING_FUNCTIONS && HARDLY_ANY_ONE_IN * shared < possible;
    if (shares_hardly_any || (shares_few && names_differ(trace)))
        string_list_format(&trace->warnings,
                           "%s and %s look like different programs, with %s function%s of "
                           "their own in common: is --diff given the right file?",
                           recording_name(trace_base(trace)), recording_name(trace_subject(trace)),
                           format_count((int64_t)shared).text, text_plural(shared));
}
