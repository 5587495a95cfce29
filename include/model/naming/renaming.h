/*
 * Makes a trace with new frames for some locations of another. Locations, stacks and sites keep
 * their ids, and the tables that grow with the run are borrowed from the old trace.
 */
#pragma once

#include "model/trace.h"

struct renaming;

struct renaming *renaming_begin(const struct trace *old);

/* For its strings, its warnings, and its mappings' placement and outcome. */
struct trace *renaming_trace(struct renaming *renaming);

/* Takes NULL for none. */
string_id renaming_string(struct renaming *renaming, const char *text);

/* A function in the module of a location that has a mapping. */
function_id renaming_function(struct renaming *renaming, location_id location, const char *name);

/* The same for one known only by its start in the file. Its mapping must have its outcome. */
function_id renaming_offset_function(struct renaming *renaming, location_id location,
                                     uint64_t start);

/* Frames come innermost first. */
void renaming_set_frames(struct renaming *renaming, location_id location,
                         const struct frame *frames, size_t count);

/* Applies what goes by name, and frees the renaming. */
struct trace *renaming_finish(struct renaming *renaming);
