/* Decoding keys, mouse reports and pasted text. */
#pragma once

#include "ui/tui/term/event.h"

void tui_input_start(void);

/* Returns FALSE if no input is waiting. The caller frees the event's text. */
gboolean tui_input_read(TuiEvent *event);
