/* Asking what to write from an entry and where, and writing it. */
#pragma once

#include "ui/tui/app.h"

/* `entry` must be done. */
void tui_export_choose(TuiApp *app, CopEntry *entry);

/* After the terminal is closed: lets the files under way be finished. Fails if one is not. */
gboolean tui_export_wait(TuiApp *app, GError **error);
