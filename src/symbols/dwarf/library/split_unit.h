/* After -gsplit-dwarf, a unit is only a skeleton with lines. Its functions are in a .dwo file. */
#pragma once

#include "base/error.h"

#include <elfutils/libdw.h>

/* Looks beside the debug file and where it was compiled. libdw checks that the unit's id fits. */
bool split_unit_find(Dwarf_Die *skeleton, const char *debug_path, Dwarf_Die *split,
                     struct error *error);
