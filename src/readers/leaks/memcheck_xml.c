/*
 * Valgrind's memcheck in XML, read tag by tag. No XML parser would take what there is: lines have a
 * log's prefixes, and a forked child writes its errors and a second ending into the same document.
 */
#include "../words.h"
#include "loss_record.h"

#include <string.h>

#define OPENING "<valgrindoutput>"

enum section {
    SECTION_OTHER,
    SECTION_COMMAND,
    SECTION_LEAK,
    SECTION_SUMMARY,
};

struct memcheck_xml {
    bool is_memcheck; /* the latest document is */
    bool is_open;
    check_id check;
    bool is_final;           /* the check follows a FINISHED */
    id_list awaiting_ending; /* final checks */
    int64_t last_number;
    bool hides_lost; /* an option kept definite leaks out of some document */

    enum section section;
    ARRAY(char) text; /* the command so far, or an element's text being decoded */
    bool has_heading;
    struct leak leak;
    enum leak_kind summed_kind; /* LEAK_KIND_COUNT for what was suppressed */

    frame_list frames;
    struct function function;
    struct frame frame;
    string_id directory;
    uint64_t address;
};

static bool is_proof(struct span line)
{
    struct span before, after;
    return split_at_mark(line, OPENING, &before, &after) &&
           (after.length == 0 || span_starts_with(span_trim(after), "<protocolversion>"));
}

static void append_decoded(struct memcheck_xml *reader, struct span text)
{
    static const struct {
        const char *entity;
        char character;
    } entities[] = {
        { "&lt;", '<' }, { "&gt;", '>' }, { "&amp;", '&' }, { "&quot;", '"' }, { "&apos;", '\'' },
    };
    while (text.length > 0) {
        size_t i = *text.start == '&' ? 0 : COUNT_OF(entities);
        while (i < COUNT_OF(entities) && !span_take_prefix(&text, entities[i].entity))
            i++;
        ARRAY_PUSH(reader->text, i < COUNT_OF(entities) ? entities[i].character : *text.start);
        text = span_skip(text, i == COUNT_OF(entities));
    }
}

static string_id take_text(struct memcheck_xml *reader, struct builder *builder, struct span more)
{
    append_decoded(reader, more);
    struct span text = span_trim((struct span){ reader->text.items, reader->text.count });
    reader->text.count = 0;
    return builder_string(builder, text);
}

static struct leak_check *check_of(const struct memcheck_xml *reader, const struct leak_log *log)
{
    return &log->findings.checks.items[reader->check];
}

static void start_check(struct memcheck_xml *reader, struct leak_log *log, int64_t process,
                        string_id command)
{
    struct leak_check check = { .checker = CHECKER_MEMCHECK,
                                .process = process,
                                .command = command,
                                .line = log->input->line,
                                .is_cut = true };
    reader->check = findings_add_check(&log->findings, check);
    reader->last_number = 0;
    reader->is_final = false;
}

/* After a final check, the next is another process's. The document does not say whose. */
static void start_next_check(struct memcheck_xml *reader, struct leak_log *log)
{
    struct leak_check *earlier = check_of(reader, log);
    earlier->is_replaced = !reader->is_final;
    bool hides_possible = earlier->hides_possible;
    start_check(reader, log, earlier->process, earlier->command);
    check_of(reader, log)->hides_possible = hides_possible;
}

static void read_finish(struct memcheck_xml *reader, struct leak_log *log)
{
    if (check_of(reader, log)->has_run)
        start_next_check(reader, log);
    check_of(reader, log)->has_run = reader->is_final = reader->is_open = true;
    ARRAY_PUSH(reader->awaiting_ending, reader->check);
}

static void read_ending(struct memcheck_xml *reader, struct leak_log *log)
{
    id_list *awaiting = &reader->awaiting_ending;
    if (awaiting->count > 0)
        log->findings.checks.items[awaiting->items[--awaiting->count]].is_cut = false;
    reader->is_open = awaiting->count > 0;
}

