/* Valgrind's memcheck in text. Processes interleave line by line, and each line names its own. */
#include "../valgrind/frame_label.h"
#include "../words.h"
#include "loss_record.h"

#define BANNER "Memcheck, a memory error detector"
#define ALL_FREED "All heap blocks were freed -- no leaks are possible"

enum stage {
    STAGE_IDLE,
    STAGE_IN_LEAK,
    STAGE_IN_SUMMARY,
};

struct process {
    int64_t id;
    check_id check;
    enum stage stage;
    bool is_exiting;     /* its HEAP SUMMARY has come, so the check is its last */
    int64_t last_number; /* of the check's records */
    struct leak leak;
    frame_list frames;
};

struct memcheck {
    struct id_map rows;
    ARRAY(struct process) processes;
    size_t busy_count;
};

/* Takes all up to `==PID== ` or `==DD:HH:MM:SS.mmm PID== ` off the line. */
static bool take_mark(struct span *line, int64_t *process)
{
    enum {
        STAMP_LENGTH = sizeof "00:00:00:00.000 " - 1
    };
    for (struct span before, rest = *line; split_at_mark(rest, "==", &before, &rest);) {
        while (span_take_prefix(&rest, "="))
            continue;
        struct span text = rest;
        if (text.length > STAMP_LENGTH && text.start[2] == ':' &&
            text.start[STAMP_LENGTH - 1] == ' ')
            text = span_skip(text, STAMP_LENGTH);
        if (word_to_number(take_digits(&text), process) && span_take_prefix(&text, "==") &&
            (text.length == 0 || is_blank(*text.start))) {
            *line = span_trim(text);
            return true;
        }
    }
    return false;
}

static bool is_proof(struct span line)
{
    int64_t number;
    struct leak leak;
    return take_mark(&line, &number) &&
           (span_equals(line, BANNER) || span_equals(line, "LEAK SUMMARY:") ||
            span_equals(line, ALL_FREED) || loss_record_parse(line, &leak, &number));
}

static struct leak_check *check_of(const struct leak_log *log, const struct process *process)
{
    return &log->findings.checks.items[process->check];
}

static void start_check(struct leak_log *log, struct process *process, string_id command)
{
    process->check =
        findings_add_check(&log->findings, (struct leak_check){ .checker = CHECKER_MEMCHECK,
                                                                .process = process->id,
                                                                .command = command,
                                                                .line = log->input->line });
    process->last_number = 0;
    process->is_exiting = false;
}

/* The next check of the process, or if that has ended the first of another with its number. */
static void start_next_check(struct leak_log *log, struct process *process)
{
    struct leak_check *earlier = check_of(log, process);
    earlier->is_replaced = !process->is_exiting;
    start_check(log, process, earlier->is_replaced ? earlier->command : NO_STRING);
}

static void read_banner(struct leak_log *log, struct process *process)
{
    /* An exec that Valgrind follows brings a second banner. */
    if (process->check != NO_ID)
        check_of(log, process)->is_replaced =
            !check_of(log, process)->has_run && !process->is_exiting;
    start_check(log, process, NO_STRING);
}

static void read_exit(struct leak_log *log, struct process *process)
{
    if (process->check == NO_ID)
        start_check(log, process, NO_STRING);
    else if (check_of(log, process)->has_run || process->is_exiting)
        start_next_check(log, process);
    process->is_exiting = true;
}

/* The check that a record of this number belongs to. A summary comes after every number. */
static struct leak_check *running_check(struct leak_log *log, struct process *process,
                                        int64_t number)
{
    if (process->check == NO_ID)
        start_check(log, process, NO_STRING);
    else if (number <= process->last_number)
        start_next_check(log, process);
    process->last_number = number;
    check_of(log, process)->has_run = true;
    return check_of(log, process);
}

/* False if the line is no frame. */
static bool read_frame(struct leak_log *log, struct process *process, struct span line)
{
    struct span digits, label;
    uint64_t address;
    if (!(span_take_prefix(&line, "at 0x") || span_take_prefix(&line, "by 0x")) ||
        !span_split(line, ':', &digits, &label) || !word_to_unsigned(digits, 16, &address))
        return false;
    loss_record_add_frame(log, &process->frames, frame_label_parse(log->builder, label), address,
                          check_of(log, process)->command);
    return true;
}

static void end_leak(struct leak_log *log, struct process *process)
{
    struct leak *leak = &process->leak;
    leak->origin = stacker_take_stack(&log->stacker, &process->frames);
    ARRAY_PUSH(check_of(log, process)->leaks, *leak);
}

