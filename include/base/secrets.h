/* Keeping the passwords of a command line out of screens and tickets. */
#pragma once

/*
 * The text with *** for the values of options and variables that are named like a secret, and for
 * passwords in URLs. The caller frees it.
 */
char *secrets_mask(const char *text);
