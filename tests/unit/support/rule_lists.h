/* Steps on a rule list that fail the test if they cannot be taken. */
#pragma once

#include "rules/rule_list.h"

struct rule *rule_named(struct rule_list *list, const char *text);
void rules_save(struct rule_list *list, const char *path);
