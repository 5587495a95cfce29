#include "support/screen.h"
#include "support/test.h"
#include "support/trees.h"

#include "analysis/tree/node_frame.h"
#include "model/building/builder.h"
#include "model/joining/combine.h"
#include "model/site_table.h"

enum {
    DURATION = 10,
    MOST_OBJECTS = 24,
};

struct dump {
    struct builder *builder;
    struct object_graph *graph;
};

/* Types whose names start with F have a finalizer, and those with H pass type filters. */
static function_id type_named(struct builder *builder, const char *name)
{
    return builder_function(builder,
                            (struct function){ .name = builder_string(builder, span_of(name)),
                                               .role = FUNCTION_TYPE,
                                               .is_finalizable = name[0] == 'F',
                                               .passes_type_filters = name[0] == 'H' });
}

/* An object's address is its id, and it was allocated at its id modulo the duration. */
static void add_object(struct dump *dump, const char *type, int64_t size, uint8_t flags)
{
    struct object_graph *graph = dump->graph;
    object_id id = (object_id)graph->type.count;
    ARRAY_PUSH(graph->type, type_named(dump->builder, type));
    ARRAY_PUSH(graph->size, size);
    ARRAY_PUSH(graph->address, flags & OBJECT_PSEUDO ? 0 : id);
    ARRAY_PUSH(graph->flags, flags);
    ARRAY_PUSH(graph->allocated_at, id % DURATION);
    ARRAY_PUSH(graph->first_reference, (reference_id)graph->target.count);
}

/* From the latest object. */
static void refer(struct dump *dump, object_id target)
{
    ARRAY_PUSH(dump->graph->target, target);
}

static struct dump start_dump(enum lumping lumping)
{
    struct dump dump = { .graph = NEW(struct object_graph) };
    dump.builder = builder_new("heap", NULL);
    builder_set_format(dump.builder, "test");
    builder_extend(dump.builder, DURATION);
    dump.graph->lumping = lumping;
    add_object(&dump, "<root>", 0, OBJECT_PSEUDO);
    return dump;
}

static struct trace *finish_dump(struct dump *dump)
{
    struct error error;
    ARRAY_PUSH(dump->graph->first_reference, (reference_id)dump->graph->target.count);
    builder_add_objects(dump->builder, dump->graph);
    return builder_finish(dump->builder, &error);
}

static struct result *result_of(struct trace *trace)
{
    assert_non_null(trace);
    struct result *result = result_of_trace(trace);
    return result;
}

/* A handle holds a cache, which holds a list of nodes that ends in a string. */
static struct trace *cache_of(enum lumping lumping, object_id nodes)
{
    struct dump dump = start_dump(lumping);
    refer(&dump, 1);
    add_object(&dump, "Handle", 0, OBJECT_PSEUDO);
    refer(&dump, 2);
    add_object(&dump, "Cache", 16, 0);
    for (object_id node = 0; node < nodes; node++) {
        refer(&dump, 3 + node);
        add_object(&dump, "Node", 20, 0);
    }
    refer(&dump, 3 + nodes);
    add_object(&dump, "String", 32, 0);
    return finish_dump(&dump);
}

static void assert_tree(struct result *result, const char *expected)
{
    reapply(result);
    assert_owned_text(tree_as_text(result), expected);
}

TEST(the_switches_add_the_holders_and_the_held)
{
    static const int64_t totals[] = { 128, 96, 112, 80 };
    struct result *result = result_of(cache_of(LUMP_BY_SIGNATURE, 4));
    struct interest *interest = &result->query.shaping.interest;
    interest->types = string_copy("node");
    for (size_t switches = 0; switches < COUNT_OF(totals); switches++) {
        interest->hides_callees = switches & 1;
        interest->hides_callers = switches & 2;
        reapply(result);
        assert_equal(result_whole(result), totals[switches]);
    }
    interest->matches_case = true;
    reapply(result);
    assert_equal(result_whole(result), 0);
    result_free(result);
}

