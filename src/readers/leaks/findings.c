#include "findings.h"

#include "../words.h"
#include "model/names/names.h"

#include <inttypes.h>
#include <string.h>

/* Stands for both kinds of lost memory, where LeakSanitizer does not say which. */
#define LEAK_EITHER LEAK_KIND_COUNT

struct charging {
    struct builder *builder;
    metric_id leaked;
    metric_id blocks;
    metric_id of_kind[LEAK_KIND_COUNT];
    struct id_map sorts; /* numbers each allocator and kind */
    struct id_map sites; /* of the track at hand */
    track_id track;

    bool lacks_lost_stacks[CHECKER_COUNT];
    bool lacks_indirect_blocks;
};

bool take_amount(struct span *text, int64_t *amount)
{
    if (!word_to_number(take_digits(text), amount))
        return false;
    while (text->length > 1 && text->start[0] == ',' && is_decimal_digit(text->start[1])) {
        *text = span_skip(*text, 1);
        struct span digits = take_digits(text);
        int64_t group;
        if (digits.length != 3 || !word_to_number(digits, &group) || *amount > COST_LIMIT / 1000)
            return false;
        *amount = *amount * 1000 + group;
    }
    return *amount <= COST_LIMIT;
}

check_id findings_add_check(struct findings *findings, struct leak_check check)
{
    ARRAY_PUSH(findings->checks, check);
    return (check_id)findings->checks.count - 1;
}

bool findings_have_result(const struct findings *findings)
{
    ARRAY_EACH (check, findings->checks)
        if (check->has_run)
            return true;
    return false;
}

static bool counts(const struct leak_check *check)
{
    return check->has_run && !check->is_replaced;
}

static bool tells_of_kind(const struct leak_check *check, enum leak_kind kind)
{
    if (kind <= LEAK_INDIRECT || check->checker != CHECKER_MEMCHECK)
        return kind <= LEAK_INDIRECT;
    ARRAY_EACH (leak, check->leaks)
        if (leak->kind == kind)
            return true;
    return check->has_summary || (kind == LEAK_POSSIBLE && !check->hides_possible);
}

/* A kind that no check could have told of gets no metric, as zero would be a claim. */
static metric_id add_kind(const struct findings *findings, enum leak_kind kind)
{
    bool is_told = false;
    bool is_hidden = false;
    ARRAY_EACH (check, findings->checks) {
        is_told |= counts(check) && tells_of_kind(check, kind);
        is_hidden |= counts(check) && !tells_of_kind(check, kind);
    }
    if (!is_told)
        return NO_ID;

    const char *name = leak_kind_metric(kind);
    metric_id metric = builder_add_metric(findings->builder, name, UNIT_BYTES, METRIC_LEAK);
    if (is_hidden) {
        builder_mark_short(findings->builder, metric);
        builder_warn(findings->builder, "only some of the reports tell %s", name);
    }
    return metric;
}

static void add_metrics(struct charging *charging, const struct findings *findings)
{
    struct builder *builder = charging->builder;
    charging->leaked = builder_add_metric(builder, "leaked", UNIT_BYTES, METRIC_LEAK);
    charging->blocks = builder_add_metric(builder, "leaked_blocks", UNIT_COUNT, METRIC_LEAK);
    for (enum leak_kind kind = 0; kind < LEAK_KIND_COUNT; kind++)
        charging->of_kind[kind] = add_kind(findings, kind);
    builder_prefer_metric(builder, charging->leaked);
}

/* Rules tell kinds and allocators apart, so those of one stack are different sites. */
static site_id site_of(struct charging *charging, const struct leak *leak)
{
    struct leak_origin origin = leak->origin;
    uint64_t sort =
        (uint64_t)origin.allocator << 32 | (uint64_t)leak->kind << 1 | origin.is_from_new;
    uint64_t key = (uint64_t)origin.stack << 32 | id_map_row(&charging->sorts, sort);
    site_id site = id_map_get(&charging->sites, key);
    if (site != NO_ID)
        return site;

    site =
        builder_add_site(charging->builder, (struct site){ origin.stack, charging->track, NO_ID });
    id_map_set(&charging->sites, key, site);
    if (origin.is_from_new)
        builder_mark_site_of_new(charging->builder, site);
    if (origin.allocator != NO_STRING)
        builder_add_allocator_call(charging->builder,
                                   (struct allocator_call){ site, origin.allocator });
    return site;
}

