/* Takes a sheet out of the window, off the main thread. */
#pragma once

#include "app/session/session.h"
#include "ui/scene/sheet.h"
#include <gtk/gtk.h>

/* Copies the lines of `only`, or all if it is empty, as tab-separated text. */
void cop_sheet_copy(GtkWidget *from, CopSheet *sheet, const CopIndexSet *only);

/* Asks for a .tsv or .csv file, and writes the sheet of the selected entry to it. */
void cop_sheet_save(GtkWidget *from, CopSession *session, CopSheet *sheet);
