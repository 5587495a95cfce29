#include "folded.h"

#include "io/input.h"
#include "model/building/builder.h"
#include "test.h"

static bool take_byte(struct span *text, char byte)
{
    bool is_next = text->length > 0 && text->start[0] == byte;
    *text = span_skip(*text, is_next);
    return is_next;
}

static string_id take_until(struct builder *builder, struct span *text, const char *separators)
{
    struct text_stream word;
    FILE *out = text_stream_open(&word);
    for (; text->length > 0 && !strchr(separators, text->start[0]); *text = span_skip(*text, 1)) {
        take_byte(text, '\\');
        putc(text->start[0], out);
    }
    return builder_take_string(builder, text_stream_close(&word));
}

static struct frame take_frame(struct builder *builder, struct span *text)
{
    struct frame frame = { 0 };
    struct function function = { .name = take_until(builder, text, ";|@#") };
    if (take_byte(text, '@'))
        function.module = take_until(builder, text, ";|#");
    if (take_byte(text, '#')) {
        frame.file = take_until(builder, text, ":");
        take_byte(text, ':');
        string_id line = take_until(builder, text, ";|");
        frame.line = (uint32_t)strtoul(builder_text(builder, line), NULL, 10);
    }
    if (strcmp(builder_text(builder, function.name), "main") == 0)
        function.role = FUNCTION_ENTRY;
    frame.function = builder_function(builder, function);
    return frame;
}

static location_id take_location(struct builder *builder, struct span *text)
{
    struct frame frames[8];
    size_t first = COUNT_OF(frames);
    do {
        assert_true(first > 0);
        frames[--first] = take_frame(builder, text);
    } while (take_byte(text, '|'));
    take_byte(text, ';');
    return builder_add_location(builder, 0, frames + first, COUNT_OF(frames) - first);
}

static void add_line(struct builder *builder, struct span line)
{
    const char *space = memrchr(line.start, ' ', line.length);
    assert_non_null(space);

    stack_id stack = EMPTY_STACK;
    for (struct span frames = span_between(line.start, space); frames.length > 0;)
        stack =
            builder_add_stack(builder, (struct stack){ stack, take_location(builder, &frames) });

    site_id site = builder_add_site(builder, (struct site){ .stack = stack, .type = NO_ID });
    char *end;
    builder_costs(builder, LEAKED)[site] = strtoll(space, &end, 10);
    builder_costs(builder, ALLOCATIONS)[site] = *end == '/' ? strtoll(end + 1, NULL, 10) : 1;
}

struct trace *trace_from_folded(const char *folded)
{
    struct builder *builder = builder_new("test.folded", NULL);
    builder_set_format(builder, "folded");
    builder_add_track(builder, (struct track){ .process = NO_PROCESS });
    builder_prefer_metric(builder, builder_add_metric(builder, "leaked", UNIT_BYTES, METRIC_LEAK));
    builder_add_metric(builder, "allocations", UNIT_COUNT, METRIC_SUM);
    for (struct span rest = span_of(folded), line; span_next_line(&rest, &line);)
        add_line(builder, line);

    struct error error;
    struct trace *trace = builder_finish(builder, &error);
    if (!trace)
        fail_msg("%s", error.message);
    return trace;
}

struct result *result_of_trace(struct trace *trace)
{
    struct error error;
    struct engine *engine = engine_new();
    struct source *source = source_new(trace);
    struct result *result = engine_run(engine, source, &(struct query){ 0 }, NULL, &error);
    shared_release(source);
    shared_release(engine);
    if (!result)
        fail_msg("%s", error.message);
    return result;
}

struct result *result_from_folded(const char *folded)
{
    return result_of_trace(trace_from_folded(folded));
}

struct result *result_at_random(struct random *random)
{
    static const char *const functions[] = {
        "load", "load@libb", "grow@liba", "walk", "walk", "alloc@libb", "main", "@liba",
    };
    static const char *const files[] = { "one.c", "two.c", "three.h" };

    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    for (uint32_t stacks = random_below(random, 20); stacks > 0; stacks--) {
        for (uint32_t i = 0, depth = random_below(random, 7); i < depth; i++) {
            if (i > 0)
                putc(random_one_in(random, 4) ? '|' : ';', out);
            fputs(RANDOM_PICK(random, functions), out);
            fprintf(out, "#%s", RANDOM_PICK(random, files));
            fprintf(out, ":%u", random_below(random, 1000));
        }
        fprintf(out, " %d", (int)random_below(random, 9) - 2);
        fprintf(out, "/%u\n", random_below(random, 3));
    }
    char *folded = text_stream_close(&stream);
    struct result *result = result_from_folded(folded);
    free(folded);
    return result;
}

bool replace_result(struct result *result, const struct query *query, struct error *error)
{
    struct result *other = result_vary(result, query, NULL, error);
    if (!other)
        return false;
    struct result earlier = *result;
    *result = *other;
    *other = earlier;
    result_free(other);
    return true;
}

void reapply(struct result *result)
{
    struct error error;
    if (!replace_result(result, &result->query, &error))
        fail_msg("%s", error.message);
}

void apply_rule(struct result *result, const char *rule)
{
    rule_list_add(&result->query.rules, rule, RULE_FROM_KEYBOARD);
    reapply(result);
}

void apply_subtree(struct result *result, const char *path)
{
    string_replace(&result->query.subtree, string_copy(path));
    reapply(result);
}
