/* Taking over the terminal, and giving it back however the program ends. There is one to a
 * process, and only the main thread uses it. */
#pragma once

#include "ui/tui/term/event.h"

typedef void (*TuiEventFunc)(const TuiEvent *event, gpointer data);

/* Sends keys, the mouse, resizes and signals to `on_event`, from the main loop. Fails if there is
 * no terminal, or none that can show a full screen. */
gboolean tui_terminal_open(TuiEventFunc on_event, gpointer data, GError **error);
void tui_terminal_close(void);

/* Forgets what the terminal shows, so that the next frame is sent whole. */
void tui_terminal_repaint(void);
