/* The elements of an XML document, as a stream. */
#pragma once

#include "io/input.h"

struct xml_element {
    const char *name;
    const char **attributes; /* names and values in turn, then NULL */
};

struct xml_handler {
    bool (*start)(void *context, struct xml_element element, struct error *error);
    void (*end)(void *context, const char *name);
    void *context;
};

/* A document that ends too early is no error. */
bool xml_read(struct input *input, struct xml_handler handler, bool *is_cut_off,
              struct error *error);

/* "" if the element lacks it. */
const char *xml_attribute(struct xml_element element, const char *name);

/* NO_ID unless the attribute is a decimal number below that. */
uint32_t xml_number(struct xml_element element, const char *name);
