/* What can be done from any screen. */
#pragma once

#include "ui/tui/app.h"

/* They act on the pane of the screen in front. */
extern const TuiBinding tui_common_bindings[];

/* Takes an event that the screen has left. */
void tui_commands_handle(TuiPane *screen, const TuiEvent *event);

/* Opens the sample if there is one, and else the file, with no question asked. */
void tui_open(TuiApp *app, const char *path, const CopSample *sample);

/* Offers the recent files, the samples and the current folder. */
void tui_choose_data(TuiApp *app);
