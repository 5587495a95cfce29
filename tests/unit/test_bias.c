/* The call test, the search for a load address, and unwind ranges, on code written by hand. */
#include "support/random.h"
#include "support/test.h"

#include "symbols/code/bias.h"
#include "symbols/code/unwind.h"

#include <endian.h>

#define PAGE UINT64_C(4096)
#define CODE UINT64_C(0x2340) /* where the segment starts */
#define BIAS UINT64_C(0x7f0000005000)
#define PUT(offset, bytes) put(offset, bytes, sizeof(bytes) - 1)
#define CALL "\xff\xd0"

static char code[24 * PAGE];
static struct code_image image;
static struct recorded_frame frames[16];
static struct bias_evidence evidence;

static bool read_code(void *source, uint64_t offset, void *into, size_t size)
{
    memcpy(into, (const char *)source + offset, size);
    return true;
}

static void start(enum machine machine)
{
    memset(code, 0, sizeof code);
    image = (struct code_image){
        .read = read_code,
        .source = code,
        .machine = machine,
        .segments = { { CODE, sizeof code, 0, true } },
        .segment_count = 1,
    };
    evidence = (struct bias_evidence){ .frames = frames };
}

/* Returns the address of the last byte. */
static uint64_t put(uint64_t offset, const void *bytes, size_t length)
{
    memcpy(code + offset, bytes, length);
    return CODE + offset + length - 1;
}

static uint64_t put_word(uint64_t offset, uint64_t word)
{
    return put(offset, &(uint32_t){ htole32((uint32_t)word) }, 4);
}

static struct recorded_frame *record(uint64_t address)
{
    frames[evidence.frame_count] = (struct recorded_frame){ .address = BIAS + address };
    return &frames[evidence.frame_count++];
}

static void record_calls(size_t count)
{
    for (size_t i = 0; i < count; i++)
        record(PUT(PAGE + 700 * i, CALL));
}

static enum bias_outcome outcome(void)
{
    struct bias_finding finding = bias_search(&image, &evidence);
    if (finding.outcome == BIAS_FOUND)
        assert_equal(finding.bias, image.is_fixed ? 0 : BIAS);
    return finding.outcome;
}

static bool is_call(uint64_t address)
{
    struct bias_evidence one = { .frames = &(struct recorded_frame){ .address = address },
                                 .frame_count = 1 };
    return bias_verify(&image, &one, 0).outcome == BIAS_FOUND;
}

/* An index at the start of the code, for two functions with a gap between them. */
static void put_unwind_tables(void)
{
    static const uint64_t functions[][2] = { { 0x100, 0x20 }, { 0x130, 0x10 } };
    image.unwind_index = CODE;
    put_word(0, 0x3b031b01);
    put_word(8, COUNT_OF(functions));
    for (uint64_t i = 0; i < COUNT_OF(functions); i++) {
        uint64_t fde = 0x200 + 16 * i;
        put_word(12 + 8 * i, functions[i][0]);
        put_word(16 + 8 * i, fde);
        put_word(fde + 8, functions[i][0] - (fde + 8));
        put_word(fde + 12, functions[i][1]);
    }
}

TEST(each_x86_call_ends_at_its_last_byte_only)
{
    static const struct span calls[] = {
        { "\xe8\x10\0\0\0", 5 },       /* call .+21 */
        { "\xff\xd4", 2 },             /* call *%rsp */
        { "\xff\x10", 2 },             /* call *(%rax) */
        { "\xff\x14\x24", 3 },         /* call *(%rsp) */
        { "\xff\x55\x08", 3 },         /* call *8(%rbp) */
        { "\xff\x54\x25\x08", 4 },     /* call *8(%rbp,%riz) */
        { "\xff\x15\0\0\0\0", 6 },     /* call *0(%rip) */
        { "\xff\x90\0\1\0\0", 6 },     /* call *256(%rax) */
        { "\xff\x14\xc5\0\1\0\0", 7 }, /* call *256(,%rax,8) */
        { "\xff\x94\x24\0\1\0\0", 7 }, /* call *256(%rsp) */
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        start(MACHINE_X86_64);
        uint64_t last = put(0, calls[i].start, calls[i].length);
        for (uint64_t address = CODE - 2; address < CODE + 16; address++)
            assert_equal(is_call(address), address == last);
    }
    start(MACHINE_X86_64);
    assert_true(is_call(PUT(0, "\xe8\xfb\xff\xff\xff")));
    assert_false(is_call(PUT(0, "\xe8\xfa\xff\xff\xff"))); /* to the byte before the code */
    assert_false(is_call(PUT(32, "\xff\xe0")));            /* jmp *%rax */
}

