/* Copying and exporting an entry's selection, in the order of its heatmap. The work is done on a
 * worker thread, and a toast over `widget` says how it went. */
#pragma once

#include "app/session/part.h"
#include <gtk/gtk.h>

void cop_transfer_copy(GtkWidget *widget, CopEntry *entry, gboolean with_values);

/* Asks for the file first. */
void cop_transfer_export(GtkWidget *widget, CopEntry *entry);
