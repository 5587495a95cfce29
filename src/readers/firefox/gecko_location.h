/* Gecko has no table of functions: a frame is a string, whose shape tells what it is. */
#pragma once

#include "symbols.h"

/* Of a location that is no address. A script's top level has a file but no name. */
struct named_frame gecko_location_split(struct span location);