TEST(a_list_of_a_million_is_one_node)
{
    struct result *result = result_of(cache_of(LUMP_BY_TYPE, 1000000));
    assert_equal(result->sites->stack_count, 5);
    assert_equal(result_whole(result), 20000048);
    result_free(result);
}

TEST(a_type_leads_back_to_its_frame)
{
    struct result *result = result_of(cache_of(LUMP_BY_TYPE, 1));
    const struct trace *trace = result->trace;
    const struct frame *frame = node_witness(result, node_at(result, "Handle;Cache"), 2).frame;
    assert_non_null(frame);
    assert_string_equal(trace_text(trace, trace->functions.items[frame->function].name), "Cache");
    result_free(result);
}

TEST(a_diff_shows_the_path_that_grew_under_any_filter)
{
    struct error error;
    struct signed_trace parts[] = { { cache_of(LUMP_BY_TYPE, 2), true },
                                    { cache_of(LUMP_BY_TYPE, 7), false } };
    struct result *result = result_of(trace_combine(parts, 2, &error));
    assert_tree(result, "Handle 100\n  Cache 100\n    Node 100\n");
    result->query.shaping.interest =
        (struct interest){ .types = string_copy("Node"), .hides_callers = true };
    assert_tree(result, "Handle 100\n  Node 100\n");
    assert_equal(result_whole(result), 72);
    result_free(result);
}

TEST(rules_match_the_filtered_paths)
{
    struct result *result = result_of(cache_of(LUMP_BY_TYPE, 4));
    apply_rule(result, "leak:String");
    assert_equal(result_whole(result), 96);
    result->query.shaping.interest =
        (struct interest){ .types = string_copy("Node"), .hides_callers = true };
    reapply(result);
    assert_equal(result_whole(result), 80);
    result_free(result);
}

TEST(a_reference_that_leads_nowhere_fails_the_trace)
{
    struct dump dump = start_dump(LUMP_BY_TYPE);
    refer(&dump, 1);
    assert_null(finish_dump(&dump));
}

static void add_allocation(struct builder *builder, const char *signature, const char *type,
                           int64_t size)
{
    struct function function = { .name = builder_string(builder, span_of("make")),
                                 .signature = builder_string(builder, span_of(signature)) };
    location_id location = builder_location(
        builder, (struct frame){ .function = builder_function(builder, function) });
    struct site site = { builder_stack(builder, EMPTY_STACK, location), 0,
                         type_named(builder, type) };
    builder_add_cost(builder, 0, builder_site(builder, site), size);
}

static int64_t allocated_under(struct result *result, struct interest interest)
{
    interest_free(&result->query.shaping.interest);
    result->query.shaping.interest = interest;
    reapply(result);
    return result_whole(result);
}

TEST(allocations_beside_a_dump_are_filtered_by_type_and_signature)
{
    struct dump dump = start_dump(LUMP_BY_TYPE);
    builder_add_metric(dump.builder, "allocated", UNIT_BYTES, METRIC_SUM);
    builder_add_track(dump.builder, (struct track){ .process = NO_PROCESS });
    add_allocation(dump.builder, "void (int)", "File", 1);
    add_allocation(dump.builder, "bool ()", "Node", 2);
    add_allocation(dump.builder, "", "Node", 4);
    add_allocation(dump.builder, "", "Handle", 100);
    refer(&dump, 1);
    add_object(&dump, "Node", 8, 0);
    struct result *result = result_of(finish_dump(&dump));

    assert_equal(allocated_under(result, (struct interest){ .types = string_copy("N") }), 106);
    assert_equal(allocated_under(result, (struct interest){ .needs_finalizer = true }), 101);
    assert_equal(allocated_under(result, (struct interest){ .signatures = string_copy("void") }),
                 105);
    assert_equal(allocated_under(result, (struct interest){ .addresses = string_copy("f") }), 107);
    result->query.metric = string_copy(METRIC_HELD);
    assert_equal(allocated_under(result, (struct interest){ .functions = string_copy("x") }), 8);
    result_free(result);
}

