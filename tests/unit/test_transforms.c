#include "support/test.h"
#include "support/trees.h"

#include "analysis/browsing/bookmark.h"
#include "model/names/names.h"
#include "model/names/runtime.h"

#include <string.h>

/* What became of a site, as names with spaces between them. The caller frees it. */
static char *stack_of(struct result *result, site_id site)
{
    node_id node = call_tree_node_of_site(result->tree->shape, site);
    if (node == NO_ID)
        return string_copy("rejected");

    label_path path = { 0 };
    string_list names = { 0 };
    path_of_node(result->tree, node, &path);
    ARRAY_EACH (label, path)
        string_list_add(&names, label_get(result->labels, *label)->name);
    char *text = string_list_join(&names, " ");
    string_list_free(&names);
    ARRAY_FREE(path);
    return text;
}

static void set_option(struct result *result, const char *name, const char *argument)
{
    struct error error;
    assert_true(option_parse(option_find(query_options, name), &result->query, argument, &error));
    reapply(result);
}

static void assert_becomes(const char *stack, const char *option, const char *argument,
                           const char *expected)
{
    char *folded = string_format("%s 1\n", stack);
    struct result *result = result_from_folded(folded);
    set_option(result, option, argument);
    assert_owned_text(stack_of(result, 0), expected);
    result_free(result);
    free(folded);
}

