/* BCC's memleak, in Python or on libbpf: every few seconds, the stacks that hold the most. */
#include "../words.h"
#include "dialect.h"
#include "model/logs/snapshot_log.h"

#include <string.h>

#define HEADING " stacks with outstanding allocations:"

enum {
    SECONDS_PER_DAY = 24 * 60 * 60,
    LONGEST_RUN = 100 * 365, /* days; more would not fit an instant */
    LONGEST_PAUSE = 100,     /* lines of other output within a snapshot */
};

struct share {
    site_id site;
    struct amount amount;
};

struct memleak {
    /* The run at hand, which is a track. */
    struct snapshot_log *bytes; /* NULL before its first snapshot */
    struct snapshot_log *blocks;
    int64_t process; /* 0 when unknown */
    track_id track;
    int64_t clock;
    int64_t elapsed;

    bool is_in_snapshot;
    int64_t most_stacks;
    size_t prefix_length; /* of what the log put before the heading */
    uint64_t last_line;   /* that was the tool's */
    ARRAY(struct share) shares;
    bool may_lack_stacks;

    bool is_in_stack;
    struct amount amount;
    frame_list frames;
};

/* `[23:59:53] Top 10 stacks with outstanding allocations:`. What preceded it is left. */
static bool take_heading(struct span *line, int64_t *clock, int64_t *most_stacks)
{
    struct span rest = *line;
    uint32_t count, hours, minutes, seconds;
    if (!span_take_suffix(&rest, HEADING) || !take_last_number(&rest, "] Top ", &count) ||
        !take_last_number(&rest, ":", &seconds) || !take_last_number(&rest, ":", &minutes) ||
        !take_last_number(&rest, "[", &hours))
        return false;
    *clock = (((int64_t)hours * 60 + minutes) * 60 + seconds) % SECONDS_PER_DAY;
    *most_stacks = count;
    *line = rest;
    return true;
}

static bool is_proof(struct span line)
{
    int64_t clock, most_stacks;
    return take_heading(&line, &clock, &most_stacks);
}

/* `200000 bytes in 200 allocations from stack` */
static bool parse_stack_heading(struct span line, struct amount *amount)
{
    return span_take_suffix(&line, " allocations from stack") &&
           word_to_number(take_last_word(&line), &amount->blocks) &&
           span_take_suffix(&line, " bytes in ") &&
           word_to_number(take_last_word(&line), &amount->bytes);
}

/* A frame starts after its address or a tab, or else where the heading did. */
static struct span without_prefix(const struct memleak *reader, struct span line)
{
    struct span before, after;
    const char *tab = line.length ? memrchr(line.start, '\t', line.length) : NULL;
    if (split_at_mark(line, ">] ", &before, &after) && span_contains(before, " [<"))
        return after;
    if (tab)
        return span_between(tab + 1, span_end(line));

    after = line = span_skip(line, reader->prefix_length);
    return span_trim(span_starts_with(take_first_word(&after), "0x") ? after : line);
}

/* `FUNCTION+0x2d`, `[unknown]` or `<null sym>`; then ` [MODULE]`, ` FILE:LINE` or nothing. */
static bool parse_frame(struct builder *builder, struct span text, struct frame *frame)
{
    struct span name = { 0 };
    if (!span_take_prefix(&text, "[unknown]") && !span_take_prefix(&text, "<null sym>")) {
        uint64_t offset;
        if (!split_at_mark(text, "+0x", &name, &text) ||
            !word_to_unsigned(take_first_word(&text), 16, &offset))
            return false;
    }

    struct function function = { .name = builder_demangle(builder, builder_string(builder, name)) };
    text = span_trim(text);
    if (span_take_prefix(&text, "[") && span_take_suffix(&text, "]"))
        function.module = span_equals(text, "unknown") ? NO_STRING : builder_string(builder, text);
    else if (take_last_number(&text, ":", &frame->line))
        frame->file = builder_string(builder, text);
    frame->function = builder_function(builder, function);
    return true;
}

static void end_stack(struct memleak *reader, struct leak_log *log)
{
    if (!reader->is_in_stack)
        return;
    struct leak_origin origin = stacker_take_stack(&log->stacker, &reader->frames);
    size_t known = builder_trace(log->builder)->sites.count;
    site_id site = builder_site(log->builder, (struct site){ origin.stack, reader->track, NO_ID });
    if (origin.is_from_new && site >= known)
        builder_mark_site_of_new(log->builder, site);
    ARRAY_PUSH(reader->shares, (struct share){ site, reader->amount });
    reader->is_in_stack = false;
}

