#include "query/option.h"

#include "base/text.h"

const struct known_option *option_find(const struct known_option *table, const char *name)
{
    for (const struct known_option *option = table; *option->name; option++)
        if (text_equals(option->name, name))
            return option;
    return NULL;
}

void option_store(const struct known_option *option, void *owner, const char *value)
{
    void *field = (char *)owner + option->offset;
    if (option->field == HOLDS_FLAG)
        *(bool *)field = true;
    else if (option->field == HOLDS_ENUM)
        *(unsigned *)field = option->constant;
    else if (option->field == HOLDS_TEXT)
        string_replace(field, string_copy(value));
    else if (option->field == HOLDS_LIST)
        string_list_add(field, value);
}

bool option_parse(const struct known_option *option, void *owner, const char *value,
                  struct error *error)
{
    if (option->parse)
        return option->parse((char *)owner + option->offset, value, error);
    option_store(option, owner, value);
    return true;
}

/* One for each time that the option would have to be given. A switch's is NULL. */
struct values {
    char *const *items;
    size_t count;
};

static struct values values_in(const struct known_option *option, const void *field)
{
    static char *const none = NULL;
    const string_list *list = option->field == HOLDS_LIST ? field : NULL;
    if (list)
        return (struct values){ list->items, list->count };
    if (option->field == HOLDS_TEXT)
        return (struct values){ field, *(char *const *)field != NULL };
    if (option->field == HOLDS_ENUM)
        return (struct values){ &none, *(const unsigned *)field == option->constant };
    return (struct values){ &none, option->field == HOLDS_FLAG && *(const bool *)field };
}

setting_list options_read(const struct known_option *table, const void *owner)
{
    setting_list settings = { 0 };
    for (const struct known_option *option = table; *option->name; option++) {
        struct values values = values_in(option, (const char *)owner + option->offset);
        for (size_t i = 0; i < values.count; i++)
            ARRAY_PUSH(settings, (struct setting){ *option, values.items[i] });
    }
    return settings;
}

/* The next option, from this one on, whose field lies in the part; NULL if there is none. */
static const struct known_option *next_in(struct part part, const struct known_option *option)
{
    for (; *option->name; option++)
        if (option->offset >= part.offset && option->offset < part.offset + part.size)
            return option;
    return NULL;
}

void part_detach(const struct known_option *table, struct part part, void *member)
{
    for (const struct known_option *option = table; (option = next_in(part, option)); option++) {
        void *field = (char *)member + (option->offset - part.offset);
        if (option->field == HOLDS_TEXT)
            *(char **)field = string_copy(*(char **)field);
        else if (option->field == HOLDS_LIST)
            *(string_list *)field = string_list_copy(field);
    }
}

void part_free(const struct known_option *table, struct part part, void *member)
{
    for (const struct known_option *option = table; (option = next_in(part, option)); option++) {
        void *field = (char *)member + (option->offset - part.offset);
        if (option->field == HOLDS_TEXT)
            string_replace(field, NULL);
        else if (option->field == HOLDS_LIST)
            string_list_free(field);
    }
}

bool parts_are_equal(const struct known_option *table, struct part part, const void *left,
                     const void *right)
{
    for (const struct known_option *option = table; (option = next_in(part, option)); option++) {
        size_t offset = option->offset - part.offset;
        struct values lefts = values_in(option, (const char *)left + offset);
        struct values rights = values_in(option, (const char *)right + offset);
        if (lefts.count != rights.count)
            return false;
        for (size_t i = 0; i < lefts.count; i++)
            if (!text_equals(lefts.items[i], rights.items[i]))
                return false;
    }
    return true;
}
