/* The lines of a call chain. Symbols may hold anything, so they are what is left at both ends. */
#include "../words.h"
#include "syntax.h"

#include <string.h>

enum {
    LONGEST_ADDRESS = 16,
    /* Shorter runs of hexadecimal digits may well be words, or the fields of a tracepoint. */
    UNMISTAKABLE_ADDRESS = 6,
};

static bool parse_address(struct span word, uint64_t *address)
{
    uint64_t value = 0;
    for (size_t i = 0; i < word.length; i++) {
        char digit = word.start[i];
        if (!is_decimal_digit(digit) && (digit < 'a' || digit > 'f'))
            return false;
        value = value << 4 | (uint64_t)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
    }
    *address = value;
    return word.length > 0 && word.length <= LONGEST_ADDRESS;
}

static bool has_object(struct span code)
{
    struct span object;
    return take_last_group(&code, &object);
}

static struct span without_offset(struct span name)
{
    const char *plus = memrchr(name.start, '+', name.length);
    struct span offset = span_between(plus ? plus : span_end(name), span_end(name));
    uint64_t value;
    bool has_offset = span_take_prefix(&offset, "+0x") && parse_address(offset, &value);
    return has_offset ? span_between(name.start, plus) : name;
}

static struct span known_name(struct span text)
{
    struct span name = without_offset(text);
    return span_equals(name, "[unknown]") || span_equals(name, "unknown") ? span_of("") : name;
}

struct perf_code perf_parse_code(struct span code)
{
    struct span group = span_of("");
    take_last_group(&code, &group);
    bool is_inlined = span_equals(group, "inlined");
    return (struct perf_code){
        .symbol = known_name(code),
        .object = is_inlined ? span_of("") : known_name(group),
        .is_inlined = is_inlined,
    };
}

/* `-F +brstackinsn` lists addresses too, each with its bytes. Most symbols fail the first test. */
static bool is_instruction(struct span code)
{
    size_t length = strlen("insn:");
    return code.length > length && is_blank(code.start[length]) &&
           (span_starts_with(code, "insn:") || span_starts_with(code, "ilen:"));
}

bool perf_parse_frame(struct span line, struct perf_frame_line *frame)
{
    struct span rest = line;
    struct span address = take_first_word(&rest);
    if (!parse_address(address, &frame->address))
        return false;

    frame->code = span_trim(rest);
    if (is_instruction(frame->code))
        return false;
    return line.start[0] == '\t' || address.length >= UNMISTAKABLE_ADDRESS ||
           span_end(address) - line.start >= LONGEST_ADDRESS || has_object(frame->code);
}

/* A tracepoint's fields, or the address of some data, may come before the frame. */
bool perf_find_frame_in_tail(struct span tail, struct perf_frame_line *frame)
{
    tail = span_trim(tail);
    bool is_whole_frame = has_object(tail) && !span_contains(tail, " IPC: ");
    if (!is_whole_frame) {
        /* An address that fills its column is the frame itself, if nothing else is there. */
        struct span frame_alone = perf_without_extras(tail);
        tail = frame_alone.length > 0 ? frame_alone : perf_before_lists(tail);
        is_whole_frame = has_object(tail);
    }
    for (struct span rest = tail; rest.length > 0;) {
        struct span word = take_last_word(&rest);
        bool is_first = rest.length == 0;
        bool is_long = word.length >= UNMISTAKABLE_ADDRESS;
        if ((is_whole_frame ? is_first || is_long : is_first && is_long) &&
            parse_address(word, &frame->address)) {
            frame->code = span_trim(span_between(span_end(word), span_end(tail)));
            return true;
        }
    }
    return false;
}

bool perf_parse_source_line(struct span line, struct perf_source_line *source)
{
    struct span text = perf_without_extras(line);
    *source = (struct perf_source_line){ .file = span_of("") };
    for (struct span remark; take_last_group(&text, &remark);)
        source->is_inlined |= span_equals(remark, "inlined");

    /* Code without debugging information: libc.so.6[27b25] or main+18. */
    uint64_t offset;
    struct span unbracketed = text;
    const char *opening =
        memrchr(text.start, span_take_suffix(&unbracketed, "]") ? '[' : '+', text.length);
    if (opening && parse_address(span_between(opening + 1, span_end(unbracketed)), &offset))
        return true;

    const char *colon = memrchr(text.start, ':', text.length);
    if (!colon)
        return false;
    struct span file = span_between(text.start, colon);
    struct span digits = span_between(colon + 1, span_end(text));
    int64_t number = 0;
    if (!span_equals(digits, "?") && !word_to_number(digits, &number))
        return false;
    if (!span_equals(file, "??") && number <= UINT32_MAX) {
        source->file = file;
        source->line = (uint32_t)number;
    }
    return true;
}
