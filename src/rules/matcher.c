#include "rules/matcher.h"

#include "allocators.h"
#include "base/regex.h"
#include "base/shared.h"
#include "call_site_match.h"
#include "stack_pattern.h"

struct matched_rows {
    bool is_known;
    id_list strings;
    id_list sites; /* those that no one string decides, as for a sequence of frames */
};

struct rule_matcher {
    const struct site_table *sites;
    id_list allocators; /* the names in its allocator_calls, once a rule has asked */

    /* Every rule seen so far, by the id of its text, with what it matches. */
    struct string_table texts;
    ARRAY(struct matched_rows) matched;

    id_list matched_texts; /* the rules that `matches` is for */
    struct rule_matches *matches;
    struct id_map extensions;   /* from a class and a rule to a class */
    struct id_map combinations; /* from two classes to a class */
};

static void match_glob(const struct string_table *strings, struct span pattern, id_list *matched)
{
    struct span literal = glob_longest_literal(pattern);
    for (string_id id = NO_STRING; (id = string_table_search(strings, id + 1, literal)) != NO_ID;)
        if (glob_matches(pattern, string_table_text(strings, id)))
            ARRAY_PUSH(*matched, id);
}

/* LeakSanitizer sees a frame for operator new, which heaptrack's stacks leave out. */
static void match_calls_of_new(const struct trace *trace, struct span pattern, id_list *sites)
{
    if (!span_contains(pattern, "operator new") ||
        !glob_matches(pattern, "operator new(unsigned long)"))
        return;
    ARRAY_EACH (recording, trace->recordings)
        ARRAY_EACH (site, recording->sites_of_new)
            ARRAY_PUSH(*sites, recording->first_site + *site);
}

static void list_allocators(struct rule_matcher *matcher)
{
    struct id_map rows = { 0 };
    ARRAY_EACH (recording, matcher->sites->trace->recordings)
        ARRAY_EACH (call, recording->allocator_calls)
            if (id_map_row(&rows, call->name) == matcher->allocators.count)
                ARRAY_PUSH(matcher->allocators, call->name);
    id_map_free(&rows);
}

static void match_allocator_calls(struct rule_matcher *matcher, struct span pattern, id_list *sites)
{
    const struct trace *trace = matcher->sites->trace;
    if (matcher->allocators.count == 0)
        list_allocators(matcher);

    struct id_map matched = { 0 };
    ARRAY_EACH (name, matcher->allocators)
        if (glob_matches(pattern, trace_text(trace, *name)) ||
            glob_matches(pattern, allocator_plain_name(trace_text(trace, *name))))
            id_map_row(&matched, *name);
    ARRAY_EACH (recording, trace->recordings)
        for (size_t i = 0; matched.entries.count > 0 && i < recording->allocator_calls.count; i++)
            if (id_map_get(&matched, recording->allocator_calls.items[i].name) != NO_ID)
                ARRAY_PUSH(*sites,
                           recording->first_site + recording->allocator_calls.items[i].site);
    id_map_free(&matched);
}

static bool match_regex(const struct string_table *strings, const char *pattern, id_list *matched,
                        struct progress *progress, struct error *error)
{
    struct regex *regex = regex_compile(pattern, REGEX_MATCH_CASE, error);
    if (!regex)
        return false;

    for (string_id id = NO_STRING + 1;
         id < strings->starts.count && !progress_is_cancelled(progress); id++)
        if (regex_matches(regex, string_table_text(strings, id)))
            ARRAY_PUSH(*matched, id);
    bool is_complete = regex_check(regex, error);
    regex_free(regex);
    return is_complete;
}

static bool match_rule(struct rule_matcher *matcher, string_id text_id, struct progress *progress,
                       struct error *error)
{
    ARRAY_EXTEND(matcher->matched, (size_t)text_id + 1, (struct matched_rows){ 0 });
    struct matched_rows *matched = &matcher->matched.items[text_id];
    if (matched->is_known)
        return true;

