/* A frame as Valgrind and its imitators print it: `0x109443: grow() (demo.cpp:18)`. */
#pragma once

#include "../reader.h"

struct frame frame_label_parse(struct builder *builder, struct span label);

/* A location of just that frame. */
location_id frame_label_read(struct builder *builder, struct span label);
