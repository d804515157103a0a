/* Selects the rows and columns that a name or a pasted list finds, and shows what was not found.
 *
 * Signal: "dismissed", when Escape is pressed in it. */
#pragma once

#include "app/session/entry.h"
#include <gtk/gtk.h>

#define COP_TYPE_SEARCH_BAR (cop_search_bar_get_type())
G_DECLARE_FINAL_TYPE(CopSearchBar, cop_search_bar, COP, SEARCH_BAR, GtkBox)

/* `entry` is done, or NULL. The query stays, to be run again with Enter. */
void cop_search_bar_set_entry(CopSearchBar *self, CopEntry *entry);

/* Gives it the focus, with its text selected. With `pastes`, the clipboard replaces that text. */
void cop_search_bar_start(CopSearchBar *self, gboolean pastes);
