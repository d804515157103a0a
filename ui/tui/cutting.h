/* Moving the cut of a screen's tree. The picture must have been made. */
#pragma once

#include "ui/tui/picture.h"

/* `k` is brought within what the tree allows. */
void tui_cut_into(TuiPane *screen, CopAxis axis, gint64 k);
void tui_cut_step(TuiPane *screen, CopAxis axis, int step);

/* Both ask on the status line. */
void tui_cut_ask_count(TuiPane *screen, CopAxis axis);
void tui_cut_ask_height(TuiPane *screen, CopAxis axis);
