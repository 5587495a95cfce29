/* Runs of `+` and `-` records, eight lines at a time with AVX2. */
#include "heaptrack.h"

#ifdef __x86_64__

#include <immintrin.h>
#include <string.h>

#define WITH_AVX2 __attribute__((target("avx2,bmi")))

enum {
    LINES = 8,
    WINDOW = 64,
    NO_KIND = INT32_MAX / 2, /* at least HEAP_KIND_LIMIT - 1, and still positive when doubled */
};

/* Where the next lines start. Each has at most eight bytes before its line feed. */
struct lines {
    unsigned count;
    unsigned starts[LINES + 1];
};

WITH_AVX2 static inline uint64_t line_feeds_in_half(const char *text)
{
    __m256i bytes = _mm256_loadu_si256((const __m256i *)text);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n')));
}

WITH_AVX2 static inline void find_lines(const char *text, struct lines *lines)
{
    uint64_t ends = line_feeds_in_half(text) | line_feeds_in_half(text + WINDOW / 2) << WINDOW / 2;
    uint64_t near_an_end = ends | ends >> 1;
    near_an_end |= near_an_end >> 2;
    near_an_end |= near_an_end >> 4 | ends >> 8;
    ends &= near_an_end ^ (near_an_end + 1);

    lines->count = MIN(LINES, (unsigned)__builtin_popcountll(ends));
    lines->starts[0] = 0;
#pragma GCC unroll 8
    for (unsigned line = 1; line <= LINES; line++, ends &= ends - 1)
        lines->starts[line] = (unsigned)_tzcnt_u64(ends) + 1;
}

static inline long long eight_bytes(const char *text)
{
    long long bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

WITH_AVX2 static inline __m256i is_between(__m256i bytes, char lowest, char highest)
{
    return _mm256_and_si256(_mm256_cmpgt_epi8(bytes, _mm256_set1_epi8((char)(lowest - 1))),
                            _mm256_cmpgt_epi8(_mm256_set1_epi8((char)(highest + 1)), bytes));
}

WITH_AVX2 static inline __m256i equals(__m256i lanes, long long value)
{
    return _mm256_cmpeq_epi64(lanes, _mm256_set1_epi64x(value));
}

/* The number in each lane, whose bytes are nibbles with the highest first. */
WITH_AVX2 static inline __m256i join_nibbles(__m256i nibbles)
{
    __m256i pairs = _mm256_maddubs_epi16(nibbles, _mm256_set1_epi16(1 << 8 | 16));
    __m256i quads = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 256));
    return _mm256_or_si256(_mm256_mul_epu32(quads, _mm256_set1_epi64x(1 << 16)),
                           _mm256_srli_epi64(quads, 32));
}

/* Every second line, one in a lane: twice its kind, plus one for a free; else NO_KIND. */
WITH_AVX2 static inline __m256i read_four(const char *text, const unsigned *starts)
{
    __m256i bytes =
        _mm256_setr_epi64x(eight_bytes(text + starts[0]), eight_bytes(text + starts[2]),
                           eight_bytes(text + starts[4]), eight_bytes(text + starts[6]));
    __m256i ends = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'));
    __m256i in_line = _mm256_andnot_si256(ends, _mm256_sub_epi64(ends, _mm256_set1_epi64x(1)));
    __m256i in_number = _mm256_andnot_si256(_mm256_set1_epi64x(0xffff), in_line);

    __m256i head = _mm256_and_si256(bytes, _mm256_set1_epi64x(0xffff));
    __m256i is_free = equals(head, ' ' << 8 | '-');
    __m256i is_event = _mm256_or_si256(is_free, equals(head, ' ' << 8 | '+'));
    __m256i is_letter = is_between(bytes, 'a', 'f');
    __m256i is_digit = _mm256_or_si256(is_letter, is_between(bytes, '0', '9'));
    is_event = _mm256_and_si256(is_event, equals(_mm256_andnot_si256(is_digit, in_number), 0));
    is_event = _mm256_andnot_si256(equals(in_number, 0), is_event);

    __m256i nibbles = _mm256_add_epi8(_mm256_and_si256(bytes, _mm256_set1_epi8(0x0f)),
                                      _mm256_and_si256(is_letter, _mm256_set1_epi8(9)));
    __m256i bits_past_line =
        _mm256_sad_epu8(_mm256_andnot_si256(in_line, _mm256_set1_epi8(8)), _mm256_setzero_si256());
    __m256i kinds =
        join_nibbles(_mm256_sllv_epi64(_mm256_and_si256(nibbles, in_number), bits_past_line));
    return _mm256_blendv_epi8(_mm256_set1_epi64x(2 * NO_KIND),
                              _mm256_sub_epi64(_mm256_slli_epi64(kinds, 1), is_free), is_event);
}

/* Writes eight words, and returns how many of the first are sound events. */
WITH_AVX2 static inline unsigned read_eight(const char *text, const unsigned *starts,
                                            kind_id kind_count, kind_id last_kind, uint32_t *words)
{
    __m256i events = _mm256_or_si256(read_four(text, starts),
                                     _mm256_slli_epi64(read_four(text, starts + 1), 32));
    __m256i kinds = _mm256_srli_epi32(events, 1);
    __m256i is_free = _mm256_srai_epi32(_mm256_slli_epi32(events, 31), 31);

    __m256i last_kinds = _mm256_permutevar8x32_epi32(_mm256_andnot_si256(is_free, kinds),
                                                     _mm256_setr_epi32(0, 0, 1, 2, 3, 4, 5, 6));
    last_kinds = _mm256_blend_epi32(last_kinds, _mm256_set1_epi32((int)last_kind), 1);
    __m256i is_temporary = _mm256_and_si256(is_free, _mm256_cmpeq_epi32(kinds, last_kinds));

    /* A true lane is -1, so these count up from HEAP_ALLOCATE to HEAP_FREE_TEMPORARY. */
    __m256i steps = _mm256_add_epi32(is_free, is_temporary);
    _mm256_storeu_si256((__m256i *)words, _mm256_sub_epi32(_mm256_slli_epi32(kinds, 2), steps));

    __m256i is_sound = _mm256_cmpgt_epi32(_mm256_set1_epi32((int)MIN(kind_count, NO_KIND)), kinds);
    return _tzcnt_u32(~(unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(is_sound)));
}

static inline void step_over(struct event_scan *scan, const struct lines *lines, unsigned count)
{
    uint32_t last = scan->word[count - 1];
    scan->last_kind = word_operand(last) & -(uint32_t)(word_event(last) == HEAP_ALLOCATE);
    scan->word += count;
    scan->cursor += lines->starts[count];
}

WITH_AVX2 static void scan_with_avx2(struct event_scan *shared)
{
    _Static_assert(WINDOW + 1 + sizeof(long long) <= INPUT_PADDING, "the loads stay in the input");
    struct event_scan scan = *shared;
    while (scan.limit - scan.word >= LINES) {
        struct lines lines;
        find_lines(scan.cursor, &lines);
        unsigned sound =
            read_eight(scan.cursor, lines.starts, scan.kind_count, scan.last_kind, scan.word);

        /* A branch rather than a minimum, so that the next round need not wait for this one. */
        if (lines.count == 0 || sound < lines.count) {
            if (lines.count > 0 && sound > 0)
                step_over(&scan, &lines, sound);
            break;
        }
        step_over(&scan, &lines, lines.count);
    }
    *shared = scan;
}

event_scanner *vector_event_scanner(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") ? scan_with_avx2 : NULL;
}

#else

event_scanner *vector_event_scanner(void)
{
    return NULL;
}

#endif
