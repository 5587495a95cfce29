/* Retained sizes, against the definition: what is lost when an object is taken away. */
#include "analysis/objects/objects.h"
#include "support/heaps.h"
#include "support/random.h"
#include "support/test.h"

enum {
    MOST_OBJECTS = 40,
    LONG_LIST = 1000000,
};

static char *random_heap(struct random *random)
{
    uint32_t count = 1 + random_below(random, MOST_OBJECTS);
    uint32_t fan = 2 + random_below(random, 3);
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    for (uint32_t object = 0; object < count; object++) {
        fprintf(out, "%c %u", 'A' + random_below(random, 4), 1 + random_below(random, 1000));
        for (uint32_t left = random_below(random, fan); left > 0; left--)
            fprintf(out, " %u", random_below(random, count));
        if (object + 1 < count && !random_one_in(random, 4))
            fprintf(out, " %u", object + 1);
        fputc('\n', out);
    }
    return text_stream_close(&text);
}

/* The objects that the root reaches without entering one of them, as bits. */
static uint64_t reached_without(const struct object_graph *graph, object_id removed)
{
    uint64_t reached = removed != ROOT_OBJECT;
    for (uint64_t before = 0; before != reached;) {
        before = reached;
        for (object_id object = 0; object < graph->type.count; object++) {
            const reference_id *first = &graph->first_reference.items[object];
            for (reference_id i = first[0]; i < first[1]; i++)
                if ((reached >> object & 1) && graph->target.items[i] != removed)
                    reached |= UINT64_C(1) << graph->target.items[i];
        }
    }
    return reached;
}

static int64_t size_of(const struct object_graph *graph, uint64_t objects)
{
    int64_t size = 0;
    for (object_id object = 0; object < graph->type.count; object++)
        size += objects >> object & 1 ? graph->size.items[object] : 0;
    return size;
}

static void check_type(const struct result *result, const struct dump *dump, struct type_row row)
{
    const struct object_graph *graph = dump->graph;
    uint64_t alive = reached_without(graph, NO_ID);
    uint64_t instances = 0;
    uint64_t retained = 0;
    for (object_id object = 1; object < graph->type.count; object++) {
        if (result->labels->of_function[graph->type.items[object]] == row.label) {
            instances |= alive & UINT64_C(1) << object;
            retained |= alive & ~reached_without(graph, object);
        }
    }
    assert_equal(row.amounts.count, __builtin_popcountll(instances));
    assert_equal(row.amounts.self, size_of(graph, instances));
    assert_equal(row.amounts.retained, size_of(graph, retained));

    instance_list all = { 0 };
    instance_list largest = { 0 };
    instances_of_type(result, row.label, MOST_OBJECTS, &all);
    assert_equal(instances_of_type(result, row.label, 2, &largest), all.count);
    assert_equal(largest.count, MIN(all.count, 2));
    for (size_t i = 0; i < largest.count; i++)
        assert_equal(largest.items[i].object, all.items[i].object);
    ARRAY_FREE(all);
    ARRAY_FREE(largest);
}

TEST(an_object_retains_what_is_lost_without_it)
{
    for (uint64_t seed = 1; seed <= 2000; seed++) {
        char *heap = random_heap(&(struct random){ seed });
        struct result *result = result_of_heaps(NULL, heap);
        const struct dump *dump = retention_of(result, NULL)->dumps.items;
        const struct object_graph *graph = dump->graph;
        uint64_t alive = reached_without(graph, NO_ID);
        for (object_id object = 0; object < graph->type.count; object++) {
            uint64_t lost = alive & ~reached_without(graph, object);
            assert_equal(dump->retained[object], lost ? size_of(graph, lost) : UNREACHED);
        }

        type_rows rows = types_list(result, TYPES_BY_RETAINED);
        int64_t listed = 0;
        ARRAY_EACH (row, rows) {
            check_type(result, dump, *row);
            listed += row->amounts.count;
        }
        assert_equal(listed, __builtin_popcountll(alive) - 1);
        ARRAY_FREE(rows);
        result_free(result);
        free(heap);
    }
}

/* Each node also refers to the head, which makes naive searches for an ancestor quadratic. */
TEST(a_list_a_million_long_counts_once_and_has_a_short_path)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    fputs("root 0 list=1\n", out);
    for (int node = 1; node < LONG_LIST; node++)
        fprintf(out, "Node 8 next=%d 1\n", node + 1);
    fputs("Node 8\n", out);
    char *heap = text_stream_close(&text);
    struct result *result = result_of_heaps(NULL, heap);
    retention_of(result, NULL);

    type_rows rows = types_list(result, TYPES_BY_RETAINED);
    assert_equal(rows.count, 1);
    assert_equal(rows.items[0].amounts.retained, 8 * LONG_LIST);

    instance_list path = { 0 };
    instance_path(result, (struct instance){ .object = LONG_LIST }, &path);
    assert_equal(path.count, 3);
    assert_equal(path.items[1].repeats, LONG_LIST - 3);
    ARRAY_FREE(path);
    ARRAY_FREE(rows);
    result_free(result);
    free(heap);
}

TEST(a_cancelled_census_can_be_taken_again)
{
    struct result *result = result_of_heaps(NULL, "root 0 1\nCache 16\n");
    assert_null(retention_of(result, &(struct progress){ .cancelled = true }));
    assert_false(retention_is_quick(result));
    assert_equal(retention_of(result, NULL)->dumps.items[0].retained[1], 16);
    result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_object_retains_what_is_lost_without_it),
        cmocka_unit_test(a_list_a_million_long_counts_once_and_has_a_short_path),
        cmocka_unit_test(a_cancelled_census_can_be_taken_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
