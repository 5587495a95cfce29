/* The object graph that a V8 heap snapshot becomes, whole and damaged at every byte. */
#include "model/objects.h"
#include "readers/load.h"
#include "support/files.h"
#include "support/test.h"

/* Apostrophes stand for quotes. The columns and types are not in the order of any real V8. */
static const char snapshot[] =
    "{'snapshot':{'meta':{"
    "'node_fields':['id','type','name','self_size','novelty','edge_count','trace_node_id'],"
    "'node_types':['number',['synthetic','object','string','closure']],"
    "'edge_fields':['to_node','type','name_or_index'],"
    "'edge_types':[['property','element','weak','shortcut']],"
    "'trace_function_info_fields':['name','script_name','line'],"
    "'trace_node_fields':['id','function_info_index','count','size','children'],"
    "'sample_fields':['timestamp_us','last_assigned_id']},'node_count':5,'edge_count':7},"
    "'nodes':[1,0,0,0,0,2,0, 3,0,1,0,0,1,0, 5,1,2,40,0,4,0, 7,2,3,24,0,0,2, 9,3,4,64,0,0,2],"
    "'edges':[7,1,1, 14,3,5, 28,1,1, 21,0,6, 28,1,12, 28,2,7, 21,3,7],"
    "'trace_function_infos':[0,0,0, 4,8,3],"
    "'trace_tree':[1,0,0,0,[2,1,3,100,[]]],"
    "'samples':[0,5, 50,7],"
    "'locations':[],"
    "'strings':['','(Stack roots)','Cache','a\\u0000b\\n','evict','global','key','unused','a.js']}";

enum {
    LENGTH = sizeof snapshot - 1
};

enum {
    STACK_ROOTS = 1,
    CACHE,
    STRING,
    CLOSURE
};

static char *snapshot_text(void)
{
    char *text = string_copy(snapshot);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text;
}

/* NULL for a file that is refused, which must be by name. */
static struct trace *load(const char *text, size_t length)
{
    struct error error = { "" };
    file_write("heap", (struct span){ text, length });
    struct trace *trace = trace_load("heap", NULL, &error);
    if (!trace)
        assert_contains(error.message, "heap: ");
    return trace;
}

static struct trace *load_whole(void)
{
    char *text = snapshot_text();
    struct trace *trace = load(text, LENGTH);
    free(text);
    assert_non_null(trace);
    assert_equal(trace->warnings.count, 0);
    return trace;
}

TEST(objects_have_classes_titles_and_times)
{
    struct trace *trace = load_whole();
    const struct object_graph *graph = trace_subject(trace)->objects;
    const char *const classes[] = { "(root)", "(Stack roots)", "Cache", "(string)", "(closure)" };
    const char *const titles[] = { "", "", "", "a\\x00b\n", "evict" };
    assert_equal(graph->type.count, COUNT_OF(classes));
    for (object_id object = 0; object < COUNT_OF(classes); object++) {
        string_id class = trace->functions.items[graph->type.items[object]].name;
        assert_string_equal(trace_text(trace, class), classes[object]);
        assert_string_equal(trace_text(trace, graph->title.items[object]), titles[object]);
    }
    assert_equal(graph->flags.items[STACK_ROOTS], OBJECT_PSEUDO | OBJECT_PASSING);
    assert_equal(graph->flags.items[CACHE], 0);
    assert_equal(graph->address.items[CACHE], 5);
    assert_equal(graph->allocated_at.items[CACHE], 0);
    assert_equal(graph->allocated_at.items[STRING], 50 * 1000);
    assert_equal(graph->allocated_at.items[CLOSURE], -1);
    trace_free(trace);
}

TEST(only_strong_references_and_their_names_are_kept)
{
    struct trace *trace = load_whole();
    const struct object_graph *graph = trace_subject(trace)->objects;
    const reference_id firsts[] = { 0, 2, 3, 5, 5, 5 };
    const object_id targets[] = { STACK_ROOTS, CACHE, CLOSURE, STRING, CLOSURE };
    assert_memory_equal(graph->first_reference.items, firsts, sizeof firsts);
    assert_memory_equal(graph->target.items, targets, sizeof targets);
    assert_string_equal(trace_text(trace, graph->name.items[1]), "global");
    assert_string_equal(trace_text(trace, graph->name.items[3]), "key");
    assert_equal(graph->name.items[4], ELEMENT_NAME | 12);
    assert_equal(string_table_search(&trace->strings, 0, span_of("unused")), NO_ID);
    trace_free(trace);
}

TEST(a_cut_is_never_silent)
{
    char *text = snapshot_text();
    size_t loaded = 0;
    for (size_t length = 0; length < LENGTH; length++) {
        struct trace *trace = load(text, length);
        if (!trace)
            continue;
        assert_true(trace->warnings.count > 0);
        loaded++;
        trace_free(trace);
    }
    size_t first_edge_end = (size_t)(strstr(text, " 14,3,5") - text);
    assert_equal(loaded, LENGTH - first_edge_end);
    free(text);
}

TEST(any_byte_may_be_wrong)
{
    char *text = snapshot_text();
    for (size_t i = 0; i < LENGTH; i++) {
        char original = text[i];
        for (const char *wrong = "09-"; *wrong; wrong++) {
            text[i] = *wrong;
            struct trace *trace = load(text, LENGTH);
            if (trace)
                trace_free(trace);
        }
        text[i] = original;
    }
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_have_classes_titles_and_times),
        cmocka_unit_test(only_strong_references_and_their_names_are_kept),
        cmocka_unit_test(a_cut_is_never_silent),
        cmocka_unit_test(any_byte_may_be_wrong),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
