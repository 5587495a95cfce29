/* Folded stacks: `main;parse 31`, or `main;parse 31 56` with the counts before and after. */
#include "../snapshots.h"
#include "folded.h"
#include "model/names/folded_name.h"

#include <inttypes.h>
#include <string.h>

enum side {
    AFTER, /* or the only one */
    BEFORE,
    SIDE_COUNT,
};

struct folded {
    struct input *input;
    struct builder *builder;
    struct sums sums[SIDE_COUNT];
    struct damage damage;
    ARRAY(struct frame) run; /* a function and those inlined into it, outermost first */

    /* `Thread 12 40` has two counts only if every line has. Until one has not, lines are held. */
    ARRAY(char) held;
    uint64_t lines_with_two;
    uint64_t lines_with_one;
    uint64_t first_line_with_one;
};

/* What kind of code a suffix marks becomes the module, which the format otherwise lacks. */
static const struct {
    const char *suffix;
    const char *module;
} marks[] = {
    { "_[k]", "[kernel]" }, { "_[w]", "[waker]" }, { "_[j]", "[jit]" },
    { "_[0]", "[jit]" },    { "_[1]", "[jit]" },
};

static string_id take_module(struct builder *builder, struct span *name)
{
    if (span_end(*name)[-1] == ']')
        for (size_t i = 0; i < COUNT_OF(marks); i++)
            if (span_take_suffix(name, marks[i].suffix))
                return builder_string(builder, span_of(marks[i].module));
    return NO_STRING;
}

static string_id function_name(struct builder *builder, struct span name)
{
    if (span_equals(name, "[unknown]"))
        return NO_STRING;
    if (!memchr(name.start, '[', name.length))
        return builder_demangle(builder, builder_string(builder, name));

    char *restored = span_copy(name);
    folded_name_restore_arrays(restored);
    return builder_demangle(builder, builder_take_string(builder, restored));
}

static stack_id push_run(struct folded *folded, stack_id stack)
{
    struct frame *frames = folded->run.items;
    size_t count = folded->run.count;
    if (count == 0)
        return stack;

    for (size_t i = 0; i < count / 2; i++) {
        struct frame outer = frames[i];
        frames[i] = frames[count - 1 - i];
        frames[count - 1 - i] = outer;
    }
    folded->run.count = 0;
    return builder_stack(folded->builder, stack,
                         builder_inlined_location(folded->builder, frames, count));
}

static site_id site_of(struct folded *folded, struct span text)
{
    struct builder *builder = folded->builder;
    stack_id stack = EMPTY_STACK;
    struct function function = { 0 };
    for (text = span_trim(text); text.length > 0;) {
        struct span name = folded_name_take(&text);
        if (name.length == 0)
            continue;

        if (!span_take_suffix(&name, "_[i]")) {
            stack = push_run(folded, stack);
            function.module = take_module(builder, &name);
        }
        function.name = function_name(builder, name);
        ARRAY_PUSH(folded->run, (struct frame){ .function = builder_function(builder, function) });
    }
    return builder_site(builder, (struct site){ .stack = push_run(folded, stack), .type = NO_ID });
}

/* The line is known to end in that many counts. */
static void add_line(struct folded *folded, struct span line, size_t side_count)
{
    struct folded_count counts[SIDE_COUNT] = { 0 };
    for (size_t side = 0; side < side_count; side++)
        folded_take_count(&line, &counts[side]);
    site_id site = site_of(folded, line);
    for (size_t side = 0; side < side_count; side++)
        sums_add(&folded->sums[side], folded->builder, site, counts[side]);
}

static void hold_line(struct folded *folded, struct span line)
{
    for (size_t i = 0; i < line.length; i++)
        ARRAY_PUSH(folded->held, line.start[i]);
    ARRAY_PUSH(folded->held, '\n');
}

static void add_held_lines(struct folded *folded, size_t side_count)
{
    struct span text = { folded->held.items, folded->held.count };
    for (struct span line;
         !progress_is_cancelled(builder_progress(folded->builder)) && span_next_line(&text, &line);)
        add_line(folded, line, side_count);
    ARRAY_FREE(folded->held);
}

static size_t number_of_counts(struct span line)
{
    size_t found = 0;
    for (struct folded_count count; found < SIDE_COUNT && folded_take_count(&line, &count);)
        found++;
    return found;
}

static void read_line(struct folded *folded, struct span line)
{
    size_t counts = number_of_counts(line);
    if (counts == 0) {
        damage_note(&folded->damage, folded->input->line, "it does not end in a count");
        return;
    }

    if (counts == SIDE_COUNT) {
        folded->lines_with_two++;
    } else if (folded->lines_with_one++ == 0) {
        folded->first_line_with_one = folded->input->line;
        add_held_lines(folded, 1);
    }
    if (folded->lines_with_one == 0)
        hold_line(folded, line);
    else
        add_line(folded, line, 1);
}

static bool is_differential(const struct folded *folded)
{
    return folded->lines_with_two > 0 && folded->lines_with_one == 0;
}