    const char *text = string_table_text(&matcher->texts, text_id);
    const struct string_table *strings = &matcher->sites->trace->strings;
    struct rule_parts parts;
    rule_split(span_of(text), &parts);
    matched->strings.count = matched->sites.count = 0;
    if (parts.syntax == RULE_GLOB) {
        match_calls_of_new(matcher->sites->trace, parts.pattern, &matched->sites);
        match_allocator_calls(matcher, parts.pattern, &matched->sites);
        call_site_match(parts.pattern, matcher->sites, &matched->sites);
    }
    if (parts.syntax == RULE_STACK)
        stack_pattern_match(parts.pattern, matcher->sites, &matched->sites);
    else if (parts.syntax == RULE_GLOB)
        match_glob(strings, parts.pattern, &matched->strings);
    else if (!match_regex(strings, parts.pattern.start, &matched->strings, progress, error))
        return error_prefix(error, "%s", text);

    matched->is_known = progress_check(progress, error);
    return matched->is_known;
}

/* The class must not have the rule yet. */
static class_id extend(struct rule_matcher *matcher, class_id earlier, rule_id rule)
{
    uint64_t key = (uint64_t)earlier << 32 | rule;
    class_id extended = id_map_number(&matcher->extensions, key);
    if (extended == matcher->matches->classes.count)
        ARRAY_PUSH(matcher->matches->classes,
                   (struct match_class){ .earlier = earlier, .rule = rule });
    return extended;
}

static bool has_rule(const struct rule_matches *matches, class_id class, rule_id rule)
{
    for (; class != UNMATCHED; class = matches->classes.items[class].earlier)
        if (matches->classes.items[class].rule == rule)
            return true;
    return false;
}

static class_id combine_anew(struct rule_matcher *matcher, class_id first, class_id second)
{
    id_list added = { 0 };
    for (; second != UNMATCHED; second = matcher->matches->classes.items[second].earlier) {
        rule_id rule = matcher->matches->classes.items[second].rule;
        if (!has_rule(matcher->matches, first, rule))
            ARRAY_PUSH(added, rule);
    }
    while (added.count > 0)
        first = extend(matcher, first, added.items[--added.count]);
    ARRAY_FREE(added);
    return first;
}

/* The first class's rules, then those of the second that are new. */
static inline class_id combine(struct rule_matcher *matcher, class_id first, class_id second)
{
    if (second == UNMATCHED || second == first)
        return first;
    if (first == UNMATCHED)
        return second;

    uint64_t key = (uint64_t)first << 32 | second;
    class_id combined = id_map_get(&matcher->combinations, key);
    if (combined == NO_ID) {
        combined = combine_anew(matcher, first, second);
        id_map_set(&matcher->combinations, key, combined);
    }
    return combined;
}

static class_id *classify_strings(struct rule_matcher *matcher)
{
    class_id *classes = NEW_ARRAY(class_id, matcher->sites->trace->strings.starts.count);
    for (rule_id rule = 0; rule < matcher->matched_texts.count; rule++)
        ARRAY_EACH (string, matcher->matched.items[matcher->matched_texts.items[rule]].strings)
            classes[*string] = extend(matcher, classes[*string], rule);
    return classes;
}

/* heaptrack's order of credit: the module, then function and file from the innermost frame out. */
static class_id *classify_locations(struct rule_matcher *matcher, const class_id *class_of_string)
{
    const struct trace *trace = matcher->sites->trace;
    class_id *classes = NEW_ARRAY(class_id, trace->locations.count);
    for (location_id id = 0; id < trace->locations.count; id++) {
        const struct location *location = &trace->locations.items[id];
        for (uint32_t i = 0; i < location->frame_count; i++) {
            const struct frame *frame = &trace->frames.items[location->first_frame + i];
            const struct function *function = &trace->functions.items[frame->function];
            const string_id strings[] = { function->module, function->name, frame->file };
            for (size_t k = 0; k < COUNT_OF(strings); k++)
                classes[id] = combine(matcher, classes[id], class_of_string[strings[k]]);
        }
    }
    return classes;
}

