/* LeakSanitizer's report, alone or in AddressSanitizer. Only its first line names the process. */
#include "../words.h"
#include "dialect.h"
#include "model/names/runtime.h"

#include <string.h>

#define OPENING "ERROR: LeakSanitizer: detected memory leaks"
#define FAILURE "LeakSanitizer has encountered a fatal error."
#define MIXED "the reports of several processes are mixed; give each a log_path"

struct sanitizer {
    bool is_in_report;
    check_id check;
    uint32_t unfinished; /* reports that another began in, whose summaries may yet come */

    bool is_in_leak;
    bool has_gap; /* other text has come since its last frame */
    struct leak leak;
    frame_list frames;

    struct id_map check_of_stack; /* by process and addresses */
};

static bool take_bytes(struct span *text, const char *between, struct amount *amount)
{
    return take_amount(text, &amount->bytes) && span_take_prefix(text, between) &&
           take_amount(text, &amount->blocks);
}

static bool parse_heading(struct span line, struct leak *leak)
{
    struct span before, rest;
    if (!span_take_suffix(&line, " object(s) allocated from:") ||
        !split_at_mark(line, "irect leak of ", &before, &rest))
        return false;
    *leak = (struct leak){ .kind = span_ends_with(before, "Ind") ? LEAK_INDIRECT : LEAK_DEFINITE };
    return take_bytes(&rest, " byte(s) in ", &leak->amount) && rest.length == 0;
}

static bool parse_summary(struct span line, struct amount *lost)
{
    struct span before, rest;
    return span_take_suffix(&line, " allocation(s).") &&
           split_at_mark(line, "Sanitizer: ", &before, &rest) &&
           take_bytes(&rest, " byte(s) leaked in ", lost) && rest.length == 0;
}

static bool is_proof(struct span line)
{
    struct leak leak;
    return span_ends_with(line, OPENING) || span_ends_with(line, FAILURE) ||
           parse_heading(line, &leak) || parse_summary(line, &leak.amount);
}

/* `#3 0x55f82a55d655`, and what follows it. */
static bool parse_frame_start(struct span line, int64_t *number, uint64_t *address,
                              struct span *rest)
{
    for (struct span before; span_split(line, '#', &before, &line);) {
        *rest = line;
        if (!word_to_number(take_digits(rest), number) || !span_starts_with(*rest, " "))
            continue;
        struct span word = take_first_word(rest);
        if (span_take_prefix(&word, "0x") && word_to_unsigned(word, 16, address))
            return true;
    }
    return false;
}

/* Takes `+0x1f` off the end. */
static bool take_offset(struct span *text, uint64_t *offset)
{
    const char *plus = text->length ? memrchr(text->start, '+', text->length) : NULL;
    struct span digits = plus ? span_between(plus, span_end(*text)) : span_of("");
    if (!span_take_prefix(&digits, "+0x") || !word_to_unsigned(digits, 16, offset))
        return false;
    *text = span_between(text->start, plus);
    return true;
}

/* Takes `(/opt/shop+0xa416e) (BuildId: a783)` off the end. */
static bool take_module(struct leak_log *log, struct span *text, struct function *function,
                        struct listed_frame *listed)
{
    struct mapping mapping = { .placement = PLACED_BY_BIAS, .addresses = ADDRESS_IN_CALL };
    struct span rest = *text, group;
    if (take_last_group(&rest, &group) && span_take_prefix(&group, "BuildId: ")) {
        mapping.build_id = take_build_id(log->builder, group);
        *text = rest;
    }

    rest = *text;
    if (!take_last_group(&rest, &group))
        return false;
    if (take_offset(&group, &listed->mapped_address)) {
        mapping.path = function->module = builder_string(log->builder, group);
        listed->mapping = stacker_mapping(&log->stacker, mapping, 0);
    } else if (!span_equals(group, "<unknown module>")) {
        return false;
    }
    *text = rest;
    return true;
}

/* The last word, unless a path with spaces starts earlier. */
static struct span take_source(struct span *text)
{
    struct span before, after;
    if (!split_at_mark(*text, " /", &before, &after))
        return take_last_word(text);
    struct span source = span_skip(*text, before.length + 1);
    *text = before;
    return source;
}

/* `FILE:LINE:COLUMN` or `FILE(LINE,COLUMN)`, where numbers may be missing. */
static void read_source(struct builder *builder, struct span source, struct frame *frame)
{
    struct span file = source;
    if (span_take_suffix(&file, ")")) {
        take_last_number(&file, ",", &frame->line);
        source = take_last_number(&file, "(", &frame->line) ? file : source;
    } else if (take_last_number(&source, ":", &frame->line)) {
        take_last_number(&source, ":", &frame->line);
    }
    frame->file = builder_string(builder, source);
}

static void read_frame(struct leak_log *log, struct span text, struct listed_frame *listed)
{
    struct builder *builder = log->builder;
    struct function function = { 0 };
    text = span_trim(text);
    bool has_module = take_module(log, &text, &function, listed);
    bool has_name = span_take_prefix(&text, "in ");
    if (!has_module && (!has_name || span_contains(text, " ")))
        read_source(builder, take_source(&text), &listed->frame);

    uint64_t offset;
    take_offset(&text, &offset);
    if (has_name)
        function.name = builder_demangle(builder, builder_string(builder, span_trim(text)));
    else if (listed->mapping != NO_ID && !listed->is_allocator &&
             !module_is_runtime(builder_text(builder, function.module)))
        builder_expect_naming(builder);
    listed->frame.function = builder_function(builder, function);
}