TEST(addresses_are_hexadecimal_and_ids_decimal)
{
    static const char *const bad[] = { "xyz", "0x", "@1f", "~10", "1ffffffffffffffff" };
    struct error error;
    address_list addresses = { 0 };
    assert_true(address_list_parse(" 01D4.1024; 0xff;;@77 ", &addresses, &error));
    assert_equal(addresses.count, 3);
    assert_memory_equal(addresses.items, ((uint64_t[]){ 0x1d41024, 255, 77 }),
                        3 * sizeof(uint64_t));
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(address_list_parse(bad[i], &addresses, &error));
    ARRAY_FREE(addresses);
}

TEST(the_filter_is_typed_in_the_explorer_and_prints_as_options)
{
    struct screen *screen = screen_open(result_of(cache_of(LUMP_BY_SIGNATURE, 4)));
    screen_play(screen, "@Node<Tab>");
    assert_shows(screen, "held 112 B");
    screen_play(screen, " --addresses zz");
    assert_shows(screen, "'zz' is no address");
    screen_play(screen, "<Ctrl-W>6 --signatures Node<Enter>");
    assert_shows(screen, "held 52 B");

    struct text_stream options;
    query_write_arguments(&screen->explorer->adopted->query, text_stream_open(&options));
    assert_contains(text_stream_close(&options),
                    " --types Node --signatures Node --addresses 6 --no-callers");
    free(options.text);

    screen_play(screen, "& --finalizable<Enter>");
    assert_shows(screen, "Nothing passes the filter");
    screen_play(screen, "uu");
    assert_shows(screen, "held 128 B");
    screen_play(screen, "t..4ns<Enter>");
    assert_shows(screen, "36 B");
    screen_close(screen);
}

static struct trace *dump_at_random(struct random *random)
{
    static const char *const types[] = { "A", "A", "A", "B", "B", "C", "D", "F" };
    static const uint8_t flags[] = { 0, 0, 0, 0, 0, 0, OBJECT_PSEUDO, OBJECT_PASSING };
    struct dump dump = start_dump(random_one_in(random, 2) ? LUMP_BY_TYPE : LUMP_BY_SIGNATURE);
    object_id count = 2 + random_below(random, MOST_OBJECTS - 1);
    for (object_id id = 1; id < count; id++) {
        if (!random_one_in(random, 8))
            refer(&dump, id);
        for (uint32_t more = random_one_in(random, 4) ? random_below(random, 7) : 0; more > 0;
             more--)
            refer(&dump, 1 + random_below(random, count - 1));
        uint8_t flag = RANDOM_PICK(random, flags);
        add_object(&dump, RANDOM_PICK(random, types),
                   flag == OBJECT_PSEUDO ? 0 : 1 + random_below(random, 99), flag);
    }
    return finish_dump(&dump);
}

/* Each question is answered from the definitions, for one object at a time. */
struct naive {
    const struct result *result;
    const struct object_graph *graph;
    object_id holders[MOST_OBJECTS];
};

static void naive_search(struct naive *naive)
{
    const struct object_graph *graph = naive->graph;
    object_id found[MOST_OBJECTS] = { ROOT_OBJECT };
    bool is_entered[MOST_OBJECTS] = { false };
    bool is_waiting[MOST_OBJECTS] = { false };
    memset(naive->holders, 0xff, sizeof naive->holders);
    for (size_t count = 1, entered = 0; entered < count; entered++) {
        size_t next = 0;
        while (next < count && (is_entered[next] || is_waiting[next]))
            next++;
        if (next == count) {
            memset(is_waiting, false, sizeof is_waiting);
            for (next = 0; is_entered[next];)
                next++;
        }
        is_entered[next] = true;
        const reference_id *first = &graph->first_reference.items[found[next]];
        for (reference_id id = first[0]; id < first[1]; id++) {
            object_id target = graph->target.items[id];
            if (naive->holders[target] == NO_ID) {
                naive->holders[target] = found[next];
                is_waiting[count] = graph->flags.items[target] & OBJECT_PASSING;
                found[count++] = target;
            }
        }
    }
}