static void end_snapshot(struct memleak *reader, struct leak_log *log)
{
    if (!reader->is_in_snapshot)
        return;
    end_stack(reader, log);
    struct amount sum = { 0 };
    ARRAY_EACH (share, reader->shares) {
        if (share->amount.bytes > COST_LIMIT - sum.bytes ||
            share->amount.blocks > COST_LIMIT - sum.blocks) {
            builder_note_overflow(log->builder);
            share->amount = (struct amount){ 0 };
        }
        sum.bytes += share->amount.bytes;
        sum.blocks += share->amount.blocks;
    }

    instant time = reader->elapsed * NANOSECONDS_PER_SECOND;
    snapshot_log_start(reader->bytes, (struct snapshot_head){ time, sum.bytes, true, false });
    snapshot_log_start(reader->blocks, (struct snapshot_head){ time, sum.blocks, true, false });
    ARRAY_EACH (share, reader->shares) {
        snapshot_log_add(reader->bytes, share->site, share->amount.bytes);
        snapshot_log_add(reader->blocks, share->site, share->amount.blocks);
    }
    reader->may_lack_stacks |=
        reader->shares.count > 0 && (int64_t)reader->shares.count >= reader->most_stacks;
    reader->shares.count = 0;
    reader->is_in_snapshot = false;
}

static void end_run(struct memleak *reader, struct leak_log *log)
{
    end_snapshot(reader, log);
    if (!reader->bytes)
        return;
    snapshot_log_finish(reader->bytes, log->builder);
    snapshot_log_finish(reader->blocks, log->builder);
    reader->bytes = reader->blocks = NULL;
}

static void start_run(struct memleak *reader, struct leak_log *log, int64_t clock)
{
    struct builder *builder = log->builder;
    metric_id live = builder_metric(builder, "live", UNIT_BYTES, METRIC_LEAK);
    metric_id blocks = builder_metric(builder, "live_blocks", UNIT_COUNT, METRIC_LEAK);
    metric_id peak = builder_metric(builder, "peak", UNIT_BYTES, METRIC_PEAK);
    metric_id most = builder_metric(builder, "most_blocks", UNIT_COUNT, METRIC_PEAK);
    reader->bytes = snapshot_log_new(builder, live, peak);
    reader->blocks = snapshot_log_new(builder, blocks, most);
    reader->track = builder_add_track(
        builder, (struct track){ .process = reader->process ? reader->process : NO_PROCESS });
    reader->clock = clock;
    reader->elapsed = 0;
    log->has_snapshots = true;
}

/* The clock has no date. */
static void start_snapshot(struct memleak *reader, struct leak_log *log, int64_t clock)
{
    end_snapshot(reader, log);
    if (!reader->bytes)
        start_run(reader, log, clock);
    reader->elapsed += (clock - reader->clock + SECONDS_PER_DAY) % SECONDS_PER_DAY;
    reader->elapsed = MIN(reader->elapsed, (int64_t)LONGEST_RUN * SECONDS_PER_DAY);
    reader->clock = clock;
    reader->is_in_snapshot = true;
}

/* False if the line is not the tool's. */
static bool read_in_snapshot(struct memleak *reader, struct leak_log *log, struct span line)
{
    struct amount amount;
    if (parse_stack_heading(line, &amount)) {
        end_stack(reader, log);
        reader->amount = amount;
        reader->is_in_stack = true;
        return true;
    }
    if (span_contains(line, " allocations from stack")) {
        end_stack(reader, log);
        damage_note(&log->findings.damage, log->input->line, "a stack's heading is unreadable");
        return true;
    }

    struct listed_frame listed = { .mapping = NO_ID };
    if (!reader->is_in_stack || log->input->line - reader->last_line > LONGEST_PAUSE ||
        !parse_frame(log->builder, without_prefix(reader, line), &listed.frame))
        return false;
    ARRAY_PUSH(reader->frames, listed);
    return true;
}

static bool read_line(void *state, struct leak_log *log, struct span line)
{
    struct memleak *reader = state;
    int64_t clock, most_stacks;
    uint32_t process;
    if (take_heading(&line, &clock, &most_stacks)) {
        start_snapshot(reader, log, clock);
        reader->most_stacks = most_stacks;
        reader->prefix_length = line.length;
        reader->last_line = log->input->line;
    } else if (span_take_suffix(&line, ", Ctrl+C to quit.") ||
               span_ends_with(line, "Ctrl-C to end")) {
        if (span_contains(line, "Attaching to ") || span_contains(line, "outstanding memory")) {
            end_run(reader, log);
            reader->process = take_last_number(&line, " pid ", &process) ? process : 0;
        }
    } else if (reader->is_in_snapshot) {
        if (read_in_snapshot(reader, log, line))
            reader->last_line = log->input->line;
        if (log->input->has_partial_line && !span_ends_with(line, "]"))
            damage_note(&log->findings.damage, log->input->line, "it may be cut off");
    }
    return reader->is_in_snapshot && log->input->line - reader->last_line < LONGEST_PAUSE;
}

static void finish(void *state, struct leak_log *log)
{
    struct memleak *reader = state;
    end_run(reader, log);
    if (reader->may_lack_stacks)
        builder_warn_incomplete(log->builder,
                                "memleak lists only its top stacks, so totals are lower bounds; "
                                "a larger --top lists more");
    ARRAY_FREE(reader->shares);
    ARRAY_FREE(reader->frames);
}

const struct dialect memleak_dialect = {
    .marks = (const char *const[]){ "outstanding ", "from stack", "Ctrl+C to quit", NULL },
    .is_proof = is_proof,
    .state_size = sizeof(struct memleak),
    .read_line = read_line,
    .finish = finish,
};