TEST(aarch64_calls_are_aligned_words)
{
    start(MACHINE_AARCH64);
    assert_true(is_call(put_word(4, 0x97ffffff)));  /* bl .-4 */
    assert_false(is_call(put_word(4, 0x97fffffe))); /* bl .-8, out of the code */
    assert_false(is_call(put_word(4, 0x14000001))); /* b */
    assert_true(is_call(put_word(4, 0xd63f0260)));  /* blr x19 */
    assert_true(is_call(put_word(4, 0xd73f0822)));  /* blraa x1, x2 */
    assert_false(is_call(put_word(4, 0xd61f0260))); /* br x19 */
    assert_false(is_call(put_word(18, 0xd63f0260)));
}

TEST(five_distinct_calls_are_needed_and_none_may_miss)
{
    start(MACHINE_X86_64);
    assert_equal(outcome(), BIAS_TOO_FEW_ADDRESSES);
    record_calls(4);
    record_calls(4);
    assert_equal(outcome(), BIAS_TOO_FEW_ADDRESSES);
    assert_equal(bias_verify(&image, &evidence, BIAS).outcome, BIAS_FOUND);
    assert_equal(bias_verify(&image, &evidence, BIAS + PAGE).outcome, BIAS_ANOTHER_BUILD);
    record_calls(5);
    assert_equal(outcome(), BIAS_FOUND);
    record(CODE + 9);
    assert_equal(outcome(), BIAS_ANOTHER_BUILD);
    image.machine = MACHINE_OTHER;
    assert_equal(outcome(), BIAS_UNSUPPORTED_MACHINE);
}

TEST(a_fixed_program_is_tried_only_where_it_was_linked)
{
    start(MACHINE_X86_64);
    image.is_fixed = true;
    record_calls(5);
    assert_equal(outcome(), BIAS_ANOTHER_BUILD);
    for (size_t i = 0; i < evidence.frame_count; i++)
        frames[i].address -= BIAS;
    assert_equal(outcome(), BIAS_FOUND);
}

/* 16^5 / 10,000 is 104.9. */
TEST(more_candidates_need_more_addresses)
{
    static char more_code[105 * PAGE];
    start(MACHINE_AARCH64);
    for (uint64_t i = 0; i < 5; i++)
        record(put_word(12 * i, 0xd63f0000));
    memcpy(more_code, code, PAGE);
    image.source = more_code;
    image.segments[0].size = 104 * PAGE;
    assert_equal(outcome(), BIAS_FOUND);
    image.segments[0].size += PAGE;
    assert_equal(outcome(), BIAS_TOO_FEW_ADDRESSES);
    evidence.page_size = 2 * PAGE;
    for (size_t i = 0; i < evidence.frame_count; i++)
        frames[i].address += PAGE;
    assert_equal(bias_search(&image, &evidence).bias, BIAS + PAGE);
    assert_equal(bias_search(&image, &evidence).outcome, BIAS_FOUND);
}

TEST(a_signal_excuses_the_trampoline_and_what_it_interrupted)
{
    start(MACHINE_X86_64);
    uint64_t trampoline = BIAS + CODE + 99;
    PUT(100, "\x48\xc7\xc0\x0f\0\0\0\x0f\x05");
    record(CODE + 99);
    record(CODE + 7)->callee = trampoline;
    record_calls(4);
    assert_equal(outcome(), BIAS_TOO_FEW_ADDRESSES);
    record_calls(5);
    assert_equal(outcome(), BIAS_FOUND);
    assert_equal(bias_search(&image, &evidence).signal_return, trampoline);

    uint64_t in_another_module = 0x1234;
    record(CODE + 8)->callee = in_another_module;
    assert_equal(outcome(), BIAS_ANOTHER_BUILD);
    evidence.signal_return = in_another_module;
    assert_equal(outcome(), BIAS_FOUND);
}