/* Numbers of processes repeat, but only one that checks again has its old addresses too. */
static void replace_earlier_check(struct sanitizer *reader, struct leak_log *log)
{
    struct leak_check *checks = log->findings.checks.items;
    if (checks[reader->check].process == NO_PROCESS || reader->frames.count == 0)
        return;

    uint64_t key = hash_mix(0, (uint64_t)checks[reader->check].process);
    ARRAY_EACH (listed, reader->frames)
        key = hash_mix(key, listed->address);
    check_id earlier = id_map_get(&reader->check_of_stack, key);
    if (earlier != NO_ID && earlier != reader->check)
        checks[earlier].is_replaced = true;
    id_map_set(&reader->check_of_stack, key, reader->check);
}

static void end_leak(struct sanitizer *reader, struct leak_log *log)
{
    if (!reader->is_in_leak)
        return;
    replace_earlier_check(reader, log);
    reader->leak.origin = stacker_take_stack(&log->stacker, &reader->frames);
    ARRAY_PUSH(log->findings.checks.items[reader->check].leaks, reader->leak);
    reader->is_in_leak = false;
}

/* The line so far ends in `==PID==` or `==NAME==PID==`, if the process is known. */
static check_id add_check(struct leak_log *log, struct span before, bool has_run)
{
    struct leak_check check = { .checker = CHECKER_SANITIZER,
                                .process = NO_PROCESS,
                                .line = log->input->line,
                                .has_run = has_run,
                                .is_cut = true };
    uint32_t process;
    if (span_take_suffix(&before, "==") && take_last_number(&before, "==", &process)) {
        check.process = process;
        struct span name = take_last_word(&before);
        if (span_take_prefix(&name, "=="))
            check.command = builder_string(log->builder, name);
    }
    return findings_add_check(&log->findings, check);
}

static void start_report(struct sanitizer *reader, struct leak_log *log, struct span before)
{
    end_leak(reader, log);
    reader->unfinished += reader->is_in_report;
    reader->check = add_check(log, before, true);
    reader->is_in_report = true;
}

static void read_summary(struct sanitizer *reader, struct leak_log *log, struct amount lost)
{
    end_leak(reader, log);
    if (!reader->is_in_report && reader->unfinished > 0) {
        /* Nothing tells whose summary is whose, so only the records count. */
        reader->unfinished--;
        log->findings.checks.items[reader->check].has_summary = false;
        damage_note(&log->findings.damage, log->input->line, MIXED);
        return;
    }
    if (!reader->is_in_report)
        start_report(reader, log, span_of(""));

    struct leak_check *check = &log->findings.checks.items[reader->check];
    check->lost = lost;
    check->has_summary = true;
    check->is_cut = reader->is_in_report = false;
}

/* Other output may come between frames. Another error's stack shows by starting at #0 again. */
static void continue_leak(struct sanitizer *reader, struct leak_log *log, struct span line)
{
    struct listed_frame listed = { .mapping = NO_ID };
    int64_t number;
    struct span rest;
    if (!parse_frame_start(line, &number, &listed.address, &rest)) {
        reader->has_gap = true;
    } else if (number == (int64_t)reader->frames.count) {
        listed.is_allocator = number == 0;
        read_frame(log, rest, &listed);
        ARRAY_PUSH(reader->frames, listed);
        reader->has_gap = false;
    } else {
        if (number != 0 || !reader->has_gap)
            damage_note(
                &log->findings.damage, log->input->line,
                "a frame is out of order; if processes share the log, give each a log_path");
        end_leak(reader, log);
    }
}

static bool read_line(void *state, struct leak_log *log, struct span line)
{
    struct sanitizer *reader = state;
    struct leak leak;
    if (span_take_suffix(&line, OPENING)) {
        start_report(reader, log, line);
    } else if (span_take_suffix(&line, FAILURE)) {
        add_check(log, line, false);
    } else if (parse_heading(line, &leak)) {
        end_leak(reader, log);
        if (!reader->is_in_report)
            start_report(reader, log, span_of(""));
        reader->leak = leak;
        reader->is_in_leak = true;
    } else if (parse_summary(line, &leak.amount)) {
        read_summary(reader, log, leak.amount);
    } else if (span_contains(line, " object(s) allocated from")) {
        end_leak(reader, log);
        damage_note(&log->findings.damage, log->input->line, "a leak's heading is unreadable");
    } else if (span_contains(line, "Too many leaks! Only the first")) {
        damage_note(&log->findings.damage, log->input->line,
                    "LeakSanitizer stopped counting, as there were too many leaks");
    } else if (span_ends_with(line, "==ABORTING")) {
        log->abort_line = log->abort_line ? log->abort_line : log->input->line;
    } else if (reader->is_in_leak) {
        continue_leak(reader, log, line);
    }
    return reader->is_in_leak;
}

static void finish(void *state, struct leak_log *log)
{
    struct sanitizer *reader = state;
    end_leak(reader, log);
    ARRAY_FREE(reader->frames);
    id_map_free(&reader->check_of_stack);
}

const struct dialect sanitizer_dialect = {
    .marks = (const char *const[]){ "LeakSanitizer", "byte(s) in ", "object(s) allocated",
                                    "byte(s) leaked", "Too many leaks", "==ABORTING", NULL },
    .is_proof = is_proof,
    .state_size = sizeof(struct sanitizer),
    .read_line = read_line,
    .finish = finish,
};
