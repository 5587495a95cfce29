/* Putting the terminal back after a crash or when memory runs out, where ncurses cannot be used. */
#pragma once

/* Notes the terminal's modes. Due before they are changed. */
void rescue_save_modes(void);

/* From now on, a crash first writes this sequence and restores the modes. NULL ends that. */
void rescue_arm(const char *reset_sequence);