TEST(squeezing_removes_repeated_blocks)
{
    static const char *const cases[][2] = {
        { "A;A;A;B", "A B" },
        { "A;B;A;B;A;B;C", "A B C" },
        { "A;B;C;B;C;D", "A B C D" },
        { "A;B;B;A;B;B", "A B" },
        { "A;B;A;B;A", "A B A" },
        { "A;B;C;A;B;C;A;B", "A B C A B" },
        { "A;B;A;C;A;D", "A B A C A D" },
        { "A;B;A;C;A;B;A;C", "A B A C" },
        { "A;A;B;A;A;B", "A B" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_becomes(cases[i][0], "squeeze", NULL, cases[i][1]);
}

static uint32_t squeezed_depth(int block_length, int repeats)
{
    struct text_stream folded;
    FILE *out = text_stream_open(&folded);
    for (int i = 0; i < block_length * repeats; i++)
        fprintf(out, "%sf%d", i > 0 ? ";" : "", i % block_length);
    fputs(" 1\n", out);

    struct result *result = result_from_folded(text_stream_close(&folded));
    set_option(result, "squeeze", NULL);
    uint32_t depth = result->tree->shape->node_count - 1;
    result_free(result);
    free(folded.text);
    return depth;
}

TEST(squeezing_sees_blocks_of_up_to_64_at_any_depth)
{
    assert_int_equal(squeezed_depth(64, 2), 64);
    assert_int_equal(squeezed_depth(65, 2), 130);
    assert_int_equal(squeezed_depth(50, 2000), 50);
}

TEST(the_last_matching_entry_of_a_name_list_decides)
{
    static const char *const names[] = { "System.String", "System.IO.File", "App.Main" };
    static const char *const cases[][2] = {
        { "System.", "yyn" },
        { "~System.", "nny" },
        { "System.;~System.IO", "ynn" },
        { "~System.;System.IO", "nyy" },
        { " ; ", "yyy" },
        { " ! system.io ;;", "yny" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t k = 0; k < COUNT_OF(names); k++)
            assert_int_equal(name_list_passes(cases[i][0], names[k], false), cases[i][1][k] == 'y');
    assert_false(name_list_passes("system.", "System.String", true));
}

/* The stack's innermost frame becomes the type of what it allocates. */
static struct result *result_of_allocation(const char *stack)
{
    char *folded = string_format("%s 1\n", stack);
    struct trace *trace = trace_from_folded(folded);
    struct site *site = &trace->sites.items[0];
    struct frame_walk walk = trace_walk_frames(trace, site->stack);
    site->type = frame_walk_next(&walk)->function;
    site->stack = walk.stack;
    trace->functions.items[site->type].role = FUNCTION_TYPE;
    free(folded);
    return result_of_trace(trace);
}

TEST(the_switches_choose_whom_to_show_beside_a_match)
{
    /* The stack, then: both, callers only, callees only, neither. */
    static const char *const cases[][5] = {
        { "A;I;B;T", "A I B T", "rejected", "I B T", "rejected" },
        { "A;I;T", "A I T", "A I T", "I T", "I T" },
        { "A;B;T", "rejected", "rejected", "rejected", "rejected" },
        { "I;A;B;A;T", "I A B A T", "rejected", "I A B A T", "rejected" },
        { "T", "rejected", "rejected", "rejected", "rejected" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct result *result = result_of_allocation(cases[i][0]);
        for (unsigned switches = 0; switches < 4; switches++) {
            result->query.shaping.interest.hides_callees = switches & 1;
            result->query.shaping.interest.hides_callers = switches & 2;
            set_option(result, "match", "I");
            assert_owned_text(stack_of(result, 0), cases[i][1 + switches]);
        }
        result_free(result);
    }
}

TEST(only_the_innermost_run_becomes_the_tail)
{
    assert_becomes("main;A::f;B::g;B::h;B::k", "tail", "class", "main A::f B");
    assert_becomes("B::g;A::f;B::k", "tail", "class", "B::g A::f B");
    assert_becomes("main@app;f@/lib/z.so;g@/lib/z.so", "tail", "module", "main z.so");
}

TEST(the_tail_takes_no_part_in_accepting_a_stack)
{
    struct result *result = result_from_folded("main;B::g;B::k 1\nB::g;A::f;B::k 1\n");
    set_option(result, "match", "B");
    set_option(result, "tail", "class");
    assert_owned_text(stack_of(result, 0), "rejected");
    assert_owned_text(stack_of(result, 1), "B::g A::f B");
    result_free(result);
}

TEST(neighbours_in_one_group_merge)
{
    const char *stack = "main@app#m.c:3;A::f@app#a.c:7;A::g@app#a.c:9;h@z.so;A::f@app#a.c:8";
    assert_becomes(stack, "group", "line", "main (m.c:3) A::f (a.c:7) A::g (a.c:9) h A::f (a.c:8)");
    assert_becomes(stack, "group", "file", "m.c a.c z.so a.c");
    assert_becomes(stack, "group", "class", "main A h A");
    assert_becomes(stack, "group", "module", "app z.so app");
    assert_becomes(stack, "collapse-module", "^app$", "app h app");
    assert_becomes("a::B::f;<a::B>::g;<a::B\\ as\\ c::D<E>>::h;<T\\ as\\ c::D>::k", "group",
                   "class", "a::B <T as c::D>");
    assert_becomes("f#a.c:0", "group", "line", "f (a.c)");
    assert_becomes("f;f;g", "group", "function", "f f g");
}

TEST(classes_are_found_in_every_language)
{
    static const char *const cases[][2] = {
        { "main", "main" },
        { "::start", "::start" },
        { "a::B::f(std::string const&) const", "a::B" },
        { "std::vector<a::B> a::C<x::Y>::make<z::W>(int)", "a::C<x::Y>" },
        { "a::B::operator<<(a::C)", "a::B" },
        { "a::B::operator std::string() const", "a::B" },
        { "a::B::operator()(int)", "a::B" },
        { "(anonymous namespace)::B::f()", "(anonymous namespace)::B" },
        { "a::f(x::Y)::{lambda(x::Z)#1}::operator()(x::Z) const", "a::f(x::Y)::{lambda(x::Z)#1}" },
        { "<a::B as core::clone::Clone>::clone", "<a::B as core::clone::Clone>" },
        { "a::B<T>::f::<x::Y>", "a::B<T>" },
        { "System.IO.File::Open", "System.IO.File" },
        { "java.util.HashMap.put", "java.util.HashMap" },
        { "java/util/HashMap:.put", "java/util/HashMap" },
        { "net/http.(*Client).Do", "net/http.(*Client)" },
        { "inflate.part.0", "inflate.part.0" },
        { "fib (job.py:2)", "fib (job.py:2)" },
        { "[libc.so.6]", "[libc.so.6]" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct span name = name_class(cases[i][0]);
        assert_owned_text(string_copy_span(name.start, name.length), cases[i][1]);
    }
}

TEST(the_runtime_folds_into_the_innermost_function_of_the_user)
{
    assert_becomes("main;std::sort;less;std::vector<>::push;malloc", "fold-runtime", NULL,
                   "main std::sort less");
    assert_becomes("main;allocate#/usr/include/c++/12/new:1;f@/lib/libc.so.6", "fold-runtime", NULL,
                   "main");
    assert_becomes("app::run;<alloc::vec::Vec<T>>::push;<[T]>::to_vec", "fold-runtime", NULL,
                   "app::run");
    assert_becomes("main;<app::Id\\ as\\ core::clone::Clone>::clone", "fold-runtime", NULL,
                   "main <app::Id as core::clone::Clone>::clone");
    assert_becomes("main;<u64\\ as\\ core::fmt::Display>::fmt;<dyn\\ core::any::Any>::is",
                   "fold-runtime", NULL, "main");
    assert_becomes("main;fmt#library/core/src/fmt/num.rs:143", "fold-runtime", NULL, "main");
    assert_becomes("std::init;malloc", "fold-runtime", NULL, "std::init malloc");
}

TEST(a_wrapper_is_known_by_a_name_that_says_only_how_it_allocates)
{
    static const char *const wrappers[] = {
        "malloc",
        "posix_memalign",
        "reallocarray",
        "zmalloc",
        "ztrycalloc_usable",
        "ztrymalloc_usable_internal",
        "zrealloc.part.0",
        "zstrdup",
        "ngx_alloc",
        "ngx_pnalloc",
        "ngx_palloc_block",
        "ngx_slab_alloc_locked",
        "xmalloc(unsigned long)",
        "xstrndup",
        "g_malloc0_n",
        "g_try_malloc",
        "g_slice_alloc0",
        "_PyObject_Malloc",
        "PyMem_RawCalloc",
        "pymalloc_alloc",
        "sqlite3Malloc",
        "sqlite3_malloc64",
        "sqlite3DbMallocRawNN",
        "CRYPTO_zalloc",
        "palloc0",
        "MemoryContextAllocZero",
        "AllocSetAlloc",
        "apr_pcalloc",
        "_emalloc",
        "ruby_xmalloc2",
        "malloc_or_die",
        "malloc@plt",
        "tc_new",
        "je_mallocx",
    };
    static const char *const others[] = {
        "leak_malloc",
        "test_realloc",
        "malloc_big",
        "alloc_node",
        "alloc",
        "dealloc",
        "prealloc",
        "allocate",
        "small_alloc",
        "ngx_alloc_chain_link",
        "Cache::realloc",
        "palloc.Run",
        "dup",
        "xmalloc_failed",
        "renew",
        "",
    };
    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        if (!name_says_allocate(wrappers[i]))
            fail_msg("%s is an allocator", wrappers[i]);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (name_says_allocate(others[i]))
            fail_msg("%s is no allocator", others[i]);
}

TEST(an_allocator_folds_with_all_that_it_calls)
{
    assert_becomes("main;palloc;new_block;malloc", "fold-runtime", NULL, "main");
    assert_becomes("main;std::sort;take;refill;take;malloc", "allocator", "^take$",
                   "main std::sort");
    assert_becomes("main;zmalloc;malloc", "allocator", "^take$", "main zmalloc malloc");
    assert_becomes("take;malloc", "allocator", "^take$", "take malloc");
}

TEST(a_bookmark_follows_its_function)
{
    static const char *const cases[][3] = {
        { "merge", "^load$", "main;A::grow" }, { "focus", "^load$", "load;A::grow" },
        { "merge", "grow", "main;load" },      { "collapse", "^load$", "main;load" },
        { "group", "class", "main;load;A" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct result *result = result_from_folded("main;load;A::grow;alloc 5\nmain;idle 9\n");
        struct bookmark bookmark = { 0 };
        bookmark_set(&bookmark, result, node_at(result, "main;load;A::grow"));
        set_option(result, cases[i][0], cases[i][1]);
        assert_owned_text(path_format(result->tree, bookmark_find(&bookmark, result, NULL)),
                          cases[i][2]);
        bookmark_free(&bookmark);
        result_free(result);
    }
}

/* The naive transforms take a stack as a string of one-letter names. False rejects it. */

static void naive_squeeze(char *stack)
{
    size_t length = 0;
    for (const char *next = stack; *next; next++) {
        stack[length++] = *next;
        for (size_t block = 1; 2 * block <= length; block++) {
            if (memcmp(stack + length - block, stack + length - 2 * block, block) == 0) {
                length -= block;
                break;
            }
        }
    }
    stack[length] = '\0';
}

static bool naive_transform(char *stack, const struct transform *transform)
{
    if (transform->kind == TRANSFORM_SQUEEZE) {
        naive_squeeze(stack);
        return true;
    }

    char name = transform->pattern[1];
    char *match = strchr(stack, name);
    if (match && transform->kind == TRANSFORM_FOCUS)
        memmove(stack, match, strlen(match) + 1);
    if (match && transform->kind == TRANSFORM_COLLAPSE)
        match[1] = '\0';
    for (; match && transform->kind == TRANSFORM_MERGE; match = strchr(stack, name))
        memmove(match, match + 1, strlen(match));
    return match || transform->kind != TRANSFORM_FOCUS;
}

static bool naive_interest(char *stack, const struct interest *interest)
{
    if (!interest->functions)
        return true;

    char name = interest->functions[0];
    const char *first = strchr(stack, name);
    const char *last = strrchr(stack, name);
    if (!last || (last[1] != '\0' && interest->hides_callees))
        return false;

    char *out = stack;
    for (const char *frame = stack; *frame; frame++)
        if (*frame == name || (!interest->hides_callees && frame > first) ||
            (!interest->hides_callers && frame < last))
            *out++ = *frame;
    *out = '\0';
    return true;
}

static char *with_separators(const char *stack, char separator)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    for (; *stack; stack++)
        fprintf(out, "%c%.*s", *stack, stack[1] != '\0', &separator);
    return text_stream_close(&text);
}

static char *naive_stack(const char *original, const struct shaping *shaping)
{
    char *stack = string_copy(original);
    bool is_kept = naive_interest(stack, &shaping->interest);
    ARRAY_EACH (transform, shaping->transforms)
        is_kept = is_kept && naive_transform(stack, transform);

    if (is_kept && *stack)
        string_replace(&stack, with_separators(stack, ' '));
    else
        string_replace(&stack, string_copy(is_kept ? "(no stack)" : "rejected"));
    return stack;
}

static struct result *result_of_letters(struct random *random, string_list *stacks)
{
    struct text_stream folded;
    FILE *out = text_stream_open(&folded);
    for (uint32_t count = 1 + random_below(random, 12); count > 0; count--) {
        char *rest = random_text(random, "aabbcd", 14);
        ARRAY_PUSH(*stacks, string_format("%c%s", 'a' + (int)random_below(random, 2), rest));
        string_replace(&rest, with_separators(ARRAY_LAST(*stacks), ';'));
        fprintf(out, "%s 1\n", rest);
        free(rest);
    }
    struct result *result = result_from_folded(text_stream_close(&folded));
    free(folded.text);
    return result;
}

static void change_shaping(struct shaping *shaping, struct random *random)
{
    static const enum transform_kind kinds[] = { TRANSFORM_FOCUS, TRANSFORM_MERGE,
                                                 TRANSFORM_COLLAPSE, TRANSFORM_SQUEEZE };
    static const char *const names[] = { "a", "b", "c", "d" };
    static const char *const patterns[] = { "^a$", "^b$", "^c$", "^d$" };
    enum transform_kind kind = RANDOM_PICK(random, kinds);
    if (random_one_in(random, 4)) {
        string_replace(&shaping->interest.functions, string_copy(RANDOM_PICK(random, names)));
        shaping->interest.hides_callers = random_one_in(random, 2);
        shaping->interest.hides_callees = random_one_in(random, 2);
    } else if (random_one_in(random, 4)) {
        shaping_truncate(shaping, random_below(random, 2));
    } else {
        shaping_add(shaping, kind, kind == TRANSFORM_SQUEEZE ? NULL : RANDOM_PICK(random, patterns),
                    LABELS_FUNCTION);
    }
}

TEST(transforms_agree_with_naive_ones_on_lists_of_names)
{
    struct random random = { 4 };
    for (int round = 0; round < 400; round++) {
        string_list stacks = { 0 };
        struct result *result = result_of_letters(&random, &stacks);
        for (int step = 0; step < 5; step++) {
            change_shaping(&result->query.shaping, &random);
            reapply(result);

            int64_t total = 0;
            for (site_id site = 0; site < stacks.count; site++) {
                char *expected = naive_stack(stacks.items[site], &result->query.shaping);
                assert_owned_text(stack_of(result, site), expected);
                total += strcmp(expected, "rejected") != 0;
                free(expected);
            }
            assert_int_equal(result_whole(result), total);
        }
        result_free(result);
        string_list_free(&stacks);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(squeezing_removes_repeated_blocks),
        cmocka_unit_test(squeezing_sees_blocks_of_up_to_64_at_any_depth),
        cmocka_unit_test(the_last_matching_entry_of_a_name_list_decides),
        cmocka_unit_test(the_switches_choose_whom_to_show_beside_a_match),
        cmocka_unit_test(only_the_innermost_run_becomes_the_tail),
        cmocka_unit_test(the_tail_takes_no_part_in_accepting_a_stack),
        cmocka_unit_test(neighbours_in_one_group_merge),
        cmocka_unit_test(classes_are_found_in_every_language),
        cmocka_unit_test(the_runtime_folds_into_the_innermost_function_of_the_user),
        cmocka_unit_test(a_wrapper_is_known_by_a_name_that_says_only_how_it_allocates),
        cmocka_unit_test(an_allocator_folds_with_all_that_it_calls),
        cmocka_unit_test(a_bookmark_follows_its_function),
        cmocka_unit_test(transforms_agree_with_naive_ones_on_lists_of_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
