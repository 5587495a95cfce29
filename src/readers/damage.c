#include "reader.h"

#include <inttypes.h>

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
    builder_warn(builder,
                 "the trace is damaged, so figures may be wrong: %s bad line%s, the first "
                 "being line %" PRIu64 " (%s)",
                 format_count((int64_t)damage->count).text, text_plural(damage->count),
                 damage->first_line, damage->first_cause);
}

bool check_stack_depth(size_t depth, struct error *error)
{
    return depth <= STACK_DEPTH_LIMIT ||
           error_set(error, "a stack is deeper than the limit of %s frames; record fewer callers",
                     format_count(STACK_DEPTH_LIMIT).text);
}
