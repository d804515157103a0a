/* One entry of the sidebar. */
#pragma once

#include "app/session/entry.h"
#include <adwaita.h>

#define COP_TYPE_ENTRY_ROW (cop_entry_row_get_type())
G_DECLARE_FINAL_TYPE(CopEntryRow, cop_entry_row, COP, ENTRY_ROW, GtkListBoxRow)

GtkWidget *cop_entry_row_new(CopEntry *entry, gboolean is_data);
CopEntry *cop_entry_row_get_entry(CopEntryRow *self);
