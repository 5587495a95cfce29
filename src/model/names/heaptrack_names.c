#include "model/names/heaptrack_names.h"

#include "base/text.h"

bool name_is_entry(const char *name)
{
    static const char *const names[] = {
        "main",
        "__libc_start_main",
        "__static_initialization_and_destruction_0",
        NULL,
    };
    return span_is_listed(span_of(name), names);
}

bool name_is_operator_new(const char *name)
{
    static const char *const names[] = {
        "operator new(unsigned long)",
        "operator new[](unsigned long)",
        "operator new(unsigned int)",
        "operator new[](unsigned int)",
        NULL,
    };
    return span_is_listed(span_of(name), names);
}