static void charge(struct charging *charging, const struct leak *leak)
{
    struct builder *builder = charging->builder;
    site_id site = site_of(charging, leak);
    if (leak->kind != LEAK_EITHER)
        builder_add_cost(builder, charging->of_kind[leak->kind], site, leak->amount.bytes);
    if (leak->kind != LEAK_POSSIBLE && leak->kind != LEAK_REACHABLE) {
        builder_add_cost(builder, charging->leaked, site, leak->amount.bytes);
        builder_add_cost(builder, charging->blocks, site, leak->amount.blocks);
    }
}

/* Sums past the limit fail the trace anyway, so this need only not overflow. */
static void deduct(struct amount *rest, struct amount amount)
{
    rest->bytes = MAX(rest->bytes - amount.bytes, -1);
    rest->blocks = MAX(rest->blocks - amount.blocks, -1);
}

/* Where no indirect leak is listed, their bytes go to the stack of the block that holds them. */
static void charge_held_bytes(struct charging *charging, const struct leak_check *check,
                              struct amount *rest)
{
    ARRAY_EACH (leak, check->leaks)
        if (leak->kind == LEAK_INDIRECT)
            return;

    ARRAY_EACH (leak, check->leaks) {
        /* The heading counts suppressed blocks too, and the summary does not. */
        struct leak held = *leak;
        held.kind = LEAK_INDIRECT;
        held.amount = (struct amount){ check->has_summary ? MIN(leak->held_bytes, rest->bytes)
                                                          : leak->held_bytes,
                                       0 };
        if (held.amount.bytes <= 0)
            continue;
        charge(charging, &held);
        deduct(rest, held.amount);
        charging->lacks_indirect_blocks |= !check->has_summary;
    }
}

/* Makes the totals equal the tool's. False if more was listed than its summary has. */
static bool charge_rest(struct charging *charging, enum checker checker, enum leak_kind kind,
                        struct amount rest)
{
    struct builder *builder = charging->builder;
    if (rest.bytes < 0 || rest.blocks < 0)
        return false;
    if (rest.bytes == 0 && rest.blocks == 0)
        return true;

    struct function function = { .name = builder_string(builder, span_of(UNLISTED_NAME)) };
    struct frame frame = { .function = builder_function(builder, function) };
    stack_id stack = builder_stack(builder, EMPTY_STACK, builder_location(builder, frame));
    charge(charging, &(struct leak){ .kind = kind, .amount = rest, .origin.stack = stack });
    if (kind == LEAK_EITHER) {
        builder_mark_short(builder, charging->of_kind[LEAK_DEFINITE]);
        builder_mark_short(builder, charging->of_kind[LEAK_INDIRECT]);
    }
    if (kind != LEAK_POSSIBLE && kind != LEAK_REACHABLE)
        charging->lacks_lost_stacks[checker] |= rest.bytes > 0;
    return true;
}

/* False if its records and its summary disagree. */
static bool charge_check(struct charging *charging, const struct leak_check *check)
{
    struct amount rest[LEAK_EITHER + 1];
    memcpy(rest, check->totals, sizeof check->totals);
    rest[LEAK_EITHER] = check->lost;
    ARRAY_EACH (leak, check->leaks) {
        charge(charging, leak);
        deduct(&rest[check->checker == CHECKER_SANITIZER ? LEAK_EITHER : leak->kind], leak->amount);
    }
    charge_held_bytes(charging, check, &rest[LEAK_INDIRECT]);

    bool agrees = true;
    for (enum leak_kind kind = 0; check->has_summary && kind <= LEAK_EITHER; kind++)
        agrees &= charge_rest(charging, check->checker, kind, rest[kind]);
    return agrees;
}

