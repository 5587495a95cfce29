#pragma once

#include "model/site_table.h"

/* If the pattern is ^MODULE@0xADDRESS$, adds the sites whose stacks pass through that call. */
void call_site_match(struct span pattern, const struct site_table *sites, id_list *matched);
