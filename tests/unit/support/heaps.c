#include "heaps.h"

#include "folded.h"
#include "model/building/builder.h"
#include "model/joining/combine.h"
#include "test.h"

static void add_reference(struct builder *builder, struct object_graph *graph, const char *word)
{
    const char *equals = strchr(word, '=');
    string_id name = equals ? builder_string(builder, span_between(word, equals)) : NO_STRING;
    ARRAY_PUSH(graph->name, name);
    ARRAY_PUSH(graph->target, (object_id)strtoul(equals ? equals + 1 : word, NULL, 10));
}

static void add_object(struct builder *builder, struct object_graph *graph, char *line)
{
    struct function function = { .name = builder_string(builder, span_of(strsep(&line, " "))),
                                 .role = FUNCTION_TYPE };
    function_id type = builder_function(builder, function);
    int64_t size = strtoll(strsep(&line, " "), NULL, 10);
    ARRAY_PUSH(graph->address, graph->type.count);
    ARRAY_PUSH(graph->flags, graph->type.count == ROOT_OBJECT ? OBJECT_PSEUDO : 0);
    ARRAY_PUSH(graph->type, type);
    ARRAY_PUSH(graph->size, size);
    while (line)
        add_reference(builder, graph, strsep(&line, " "));
    ARRAY_PUSH(graph->first_reference, (reference_id)graph->target.count);
}

static struct trace *trace_of_heap(const char *heap)
{
    struct builder *builder = builder_new("heap", NULL);
    builder_set_format(builder, "test");
    struct object_graph *graph = NEW(struct object_graph);
    ARRAY_PUSH(graph->first_reference, 0);
    builder_add_track(builder, (struct track){ .process = NO_PROCESS });

    char *lines = string_copy(heap);
    for (char *rest = lines; rest && *rest;)
        add_object(builder, graph, strsep(&rest, "\n"));
    free(lines);
    builder_add_objects(builder, graph);

    struct error error;
    struct trace *trace = builder_finish(builder, &error);
    assert_non_null(trace);
    return trace;
}

struct result *result_of_heaps(const char *base, const char *heap)
{
    struct error error;
    struct trace *trace = trace_of_heap(heap);
    if (base) {
        struct signed_trace parts[] = { { trace_of_heap(base), true }, { trace, false } };
        trace = trace_combine(parts, COUNT_OF(parts), &error);
    }
    struct result *result = result_of_trace(trace);
    return result;
}