static void end_frame(struct memcheck_xml *reader, struct leak_log *log)
{
    struct builder *builder = log->builder;
    if (reader->directory != NO_STRING && reader->frame.file != NO_STRING)
        reader->frame.file = builder_take_string(
            builder, string_format("%s/%s", builder_text(builder, reader->directory),
                                   builder_text(builder, reader->frame.file)));
    reader->frame.function = builder_function(builder, reader->function);
    loss_record_add_frame(log, &reader->frames, reader->frame, reader->address,
                          check_of(reader, log)->command);
}

static void end_leak(struct memcheck_xml *reader, struct leak_log *log)
{
    struct leak *leak = &reader->leak;
    leak->origin = stacker_take_stack(&log->stacker, &reader->frames);
    if (reader->has_heading)
        ARRAY_PUSH(check_of(reader, log)->leaks, *leak);
    else
        damage_note(&log->findings.damage, log->input->line, "a leak's heading is unreadable");
    reader->has_heading = false;
    reader->section = SECTION_OTHER;
}

static void read_heading(struct memcheck_xml *reader, struct leak_log *log, struct span text)
{
    int64_t number;
    reader->has_heading = loss_record_parse(text, &reader->leak, &number);
    if (!reader->has_heading)
        return;
    if (!reader->is_final && number <= reader->last_number)
        start_next_check(reader, log);
    reader->last_number = number;
    check_of(reader, log)->has_run = true;
}

static void read_in_leak(struct memcheck_xml *reader, struct leak_log *log, struct span tag,
                         struct span text)
{
    struct builder *builder = log->builder;
    int64_t line;
    if (span_equals(tag, "text") && !reader->has_heading) {
        read_heading(reader, log, text);
    } else if (span_equals(tag, "frame")) {
        reader->function = (struct function){ 0 };
        reader->frame = (struct frame){ 0 };
        reader->directory = NO_STRING;
        reader->address = 0;
    } else if (span_equals(tag, "ip") && span_take_prefix(&text, "0x")) {
        word_to_unsigned(text, 16, &reader->address);
    } else if (span_equals(tag, "obj")) {
        reader->function.module = take_text(reader, builder, text);
    } else if (span_equals(tag, "fn")) {
        reader->function.name = builder_demangle(builder, take_text(reader, builder, text));
    } else if (span_equals(tag, "dir")) {
        reader->directory = take_text(reader, builder, text);
    } else if (span_equals(tag, "file")) {
        reader->frame.file = take_text(reader, builder, text);
    } else if (span_equals(tag, "line") && word_to_number(text, &line) && line <= UINT32_MAX) {
        reader->frame.line = (uint32_t)line;
    } else if (span_equals(tag, "/frame")) {
        end_frame(reader, log);
    } else if (span_equals(tag, "/stack") || span_equals(tag, "/error")) {
        end_leak(reader, log);
    }
}

static void read_in_summary(struct memcheck_xml *reader, struct leak_check *check, struct span tag,
                            struct span text)
{
    static const char *const kinds[] = { "definitely_lost", "indirectly_lost", "possibly_lost",
                                         "still_reachable" };
    for (enum leak_kind kind = 0; kind < LEAK_KIND_COUNT; kind++)
        if (span_equals(tag, kinds[kind]))
            reader->summed_kind = kind;

    int64_t amount;
    bool has_amount = reader->summed_kind < LEAK_KIND_COUNT && take_amount(&text, &amount);
    if (has_amount && span_equals(tag, "bytes")) {
        check->totals[reader->summed_kind].bytes = amount;
    } else if (has_amount && span_equals(tag, "blocks")) {
        check->totals[reader->summed_kind].blocks = amount;
        reader->summed_kind = LEAK_KIND_COUNT;
    } else if (span_equals(tag, "/leak_summary")) {
        check->has_summary = true;
        reader->section = SECTION_OTHER;
    }
}

static void read_in_command(struct memcheck_xml *reader, struct leak_log *log, struct span tag,
                            struct span text)
{
    if (span_equals(tag, "exe") || span_equals(tag, "arg")) {
        ARRAY_PUSH(reader->text, ' ');
        append_decoded(reader, text);
    } else if (span_equals(tag, "/argv")) {
        check_of(reader, log)->command = take_text(reader, log->builder, span_of(""));
        reader->section = SECTION_OTHER;
    }
}

