/* A value that must be one of a few words. */
#pragma once

#include "base/array.h"
#include "base/error.h"

/* A copy, which the caller frees. */
string_list string_list_of(const char *const *words, size_t count);

/*
 * The place of the typed word among the choices, which this frees. NO_ID if it is none of them,
 * with an error that suggests the nearest and lists them all. The noun is, say, "view".
 */
uint32_t choice_find(const char *noun, const char *typed, string_list choices, struct error *error);