static void classify_sites(struct rule_matcher *matcher, const class_id *class_of_string)
{
    const struct trace *trace = matcher->sites->trace;
    class_id *class_of_location = classify_locations(matcher, class_of_string);
    class_id *class_of_stack = NEW_ARRAY(class_id, matcher->sites->stack_count);
    for (stack_id id = EMPTY_STACK + 1; id < matcher->sites->stack_count; id++) {
        struct stack stack = matcher->sites->stacks[id];
        class_id class =
            combine(matcher, class_of_stack[stack.parent], class_of_location[stack.location]);
        /* Pages that stay untouched cost nothing, and most stacks match no rule. */
        if (class != UNMATCHED)
            class_of_stack[id] = class;
    }

    for (site_id id = 0; id < matcher->sites->count; id++) {
        struct site site = matcher->sites->items[id];
        class_id class = class_of_stack[site.stack];
        if (site.type != NO_ID) {
            const struct function *tail = &trace->functions.items[site.type];
            class = combine(matcher, class, class_of_string[tail->name]);
            class = combine(matcher, class, class_of_string[tail->module]);
        }
        if (class != UNMATCHED)
            matcher->matches->class_of_site[id] = class;
    }
    free(class_of_stack);
    free(class_of_location);
}

static void clear_matches(void *value)
{
    struct rule_matches *matches = value;
    ARRAY_FREE(matches->classes);
    free(matches->class_of_site);
    free(matches->used_rules.words);
}

static void classify(struct rule_matcher *matcher)
{
    shared_release(matcher->matches);
    struct rule_matches *matches = matcher->matches =
        NEW_SHARED(struct rule_matches, clear_matches);
    matches->class_of_site = NEW_ARRAY(class_id, matcher->sites->count);
    ARRAY_PUSH(matches->classes, (struct match_class){ .earlier = NO_ID, .rule = NO_ID });

    class_id *class_of_string = classify_strings(matcher);
    if (matches->classes.count > 1)
        classify_sites(matcher, class_of_string);
    free(class_of_string);

    for (rule_id rule = 0; rule < matcher->matched_texts.count; rule++)
        ARRAY_EACH (site, matcher->matched.items[matcher->matched_texts.items[rule]].sites)
            if (!has_rule(matches, matches->class_of_site[*site], rule))
                matches->class_of_site[*site] =
                    extend(matcher, matches->class_of_site[*site], rule);
    id_map_free(&matcher->extensions);
    id_map_free(&matcher->combinations);

    matches->used_rules = id_set_new(matcher->matched_texts.count);
    for (class_id id = UNMATCHED + 1; id < matches->classes.count; id++)
        id_set_add(matches->used_rules, matches->classes.items[id].rule);
}

struct rule_matches *rule_matcher_run(struct rule_matcher *matcher, const struct rule_list *list,
                                      struct progress *progress, struct error *error)
{
    id_list texts = { 0 };
    progress_restart(progress, list->rules.count);
    ARRAY_EACH (rule, list->rules) {
        ARRAY_PUSH(texts, string_table_intern(&matcher->texts, span_of(rule->text)));
        if (!match_rule(matcher, ARRAY_LAST(texts), progress, error)) {
            ARRAY_FREE(texts);
            return NULL;
        }
        progress_advance(progress, 1);
    }

    bool is_current = matcher->matches && id_list_equals(&texts, &matcher->matched_texts);
    ARRAY_FREE(matcher->matched_texts);
    matcher->matched_texts = texts;
    if (!is_current)
        classify(matcher);
    return shared_hold(matcher->matches);
}

const id_list *rule_matcher_strings(struct rule_matcher *matcher, const char *rule)
{
    return &matcher->matched.items[string_table_intern(&matcher->texts, span_of(rule))].strings;
}

struct rule_matcher *rule_matcher_new(const struct site_table *sites)
{
    struct rule_matcher *matcher = NEW(struct rule_matcher);
    matcher->sites = sites;
    string_table_init(&matcher->texts);
    return matcher;
}

void rule_matcher_free(struct rule_matcher *matcher)
{
    ARRAY_EACH (matched, matcher->matched) {
        ARRAY_FREE(matched->strings);
        ARRAY_FREE(matched->sites);
    }
    ARRAY_FREE(matcher->matched);
    ARRAY_FREE(matcher->allocators);
    ARRAY_FREE(matcher->matched_texts);
    shared_release(matcher->matches);
    string_table_free(&matcher->texts);
    free(matcher);
}
