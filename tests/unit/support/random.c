#include "random.h"

#include <string.h>

uint32_t random_below(struct random *random, size_t limit)
{
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((random->state >> 32) * limit >> 32);
}

bool random_one_in(struct random *random, uint32_t odds)
{
    return random_below(random, odds) == 0;
}

char *random_text(struct random *random, const char *alphabet, size_t longest)
{
    size_t length = random_below(random, longest + 1);
    char *text = NEW_ARRAY(char, length + 1);
    for (size_t i = 0; i < length; i++)
        text[i] = alphabet[random_below(random, strlen(alphabet))];
    return text;
}
