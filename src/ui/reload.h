#pragma once

#include "explorer.h"

/* After a failure or a cancellation, the trace that was on screen stays. */
void reload_files(struct explorer *explorer);
