#include "base/choices.h"

#include "base/nearest.h"
#include "base/text.h"

string_list string_list_of(const char *const *words, size_t count)
{
    string_list list = { 0 };
    for (size_t i = 0; i < count; i++)
        string_list_add(&list, words[i]);
    return list;
}

uint32_t choice_find(const char *noun, const char *typed, string_list choices, struct error *error)
{
    uint32_t place = 0;
    while (place < choices.count && !text_equals(choices.items[place], typed))
        place++;

    if (place == choices.count) {
        char *listed = string_list_join(&choices, ", ");
        error_format(error, "there is no %s '%.200s'%s; choose from %s", noun, typed,
                     suggestion_for(typed, &choices).text, listed);
        free(listed);
        place = NO_ID;
    }
    string_list_free(&choices);
    return place;
}