static const char *naive_type(const struct naive *naive, object_id object)
{
    const struct trace *trace = naive->result->trace;
    return trace_text(trace, trace->functions.items[naive->graph->type.items[object]].name);
}

static char *naive_signature(const struct naive *naive, object_id object)
{
    const struct object_graph *graph = naive->graph;
    if (graph->lumping == LUMP_BY_TYPE)
        return string_copy("");

    char met[8] = "";
    const reference_id *first = &graph->first_reference.items[object];
    for (reference_id id = first[0]; id < first[1]; id++)
        if (!strchr(met, *naive_type(naive, graph->target.items[id])))
            met[strlen(met)] = *naive_type(naive, graph->target.items[id]);

    struct text_stream text;
    FILE *out = text_stream_open(&text);
    fprintf(out, "%s->%s", naive_type(naive, naive->holders[object]), naive_type(naive, object));
    size_t written = 0;
    for (int letter = 'A'; letter <= 'F'; letter++)
        if (memchr(met, letter, 3))
            fprintf(out, "%s%c", written++ ? "," : "->(", letter);
    fprintf(out, "%s%s", met[3] ? ",..." : "", written ? ")" : "");
    return text_stream_close(&text);
}

static bool naive_is_in_time(const struct naive *naive, object_id object)
{
    return !naive->result->query.time || (object % DURATION > 2 && object % DURATION < 8);
}

static bool naive_is_interesting(const struct naive *naive, object_id object)
{
    const struct interest *interest = &naive->result->query.shaping.interest;
    const char *type = naive_type(naive, object);
    char *signature = naive_signature(naive, object);
    bool passes = !*signature || name_list_passes(interest->signatures, signature, false);
    free(signature);
    return passes && !(naive->graph->flags.items[object] & OBJECT_PSEUDO) &&
           name_list_passes(interest->types, type, false) && naive_is_in_time(naive, object) &&
           (!interest->needs_finalizer || type[0] == 'F') &&
           (!interest->addresses || object == 3 || object == 5 || object == 10);
}

static bool naive_holds(const struct naive *naive, object_id holder, object_id object)
{
    while (object != NO_ID && object != holder)
        object = naive->holders[object];
    return object == holder;
}

static bool naive_is_shown(const struct naive *naive, object_id object)
{
    const struct interest *interest = &naive->result->query.shaping.interest;
    bool is_shown = naive->graph->flags.items[object] & OBJECT_PSEUDO;
    for (object_id other = 1; other < naive->graph->type.count && !is_shown; other++)
        is_shown =
            naive->holders[other] != NO_ID &&
            (other == object || (!interest->hides_callers && naive_holds(naive, object, other)) ||
             (!interest->hides_callees && naive_holds(naive, other, object))) &&
            naive_is_interesting(naive, other);
    return is_shown;
}

static void naive_append(string_list *path, char *frame)
{
    ARRAY_PUSH(*path, frame);
    for (size_t length = 1; 2 * length <= path->count; length++) {
        size_t same = 0;
        while (same < length && text_equals(path->items[path->count - 1 - same],
                                            path->items[path->count - 1 - same - length]))
            same++;
        if (same == length) {
            while (same-- > 0)
                free(path->items[--path->count]);
            return;
        }
    }
}

static string_list naive_held_path(const struct naive *naive, object_id object)
{
    id_list upwards = { 0 };
    for (; object != ROOT_OBJECT; object = naive->holders[object])
        if (naive_is_shown(naive, object))
            ARRAY_PUSH(upwards, object);
    id_list_reverse(&upwards);

    string_list path = { 0 };
    ARRAY_EACH (step, upwards) {
        char *signature = naive_signature(naive, *step);
        naive_append(&path, string_format("%s %s", naive_type(naive, *step), signature));
        free(signature);
    }
    ARRAY_FREE(upwards);
    return path;
}

