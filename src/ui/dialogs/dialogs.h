/* Commands that open a prompt, a panel or a page. */
#pragma once

#include "../explorer.h"
#include "../widgets/glyphs.h"
#include "panel.h"

/* search_dialog.c */
void search_start(struct explorer *explorer);
void step_to_match(struct explorer *explorer, enum action action);

/* transforms.c */
void transform_selection(struct explorer *explorer, enum action action);
void toggle_squeeze(struct explorer *explorer);
void drop_last_transform(struct explorer *explorer);
void make_allocator(struct explorer *explorer);
void toggle_runtime_folding(struct explorer *explorer);
void toggle_full_stacks(struct explorer *explorer);
void regroup(struct explorer *explorer, enum action action);

/* interest_prompt.c */
void ask_for_interest(struct explorer *explorer);
void ask_for_types(struct explorer *explorer);

/* tag_prompt.c */
void ask_for_tag(struct explorer *explorer);

/* rule_draft.c */
void draft_from_selection(struct explorer *explorer, enum action action);
void draft_rule(struct explorer *explorer, rule_id edited); /* NO_ID for a new one */

/* rule_saving.c */
void save_rules(struct explorer *explorer);
void quit_or_ask(struct explorer *explorer);

/* tracks_panel.c */
void tracks_panel_toggle(struct explorer *explorer);

/* modules_panel.c */
void modules_panel_toggle(struct explorer *explorer);

/* rules_panel.c */
void rules_panel_toggle(struct explorer *explorer);
void rules_panel_select(struct explorer *explorer, const char *rule);

/* source_pane.c */
void source_pane_toggle(struct explorer *explorer);
void source_pane_update(struct explorer *explorer);
void source_pane_draw(const struct explorer *explorer, struct canvas *canvas, struct area area);
void open_in_editor(struct explorer *explorer);

/* time_prompt.c */
void ask_for_time_range(struct explorer *explorer);

/* writing.c */
void write_selection(struct explorer *explorer);
void write_for_leak_sanitizer(struct explorer *explorer);
void copy_selection(struct explorer *explorer);

/* clipboard.c */
void clipboard_send(struct explorer *explorer, const char *text);

/* pages.c */
void show_help(struct explorer *explorer);
void show_warnings(struct explorer *explorer);
void show_details(struct explorer *explorer);
