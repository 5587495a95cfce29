/* What rules match, hide and are credited with. */
#include "analysis/accounts/account.h"
#include "support/test.h"
#include "support/trees.h"

#include <fnmatch.h>

static bool glob(const char *pattern, const char *text)
{
    return glob_matches(span_of(pattern), text);
}

TEST(globs_match_as_in_leak_sanitizer)
{
    assert_true(glob("alloc", "my_allocator"));
    assert_true(glob("^my*tor$", "my_allocator"));
    assert_true(glob("tor$", "tor_allocator"));
    assert_true(glob("^odd$", "^odd$"));
    assert_true(glob("tor$ignored", "vector"));
    assert_true(glob("Map$Entry", "java.util.Map$Entry.get"));
    assert_false(glob("^Map$Entry$", "Map"));
    assert_false(glob("^alloc", "my_allocator"));
    assert_false(glob("^ab*ba$", "aba"));
    assert_false(glob("*", ""));
}

static bool naive_glob(const char *pattern, const char *text)
{
    const char *body = pattern + (*pattern == '^');
    bool anchors_end = span_ends_with(span_of(body), "$");
    int length = (int)strlen(body) - anchors_end;
    if (!anchors_end && strchr(body, '$') && !strchr(text, '$')) {
        anchors_end = true;
        length = (int)strcspn(body, "$");
    }
    char *whole =
        string_format("%s%.*s%s", body == pattern ? "*" : "", length, body, anchors_end ? "" : "*");
    bool matches = *text && (strcmp(pattern, text) == 0 || fnmatch(whole, text, 0) == 0);
    free(whole);
    return matches;
}

TEST(globs_agree_with_fnmatch)
{
    struct random random = { 1 };
    for (int round = 0; round < 50000; round++) {
        char *pattern = random_text(&random, "aab*^$", 5);
        char *text = random_text(&random, "aaaabbb*^$", 6);
        bool matches = glob(pattern, text);
        if (matches != naive_glob(pattern, text))
            fail_msg("'%s' on '%s' gives %d", pattern, text, matches);

        struct span literal = glob_longest_literal(span_of(pattern));
        assert_true(!matches || memmem(text, strlen(text), literal.start, literal.length));
        free(pattern);
        free(text);
    }
}

TEST(rules_have_one_spelling)
{
    struct error error;
    assert_owned_text(rule_normalize(span_of(" Hide-RE : a::b \t"), &error), "hide-re:a::b");
    assert_null(rule_normalize(span_of("leak: "), &error));
    assert_contains(error.message, "empty");
    assert_null(rule_normalize(span_of("std::vector"), &error));
    assert_contains(error.message, "a rule starts with");
    assert_null(rule_normalize(span_of("keep-re:a("), &error));
    assert_contains(error.message, "bad expression");
}

TEST(a_drafted_rule_hides_its_function_alone)
{
    static const char *const names[] = { "load", " padded ", "cost$", "tab\there", "a\x1b\xff" };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *folded = string_format("%s 1\nx%s 2\n%sx 4\n", names[i], names[i], names[i]);
        struct result *result = result_from_folded(folded);
        char *rule = rule_for_text(RULE_LEAK, names[i]);
        apply_rule(result, rule);
        assert_equal(result_whole(result), 2 + 4);
        free(rule);
        free(folded);
        result_free(result);
    }
}

TEST(leak_hide_and_keep_differ)
{
    struct result *result = result_from_folded("start;main;cache;alloc 8\n"
                                               "start;main;log@libc;alloc 4\n"
                                               "start;main;cache#hot.c:1;alloc 2\n"
                                               "start;main;work 1\n");
    apply_rule(result, "leak:cache");
    apply_rule(result, "hide:libc");
    apply_rule(result, "keep-re:^hot");
    assert_equal(account_of_metric(result, LEAKED, ROOT_NODE).suppressed, 8 + 4);
    assert_equal(account_of_metric(result, ALLOCATIONS, ROOT_NODE).suppressed, 1);

    result->query.hidden_by = string_copy("leak:cache");
    reapply(result);
    assert_owned_text(tree_as_text(result), "main 8\n"
                                            "  cache 8\n"
                                            "    alloc 8\n");

    /* Frames above the cut count too. */
    string_replace(&result->query.hidden_by, NULL);
    apply_rule(result, "leak:start");
    assert_equal(result_whole(result), 2);
    result_free(result);
}

/* Appends the rules that match a text. Expressions here are plain words. */
static void add_matching(const struct rule_list *list, const char *text, id_list *matching)
{
    for (rule_id id = 0; id < list->rules.count; id++)
        if (naive_glob(strchr(list->rules.items[id].text, ':') + 1, text))
            ARRAY_PUSH(*matching, id);
}