static string_list path_of_site(struct result *result, site_id site)
{
    label_path labels = { 0 };
    path_of_node(result->tree, call_tree_node_of_site(result->tree->shape, site), &labels);
    string_list path = { 0 };
    ARRAY_EACH (id, labels) {
        const struct label *label = label_get(result->labels, *id);
        ARRAY_PUSH(path, string_format("%s %s", label->name, label->signature));
    }
    ARRAY_FREE(labels);
    return path;
}

/* Sums by path. */
struct ledger {
    struct string_table paths;
    int64_t balance[2 * MOST_OBJECTS];
};

static void book(struct ledger *ledger, string_list path, int64_t amount)
{
    char *text = string_list_join(&path, ";");
    ledger->balance[string_table_intern(&ledger->paths, span_of(text))] += amount;
    free(text);
    string_list_free(&path);
}

static void assert_held_is_naive(struct result *result)
{
    struct naive naive = { result, result->trace->recordings.items[0].objects, { 0 } };
    naive_search(&naive);
    struct ledger ledger = { 0 };
    string_table_init(&ledger.paths);
    for (object_id id = 1; id < naive.graph->type.count; id++)
        if (naive.holders[id] != NO_ID && naive_is_shown(&naive, id) &&
            naive_is_in_time(&naive, id))
            book(&ledger, naive_held_path(&naive, id), naive.graph->size.items[id]);

    const int64_t *costs = result_column(result, result->metric).costs;
    for (site_id site = 0; site < result->sites->count; site++)
        book(&ledger, path_of_site(result, site), -costs[site]);
    for (size_t i = 0; i < COUNT_OF(ledger.balance); i++)
        assert_equal(ledger.balance[i], 0);
    string_table_free(&ledger.paths);
}

static char *perhaps(struct random *random, uint32_t odds, const char *text)
{
    return random_one_in(random, odds) ? string_copy(text) : NULL;
}

TEST(held_paths_are_those_of_a_naive_search_under_any_filter)
{
    static const char *const lists[] = { "A", "b;C", "~A", "A->A;B->", "~B;B->A" };
    struct random random = { 1 };
    for (int round = 0; round < 400; round++) {
        struct result *result = result_of(dump_at_random(&random));
        for (int change = 0; change < 5; change++) {
            assert_held_is_naive(result);
            struct interest *interest = &result->query.shaping.interest;
            interest_free(interest);
            interest->types = perhaps(&random, 2, RANDOM_PICK(&random, lists));
            interest->signatures = perhaps(&random, 3, RANDOM_PICK(&random, lists));
            interest->addresses = perhaps(&random, 5, "a;3;@5");
            interest->needs_finalizer = random_one_in(&random, 6);
            interest->hides_callers = random_one_in(&random, 2);
            interest->hides_callees = random_one_in(&random, 2);
            string_replace(&result->query.time, perhaps(&random, 3, "2ns..8ns"));
            reapply(result);
        }
        result_free(result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_switches_add_the_holders_and_the_held),
        cmocka_unit_test(a_list_of_a_million_is_one_node),
        cmocka_unit_test(a_type_leads_back_to_its_frame),
        cmocka_unit_test(a_diff_shows_the_path_that_grew_under_any_filter),
        cmocka_unit_test(rules_match_the_filtered_paths),
        cmocka_unit_test(a_reference_that_leads_nowhere_fails_the_trace),
        cmocka_unit_test(allocations_beside_a_dump_are_filtered_by_type_and_signature),
        cmocka_unit_test(addresses_are_hexadecimal_and_ids_decimal),
        cmocka_unit_test(the_filter_is_typed_in_the_explorer_and_prints_as_options),
        cmocka_unit_test(held_paths_are_those_of_a_naive_search_under_any_filter),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