/* False once the summary is over. Its last kind makes it count. */
static bool read_total(struct leak_check *check, struct span line)
{
    enum leak_kind kind;
    struct amount total;
    if (!loss_total_parse(line, &kind, &total))
        return false;
    check->totals[kind] = total;
    check->has_summary = kind == LEAK_REACHABLE;
    check->is_cut = !check->has_summary;
    return !check->has_summary;
}

static enum stage read_text(struct leak_log *log, struct process *process, struct span line)
{
    if (process->stage == STAGE_IN_SUMMARY && read_total(check_of(log, process), line))
        return STAGE_IN_SUMMARY;
    if (process->stage == STAGE_IN_LEAK) {
        if (read_frame(log, process, line))
            return STAGE_IN_LEAK;
        end_leak(log, process);
    }

    int64_t number;
    if (loss_record_parse(line, &process->leak, &number)) {
        /* With -q there is neither a command nor a summary. */
        struct leak_check *check = running_check(log, process, number);
        check->is_cut = process->is_exiting || check->command != NO_STRING;
        return STAGE_IN_LEAK;
    }
    if (span_equals(line, "LEAK SUMMARY:")) {
        running_check(log, process, INT64_MAX)->is_cut = true;
        return STAGE_IN_SUMMARY;
    }

    if (span_equals(line, ALL_FREED))
        running_check(log, process, INT64_MAX)->has_summary = true;
    else if (span_equals(line, BANNER))
        read_banner(log, process);
    else if (span_equals(line, "HEAP SUMMARY:"))
        read_exit(log, process);
    else if (process->check != NO_ID && span_take_prefix(&line, "Command: "))
        check_of(log, process)->command = builder_string(log->builder, line);
    else if (span_contains(line, " loss record "))
        damage_note(&log->findings.damage, log->input->line, "a leak's heading is unreadable");
    return STAGE_IDLE;
}

static bool read_line(void *state, struct leak_log *log, struct span line)
{
    struct memcheck *reader = state;
    int64_t id;
    if (!take_mark(&line, &id))
        return reader->busy_count > 0;

    uint32_t row = id_map_row(&reader->rows, (uint64_t)id);
    if (row == reader->processes.count)
        ARRAY_PUSH(reader->processes, (struct process){ .id = id, .check = NO_ID });
    struct process *process = &reader->processes.items[row];
    reader->busy_count -= process->stage != STAGE_IDLE;
    process->stage = read_text(log, process, line);
    reader->busy_count += process->stage != STAGE_IDLE;

    /* The line may be the start of a heading. */
    if (log->input->has_partial_line && line.length > 0 && process->check != NO_ID)
        check_of(log, process)->is_cut |= !check_of(log, process)->has_summary;
    return reader->busy_count > 0;
}

static int64_t lost_bytes(const struct leak_check *check)
{
    int64_t sum = 0;
    ARRAY_EACH (leak, check->leaks)
        if (leak->kind == LEAK_DEFINITE || leak->kind == LEAK_INDIRECT)
            sum = MIN(sum + leak->amount.bytes, COST_LIMIT);
    return sum;
}

/*
 * With -q, a second check of a process looks like another process with its number. What is lost
 * stays lost, so a check that has less is another's.
 */
static void part_namesakes(struct leak_log *log)
{
    struct id_map latest = { 0 };
    struct leak_check *checks = log->findings.checks.items;
    for (check_id id = 0; id < log->findings.checks.count; id++) {
        if (checks[id].checker != CHECKER_MEMCHECK || checks[id].command != NO_STRING)
            continue;
        check_id earlier = id_map_get(&latest, (uint64_t)checks[id].process);
        if (earlier != NO_ID && !checks[id].has_summary &&
            lost_bytes(&checks[id]) < lost_bytes(&checks[earlier]))
            checks[earlier].is_replaced = false;
        id_map_set(&latest, (uint64_t)checks[id].process, id);
    }
    id_map_free(&latest);
}

static void finish(void *state, struct leak_log *log)
{
    struct memcheck *reader = state;
    ARRAY_EACH (process, reader->processes) {
        if (process->stage == STAGE_IN_LEAK) {
            end_leak(log, process);
            check_of(log, process)->is_cut = true;
        }
        /* It was checked as it ran, but its exit is missing. */
        if (process->check != NO_ID && check_of(log, process)->command != NO_STRING)
            check_of(log, process)->is_cut |= !process->is_exiting;
        ARRAY_FREE(process->frames);
    }
    part_namesakes(log);
    ARRAY_FREE(reader->processes);
    id_map_free(&reader->rows);
}

const struct dialect memcheck_dialect = {
    .marks = (const char *const[]){ BANNER, "= Command: ", "HEAP SUMMARY", "loss record",
                                    "LEAK SUMMARY", ALL_FREED, NULL },
    .is_proof = is_proof,
    .state_size = sizeof(struct memcheck),
    .read_line = read_line,
    .finish = finish,
};
