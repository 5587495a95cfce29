/* A frame as Valgrind and its imitators print it: `0x109443: grow() (demo.cpp:18)`. */
#pragma once

#include "../reader.h"

location_id frame_label_read(struct builder *builder, struct span label);