/* In order of credit, with repeats: the outermost location first, and within it the innermost. */
static id_list naive_matching(const struct result *result, site_id site)
{
    const struct trace *trace = result->trace;
    id_list locations = { 0 };
    for (stack_id stack = trace->sites.items[site].stack; stack != EMPTY_STACK;
         stack = trace->stacks.items[stack].parent)
        ARRAY_PUSH(locations, trace->stacks.items[stack].location);

    id_list matching = { 0 };
    while (locations.count > 0) {
        struct location location = trace->locations.items[locations.items[--locations.count]];
        for (uint32_t i = 0; i < location.frame_count; i++) {
            struct frame frame = trace->frames.items[location.first_frame + i];
            struct function function = trace->functions.items[frame.function];
            add_matching(&result->query.rules, trace_text(trace, function.module), &matching);
            add_matching(&result->query.rules, trace_text(trace, function.name), &matching);
            add_matching(&result->query.rules, trace_text(trace, frame.file), &matching);
        }
    }
    ARRAY_FREE(locations);
    return matching;
}

/* The rule that suppresses a site if `toggled` is switched over, or NO_ID. */
static rule_id naive_suppressor(const struct rule_list *list, const id_list *matching,
                                metric_id metric, rule_id toggled)
{
    rule_id first = NO_ID;
    ARRAY_EACH (id, *matching) {
        const struct rule *rule = &list->rules.items[*id];
        if (rule->is_enabled == (*id == toggled))
            continue;
        if (text_starts_with(rule->text, "keep"))
            return NO_ID;
        if (first == NO_ID && (metric == LEAKED || text_starts_with(rule->text, "hide")))
            first = *id;
    }
    return first;
}

static void check_metric(struct result *result, metric_id metric)
{
    struct metric_account expected = { 0 };
    for (site_id site = 0; site < result->trace->sites.count; site++) {
        if (!naive_is_under(result, site, result->top))
            continue;
        id_list matching = naive_matching(result, site);
        bool is_visible = naive_suppressor(&result->query.rules, &matching, metric, NO_ID) == NO_ID;
        *(is_visible ? &expected.visible : &expected.suppressed) +=
            result->trace->metrics.items[metric].costs.items[site];
        ARRAY_FREE(matching);
    }

    struct metric_account account = account_of_metric(result, metric, result->top);
    assert_equal(account.visible, expected.visible);
    assert_equal(account.suppressed, expected.suppressed);
    assert_equal(tree_weight(result->tree, result_weights(result, metric), result->top).total,
                 expected.visible);
}

static struct rule_effect naive_effect(const struct result *result, rule_id rule, metric_id metric)
{
    const struct rule_list *list = &result->query.rules;
    struct rule_effect effect = { 0 };
    for (site_id site = 0; site < result->trace->sites.count; site++) {
        if (!naive_is_under(result, site, result->top))
            continue;

        int64_t cost = result->trace->metrics.items[metric].costs.items[site];
        id_list matching = naive_matching(result, site);
        rule_id suppressor = naive_suppressor(list, &matching, metric, NO_ID);
        bool matches = false;
        ARRAY_EACH (id, matching)
            matches |= *id == rule;

        effect.matched.stacks += matches;
        effect.matched.amount += matches ? cost : 0;
        effect.credited.stacks += suppressor == rule;
        effect.credited.amount += suppressor == rule ? cost : 0;
        if ((suppressor == NO_ID) != (naive_suppressor(list, &matching, metric, rule) == NO_ID))
            effect.swing += cost;
        ARRAY_FREE(matching);
    }
    return effect;
}

static void change_rules_at_random(struct rule_list *list, struct random *random)
{
    static const char *const rules[] = {
        "leak:load", "leak:lib*b", "leak:.c$",     "leak-re:^walk", "leak:main", "leak:a",
        "hide:^al",  "hide:liba",  "hide-re:load", "hide:absent",   "keep:grow", "keep-re:three",
    };
    rule_id id = random_below(random, list->rules.count);
    if (list->rules.count == 0 || random_one_in(random, 2))
        rule_list_add(list, RANDOM_PICK(random, rules), RULE_FROM_OPTION);
    else if (random_one_in(random, 4))
        rule_list_delete(list, id);
    else
        list->rules.items[id].is_enabled = !list->rules.items[id].is_enabled;
}

TEST(accounts_agree_with_a_walk_of_every_stack)
{
    struct random random = { 2 };
    for (int round = 0; round < 60; round++) {
        struct result *result = result_at_random(&random);
        for (int change = 0; change < 10; change++) {
            change_rules_at_random(&result->query.rules, &random);
            apply_random_query(result, &random);
            check_metric(result, LEAKED);
            check_metric(result, ALLOCATIONS);

            struct rule_account *accounts = account_of_rules(result, result->top);
            for (rule_id id = 0; id < result->query.rules.rules.count; id++) {
                bool is_leak = text_starts_with(result->query.rules.rules.items[id].text, "leak");
                metric_id metric = is_leak ? LEAKED : result->metric;
                struct rule_effect expected = naive_effect(result, id, metric);
                assert_equal(accounts[id].metric, metric);
                assert_memory_equal(&accounts[id].effect, &expected, sizeof expected);
            }
            free(accounts);
        }
        result_free(result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(globs_match_as_in_leak_sanitizer),
        cmocka_unit_test(globs_agree_with_fnmatch),
        cmocka_unit_test(rules_have_one_spelling),
        cmocka_unit_test(a_drafted_rule_hides_its_function_alone),
        cmocka_unit_test(leak_hide_and_keep_differ),
        cmocka_unit_test(accounts_agree_with_a_walk_of_every_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