/* Some profilers end without a line feed, so a last line is doubted only if it lacks a count. */
static bool is_cut_short(const struct folded *folded, struct span line)
{
    return folded->input->ending != INPUT_COMPLETE ||
           (!folded_is_comment(line) &&
            number_of_counts(line) < (is_differential(folded) ? SIDE_COUNT : 1));
}

static void add_metrics(struct folded *folded)
{
    struct builder *builder = folded->builder;
    struct unit unit = sums_unit(folded->sums, SIDE_COUNT, builder);
    const char *name = is_differential(folded) ? "after" : "count";
    metric_id after = builder_add_metric(builder, name, unit, METRIC_SUM);
    sums_charge(&folded->sums[AFTER], builder, after, 1);
    builder_prefer_metric(builder, after);
    if (!is_differential(folded))
        return;

    metric_id before = builder_add_metric(builder, "before", unit, METRIC_SUM);
    sums_charge(&folded->sums[BEFORE], builder, before, 1);
    metric_id change = builder_add_metric(builder, "change", unit, METRIC_SUM);
    sums_charge(&folded->sums[AFTER], builder, change, 1);
    sums_charge(&folded->sums[BEFORE], builder, change, -1);
}

static void warn_of_doubts(const struct folded *folded)
{
    damage_report(&folded->damage, folded->builder);
    if (folded->lines_with_one > 0 && folded->lines_with_two > 2 * folded->lines_with_one)
        builder_warn(folded->builder,
                     "most lines end in two numbers, but line %s in one, so the first is read as "
                     "part of a name; mend that line if the file is differential",
                     format_count((int64_t)folded->first_line_with_one).text);
}

/* Only a long line can be too deep, so that most need no counting. */
static bool check_depth(struct span line, struct error *error)
{
    size_t depth = 1;
    for (size_t i = 0; line.length > STACK_DEPTH_LIMIT && i < line.length; i++)
        depth += line.start[i] == ';';
    return check_stack_depth(depth, error);
}

static void warn_of_heading(const struct folded *folded, struct span line, bool is_title)
{
    line = span_trim(line);
    int quoted = (int)MIN(line.length, 80);
    if (is_title)
        builder_warn(folded->builder, "line %" PRIu64 " is skipped as a title: '%.*s'%s",
                     folded->input->line, quoted, line.start,
                     number_of_counts(line) > 0 ? "; if it is a stack, move it to the end" : "");
    else
        builder_warn_incomplete(folded->builder,
                                "line %" PRIu64 " is counted, but may be a title: '%.*s'; put '# ' "
                                "before a title, or move a stack to the end",
                                folded->input->line, quoted, line.start);
}

static bool read_lines(struct folded *folded, struct error *error)
{
    struct input *input = folded->input;
    struct folded_heading heading = folded_heading(input_start(input, RECOGNITION_LENGTH));
    size_t place = 0;
    for (struct span line; input_next_line(input, &line);) {
        line = span_skip_byte_order_mark(line);
        if (input->has_partial_line && is_cut_short(folded, line))
            break;
        input->has_partial_line = false;
        if (!check_depth(line, error))
            return error_prefix(error, "line %" PRIu64, input->line);
        if (folded_is_comment(line)) {
            take_incomplete_note(line, folded->builder);
            continue;
        }

        bool is_in_heading = place < heading.length;
        bool is_title = is_in_heading && heading.is_title[place++];
        if (is_in_heading)
            warn_of_heading(folded, line, is_title);
        if (!is_title)
            read_line(folded, line);
    }
    return input_check(input, error);
}

/* Charges the sums, and frees them. */
static void finish(struct folded *folded)
{
    add_metrics(folded);
    warn_of_doubts(folded);

    ARRAY_FREE(folded->held);
    ARRAY_FREE(folded->run);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        ARRAY_FREE(folded->sums[side].of_site);
}

static void finish_snapshot(void *context, struct builder *fork)
{
    struct folded folded = *(const struct folded *)context;
    folded.builder = fork;
    ARRAY_UNSHARE(folded.held);
    ARRAY_UNSHARE(folded.run);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        ARRAY_UNSHARE(folded.sums[side].of_site);
    add_held_lines(&folded, SIDE_COUNT);
    finish(&folded);
}

static bool read_folded(struct input *input, struct builder *builder, struct error *error)
{
    struct folded folded = { .input = input, .builder = builder };
    snapshots_offer(input, finish_snapshot, &folded);
    bool is_read = read_lines(&folded, error);
    if (is_read)
        add_held_lines(&folded, SIDE_COUNT);
    finish(&folded);
    if (is_read && builder_trace(builder)->sites.count == 0)
        return error_set(error, "this is not a trace: it starts as folded stacks do, but no line "
                                "ends in a count");
    return is_read && progress_check(builder_progress(builder), error);
}

const struct reader folded_reader = {
    .name = "folded",
    .recognise = folded_recognise,
    .read = read_folded,
    .gives_snapshots = true,
};
