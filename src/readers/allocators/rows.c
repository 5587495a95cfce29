/* The heading, and the lines that give stacks and their costs. */
#include "../words.h"
#include "dump.h"

#include <string.h>

static bool take_number(struct span *text, const char *ending, int64_t *number)
{
    *text = span_trim(*text);
    if (!word_to_number(take_digits(text), number))
        return false;
    *text = span_trim(*text);
    return span_take_prefix(text, ending);
}

static bool take_tally(struct span *text, struct tally *tally)
{
    return take_number(text, ":", &tally->live.count) &&
           take_number(text, "[", &tally->live.bytes) &&
           take_number(text, ":", &tally->allocated.count) &&
           take_number(text, "]", &tally->allocated.bytes);
}

bool dump_parse_heading(struct span line, struct heading *heading)
{
    static const char *const growth_words[] = { "growth", "growthz", NULL };
    *heading = (struct heading){ .kind = DUMP_JEMALLOC };
    if (span_take_prefix(&line, "heap_v2/"))
        return word_to_number(line, &heading->period);
    if (!span_take_prefix(&line, "heap profile:") || !take_tally(&line, &heading->whole) ||
        !span_equals(take_first_word(&line), "@"))
        return false;

    struct span word = span_trim(line);
    if (span_take_prefix(&word, "heap_v2/") || span_take_prefix(&word, "heapz_v2/")) {
        heading->kind = DUMP_TCMALLOC_SAMPLE;
        return word_to_number(word, &heading->period);
    }
    if (span_take_prefix(&word, "heap/")) {
        heading->kind = DUMP_GO;
        bool has_period = word_to_number(word, &heading->period);
        heading->period /= 2; /* Go writes twice its rate */
        return has_period;
    }
    heading->kind = span_equals(word, "heapprofile") ? DUMP_TCMALLOC_EXACT : DUMP_TCMALLOC_GROWTH;
    return heading->kind == DUMP_TCMALLOC_EXACT || span_is_listed(word, growth_words);
}

/* printf's %#x writes zero without the prefix. */
bool dump_parse_address(struct span word, uint64_t *address)
{
    return (span_take_prefix(&word, "0x") || span_equals(word, "0")) &&
           word_to_unsigned(word, 16, address);
}

/* From the `@` on. */
static bool add_row(struct dump *dump, struct span text, struct tally tally)
{
    struct row row = { .tally = tally,
                       .addresses.first = dump->addresses.count,
                       .named.first = dump->named.count,
                       .shares.first = dump->shares.count };
    dump->skips_row = true;
    if (!span_equals(take_first_word(&text), "@"))
        return false;
    for (struct span word; (word = take_first_word(&text)).length > 0; row.addresses.count++) {
        uint64_t address;
        if (!dump_parse_address(word, &address))
            return false;
        ARRAY_PUSH(dump->addresses, address);
    }
    ARRAY_PUSH(dump->rows, row);
    dump->skips_row = false;
    return true;
}

static track_id track_of(struct dump *dump, int64_t thread, struct span name)
{
    track_id track = id_map_row(&dump->track_of_thread, (uint64_t)thread);
    if (track == builder_trace(dump->builder)->tracks.count)
        builder_add_track(dump->builder,
                          (struct track){ .process = NO_PROCESS,
                                          .thread = thread,
                                          .label = builder_string(dump->builder, name) });
    return track;
}

/* `t*` is a whole and `tN` a thread's part: of the process at first, and then of the last stack. */
static bool read_jemalloc_line(struct dump *dump, struct span line)
{
    struct tally tally = { 0 };
    if (span_starts_with(line, "@")) {
        bool lost_tally = dump->awaits_tally;
        dump->awaits_tally = add_row(dump, line, tally);
        return dump->awaits_tally && !lost_tally;
    }

    int64_t thread = 0;
    bool is_whole = span_take_prefix(&line, "t*:");
    if (!is_whole && !(span_take_prefix(&line, "t") && take_number(&line, ":", &thread)))
        return false;
    if (!take_tally(&line, &tally))
        return false;
    if (dump->skips_row)
        return true;

    if (dump->rows.count == 0 && is_whole) {
        dump->heading.whole = tally;
    } else if (dump->rows.count == 0) {
        track_of(dump, thread, span_trim(line));
    } else if (is_whole) {
        dump->skips_row = !dump->awaits_tally; /* the line of its stack is lost */
        if (dump->skips_row)
            return false;
        ARRAY_LAST(dump->rows).tally = tally;
        dump->awaits_tally = false;
    } else {
        ARRAY_PUSH(dump->shares,
                   (struct share){ track_of(dump, thread, (struct span){ 0 }), tally });
        ARRAY_LAST(dump->rows).shares.count++;
    }
    return true;
}

/* What follows the address: FUNCTION+0xOFFSET and FILE:LINE. Both may hold spaces. */
static location_id go_location(struct builder *builder, struct span text)
{
    struct span name = text;
    struct span place = { 0 };
    if (split_at_mark(text, "+0x", &name, &place)) {
        take_first_word(&place);
        place = span_trim(place);
    }

    struct frame frame = { 0 };
    take_last_number(&place, ":", &frame.line);
    frame.file = builder_string(builder, place);
    frame.function =
        builder_function(builder, (struct function){ .name = builder_string(builder, name) });
    return builder_location(builder, frame);
}

/* Without an address, it is one of the runtime's statistics. */
static void read_go_comment(struct dump *dump, struct span text)
{
    dump->has_statistics |= span_equals(text, " runtime.MemStats");
    uint64_t address;
    if (dump->rows.count == 0 || dump->skips_row ||
        !dump_parse_address(take_first_word(&text), &address))
        return;
    ARRAY_PUSH(dump->named, go_location(dump->builder, span_trim(text)));
    ARRAY_LAST(dump->rows).named.count++;
}

bool dump_read_row_line(struct dump *dump, struct span line)
{
    if (span_take_prefix(&line, "#")) {
        if (dump->heading.kind == DUMP_GO)
            read_go_comment(dump, line);
        return true;
    }
    if (dump->heading.kind == DUMP_JEMALLOC)
        return read_jemalloc_line(dump, line);

    struct tally tally;
    dump->skips_row = !take_tally(&line, &tally);
    return !dump->skips_row && add_row(dump, line, tally);
}
