#include "calls.h"

#include "base/memory.h"

#include <string.h>

enum {
    X86_DIRECT_CALL = 0xe8,
    X86_DIRECT_CALL_LENGTH = 5,
    X86_INDIRECT_GROUP = 0xff, /* the `reg` field of the ModRM byte chooses the operation */
    X86_REG_OF_CALL = 2,
    X86_LONGEST_CALL = 7,
};

/* The length of the indirect call that starts here, or 0. At least two bytes are available. */
static size_t x86_indirect_call_length(const unsigned char *code, size_t available)
{
    unsigned mod = code[1] >> 6;
    unsigned reg = (code[1] >> 3) & 7;
    unsigned base = code[1] & 7;
    if (code[0] != X86_INDIRECT_GROUP || reg != X86_REG_OF_CALL)
        return 0;

    size_t length = 2;
    bool has_index_byte = mod != 3 && base == 4;
    if (has_index_byte) {
        if (available == length)
            return 0;
        base = code[length++] & 7;
    }
    if (mod == 1)
        return length + 1;
    return mod == 2 || (mod == 0 && base == 5) ? length + 4 : length;
}

static bool x86_ends_call(const struct code_image *image, const struct code_segment *segment,
                          uint64_t address)
{
    unsigned char code[X86_LONGEST_CALL];
    size_t available = MIN(address - segment->address + 1, sizeof code);
    if (!code_image_read(image, address + 1 - available, code, available))
        return false;
    const unsigned char *end = code + available;

    uint64_t target;
    if (available >= X86_DIRECT_CALL_LENGTH && end[-X86_DIRECT_CALL_LENGTH] == X86_DIRECT_CALL &&
        code_image_read_relative(image, address - 3, address + 1, &target) &&
        code_image_code_at(image, target))
        return true;

    for (size_t length = 2; length <= available; length++)
        if (x86_indirect_call_length(end - length, length) == length)
            return true;
    return false;
}

static bool aarch64_ends_call(const struct code_image *image, uint64_t address)
{
    uint64_t start = address - 3;
    uint32_t word;
    if (start % 4 != 0 || !code_image_read_word(image, start, &word))
        return false;

    bool is_bl = (word & 0xfc000000) == 0x94000000;
    if (is_bl) {
        uint64_t sign = 1 << 25;
        uint64_t words_away = ((word & (2 * sign - 1)) ^ sign) - sign;
        return code_image_code_at(image, start + 4 * words_away) != NULL;
    }
    bool is_blr = (word & 0xfffffc1f) == 0xd63f0000;
    bool is_authenticating_blr = (word & 0xfefff800) == 0xd63f0800;
    return is_blr || is_authenticating_blr;
}

bool code_ends_call(const struct code_image *image, uint64_t address)
{
    const struct code_segment *segment = code_image_code_at(image, address);
    if (!segment)
        return false;

    switch (image->machine) {
    case MACHINE_X86_64:
        return x86_ends_call(image, segment, address);
    case MACHINE_AARCH64:
        return aarch64_ends_call(image, address);
    case MACHINE_OTHER:
        break;
    }
    return false;
}

/* On AArch64 the trampoline is the kernel's, and in no file. */
bool code_precedes_signal_return(const struct code_image *image, uint64_t address)
{
    /* mov $SYS_rt_sigreturn, %rax; syscall */
    static const unsigned char trampoline[] = { 0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05 };
    unsigned char code[sizeof trampoline];
    return image->machine == MACHINE_X86_64 &&
           code_image_read(image, address + 1, code, sizeof code) &&
           memcmp(code, trampoline, sizeof code) == 0;
}