/* Process numbers repeat in containers, so each has threads that count its checks. */
static track_id add_track(struct builder *builder, const struct leak_check *check,
                          struct id_map *seen)
{
    uint32_t earlier = id_map_get(seen, (uint64_t)check->process);
    uint32_t thread = earlier == NO_ID ? 0 : earlier + 1;
    id_map_set(seen, (uint64_t)check->process, thread);
    return builder_add_track(builder, (struct track){ check->process, thread, check->command });
}

/* A log of several commands has none of its own. Its tracks name them. */
static void set_command(const struct findings *findings)
{
    string_id command = NO_STRING;
    ARRAY_EACH (check, findings->checks) {
        if (command != NO_STRING && check->command != NO_STRING && check->command != command)
            return;
        command = command != NO_STRING ? command : check->command;
    }
    if (command != NO_STRING)
        builder_set_command(findings->builder,
                            string_copy(builder_text(findings->builder, command)));
}

static void warn_of_unlisted(const struct charging *charging)
{
    if (charging->lacks_lost_stacks[CHECKER_SANITIZER])
        builder_warn(charging->builder,
                     "some leaks are only in a summary, so they are " UNLISTED_NAME
                     " and neither direct nor indirect; run without max_leaks, and keep the whole "
                     "log");
    if (charging->lacks_lost_stacks[CHECKER_MEMCHECK])
        builder_warn(charging->builder,
                     "some leaks are only in a summary, so they are " UNLISTED_NAME
                     "; run Valgrind with --leak-check=full --show-leak-kinds=all");
    if (charging->lacks_indirect_blocks) {
        builder_mark_short(charging->builder, charging->blocks);
        builder_warn(charging->builder, "leaked_blocks lacks the indirectly lost blocks; run "
                                        "Valgrind with --show-leak-kinds=all");
    }
}

/* Checks with one trouble, which become one warning. */
struct tally {
    uint64_t count;
    uint64_t first_line;
};

static void tally_if(bool is_so, struct tally *tally, const struct leak_check *check)
{
    if (is_so && tally->count++ == 0)
        tally->first_line = check->line;
}

static void warn_of(struct builder *builder, struct tally tally, bool is_incomplete,
                    const char *trouble)
{
    if (tally.count == 0)
        return;
    char *others =
        tally.count > 1 ? string_format(" (and %" PRIu64 " more)", tally.count - 1) : NULL;
    (is_incomplete ? builder_warn_incomplete
                   : builder_warn)(builder, "the report at line %" PRIu64 "%s %s", tally.first_line,
                                   others ? others : "", trouble);
    free(others);
}

void findings_charge(const struct findings *findings)
{
    struct builder *builder = findings->builder;
    struct charging charging = { .builder = builder };
    add_metrics(&charging, findings);
    set_command(findings);

    struct tally unchecked = { 0 }, cut = { 0 }, excessive = { 0 }, replaced = { 0 };
    struct id_map processes = { 0 };
    ARRAY_EACH (check, findings->checks) {
        tally_if(!check->has_run && !check->is_replaced, &unchecked, check);
        tally_if(check->has_run && check->is_replaced, &replaced, check);
        if (!counts(check))
            continue;
        charging.track = add_track(builder, check, &processes);
        tally_if(!charge_check(&charging, check), &excessive, check);
        tally_if(check->is_cut, &cut, check);
        id_map_free(&charging.sites);
    }
    id_map_free(&processes);
    id_map_free(&charging.sorts);

    warn_of(builder, unchecked, true,
            "has no leak check, so leaks may be missing: the checker failed or was off, or the "
            "process was killed or became another");
    warn_of(builder, cut, true, "lacks its end, so leaks may be missing: the log may be cut off");
    warn_of(builder, excessive, true,
            "lists more than its summary, so figures may be wrong; give each process a log of its "
            "own");
    warn_of(builder, replaced, false, "is left out, as its process was checked again later");
    warn_of_unlisted(&charging);
}

void findings_free(struct findings *findings)
{
    ARRAY_EACH (check, findings->checks)
        ARRAY_FREE(check->leaks);
    ARRAY_FREE(findings->checks);
}