static void read_option(struct memcheck_xml *reader, struct leak_check *check, struct span option)
{
    if (span_take_prefix(&option, "--show-leak-kinds=")) {
        reader->hides_lost |= !span_contains(option, "definite") && !span_equals(option, "all");
        check->hides_possible = !span_contains(option, "possible") && !span_equals(option, "all");
    } else if (span_take_prefix(&option, "--show-possibly-lost=")) {
        check->hides_possible = span_equals(option, "no");
    }
}

static void read_in_document(struct memcheck_xml *reader, struct leak_log *log, struct span tag,
                             struct span text)
{
    int64_t process;
    if (span_equals(tag, "pid") && word_to_number(text, &process)) {
        check_of(reader, log)->process = process;
    } else if (span_equals(tag, "argv")) {
        reader->section = SECTION_COMMAND;
    } else if (reader->section == SECTION_OTHER && span_equals(tag, "arg")) {
        read_option(reader, check_of(reader, log), text);
    } else if (span_equals(tag, "kind") && span_starts_with(text, "Leak_")) {
        if (reader->section == SECTION_LEAK)
            damage_note(&log->findings.damage, log->input->line,
                        "the errors of several processes are mixed; put %p into --xml-file");
        reader->section = SECTION_LEAK;
        reader->has_heading = false;
        reader->frames.count = 0;
    } else if (span_equals(tag, "leak_summary")) {
        reader->section = SECTION_SUMMARY;
        reader->summed_kind = LEAK_KIND_COUNT;
    } else if (span_equals(tag, "/valgrindoutput")) {
        read_ending(reader, log);
    } else if (reader->section == SECTION_COMMAND) {
        read_in_command(reader, log, tag, text);
    } else if (reader->section == SECTION_LEAK) {
        read_in_leak(reader, log, tag, text);
    } else if (reader->section == SECTION_SUMMARY) {
        read_in_summary(reader, check_of(reader, log), tag, text);
    }
}

/* The text is what follows the tag on its line, up to the next one. */
static void read_tag(struct memcheck_xml *reader, struct leak_log *log, struct span tag,
                     struct span text)
{
    if (span_equals(tag, "valgrindoutput")) {
        reader->is_open = true;
        reader->is_memcheck = false;
        reader->section = SECTION_OTHER;
        reader->awaiting_ending.count = reader->text.count = 0;
    } else if (reader->is_open && span_equals(tag, "protocoltool")) {
        reader->is_open = reader->is_memcheck = span_equals(text, "memcheck");
        if (reader->is_memcheck)
            start_check(reader, log, NO_PROCESS, NO_STRING);
    } else if (reader->is_memcheck && span_equals(tag, "state") && span_equals(text, "FINISHED")) {
        read_finish(reader, log);
    } else if (reader->is_memcheck && reader->is_open) {
        read_in_document(reader, log, tag, text);
    }
}

static bool read_line(void *state, struct leak_log *log, struct span line)
{
    struct memcheck_xml *reader = state;
    struct span piece, tag, text;
    span_split(line, '<', &piece, &line);
    while (line.length > 0) {
        span_split(line, '<', &piece, &line);
        if (span_split(piece, '>', &tag, &text))
            read_tag(reader, log, tag, span_trim(text));
    }
    return reader->is_open;
}

static void finish(void *state, struct leak_log *log)
{
    struct memcheck_xml *reader = state;
    if (reader->section == SECTION_LEAK && reader->has_heading)
        end_leak(reader, log);
    if (reader->hides_lost && !check_of(reader, log)->has_summary)
        builder_warn_incomplete(log->builder, "Valgrind was told not to show what is definitely "
                                              "lost; run it with --show-leak-kinds=all");
    ARRAY_FREE(reader->awaiting_ending);
    ARRAY_FREE(reader->text);
    ARRAY_FREE(reader->frames);
}

const struct dialect memcheck_xml_dialect = {
    .marks = (const char *const[]){ OPENING, ">FINISHED</state>", NULL },
    .is_proof = is_proof,
    .state_size = sizeof(struct memcheck_xml),
    .read_line = read_line,
    .finish = finish,
};
