#include "io/memory_map.h"

#include "base/words.h"

static bool take_details(struct span *line, struct mapped_range *range)
{
    range->is_code = span_contains(take_first_word(line), "x");
    return word_to_unsigned(take_first_word(line), 16, &range->file_offset) &&
           take_first_word(line).length > 0 &&
           word_to_unsigned(take_first_word(line), 10, &range->inode);
}

bool mapped_range_parse(struct span line, struct mapped_range *range)
{
    *range = (struct mapped_range){ .is_code = true };
    struct span start;
    struct span end = take_first_word(&line);
    bool has_details = !span_take_suffix(&end, ":");
    if (!span_split(end, '-', &start, &end) || !word_to_unsigned(start, 16, &range->start) ||
        !word_to_unsigned(end, 16, &range->end) || (has_details && !take_details(&line, range)))
        return false;

    range->path = span_trim(line);
    range->was_deleted = span_take_suffix(&range->path, " (deleted)");
    return true;
}