TEST(only_a_root_may_return_to_the_start_of_a_function)
{
    start(MACHINE_X86_64);
    put_unwind_tables();
    record_calls(5);
    struct recorded_frame *frame = record(CODE + 0x12f);
    assert_equal(outcome(), BIAS_ANOTHER_BUILD);
    frame->is_root = true;
    assert_equal(outcome(), BIAS_FOUND);
    frame->address++;
    assert_equal(outcome(), BIAS_ANOTHER_BUILD);
}

TEST(the_search_agrees_with_trying_every_page)
{
    struct random random = { 1 };
    size_t seen[BIAS_SEVERAL_LOADS] = { 0 };
    for (int round = 0; round < 300; round++) {
        start(MACHINE_X86_64);
        uint64_t offsets[5];
        for (size_t i = 0; i < COUNT_OF(offsets); i++) {
            offsets[i] = 16 * random_below(&random, 200) + 2 * i + PAGE * random_below(&random, 3);
            record(CODE + offsets[i] + 1);
        }
        for (uint64_t shift = 0; shift + 3 * PAGE <= sizeof code; shift += PAGE)
            for (size_t i = 0; i < COUNT_OF(offsets); i++)
                if (random_one_in(&random, 2))
                    PUT(offsets[i] + shift, CALL);

        size_t fitting = 0;
        uint64_t last = 0;
        for (uint64_t bias = BIAS - 32 * PAGE; bias < BIAS + 32 * PAGE; bias += PAGE)
            if (bias_verify(&image, &evidence, bias).outcome == BIAS_FOUND) {
                fitting++;
                last = bias;
            }
        struct bias_finding finding = bias_search(&image, &evidence);
        assert_equal(finding.outcome == BIAS_ANOTHER_BUILD, fitting == 0);
        assert_equal(finding.outcome == BIAS_FOUND, fitting == 1);
        assert_true(fitting != 1 || finding.bias == last);
        assert_true(finding.outcome < COUNT_OF(seen));
        seen[finding.outcome]++;
    }
    for (size_t i = 0; i < COUNT_OF(seen); i++)
        assert_true(seen[i] > 20);
}

static uint64_t function_at(uint64_t offset)
{
    struct code_range range;
    return unwind_range_at(&image, CODE + offset, &range) ? range.start - CODE : 0;
}

TEST(an_unwind_range_holds_its_function_and_no_gap)
{
    start(MACHINE_X86_64);
    assert_equal(function_at(0x100), 0);
    put_unwind_tables();
    static const uint64_t cases[][2] = {
        { 0xff, 0 },      { 0x100, 0x100 }, { 0x11f, 0x100 }, { 0x120, 0 },
        { 0x130, 0x130 }, { 0x13f, 0x130 }, { 0x140, 0 },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_equal(function_at(cases[i][0]), cases[i][1]);

    put_word(0x20c, UINT32_MAX); /* as the upper half of a 64-bit start would read */
    assert_equal(function_at(0x100), 0);
    put_word(0x218, 0);
    assert_equal(function_at(0x130), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_x86_call_ends_at_its_last_byte_only),
        cmocka_unit_test(aarch64_calls_are_aligned_words),
        cmocka_unit_test(five_distinct_calls_are_needed_and_none_may_miss),
        cmocka_unit_test(a_fixed_program_is_tried_only_where_it_was_linked),
        cmocka_unit_test(more_candidates_need_more_addresses),
        cmocka_unit_test(a_signal_excuses_the_trampoline_and_what_it_interrupted),
        cmocka_unit_test(only_a_root_may_return_to_the_start_of_a_function),
        cmocka_unit_test(the_search_agrees_with_trying_every_page),
        cmocka_unit_test(an_unwind_range_holds_its_function_and_no_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
