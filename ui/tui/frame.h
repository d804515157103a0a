/* What surrounds every screen: the title and the tabs above it, the status and the keys below. */
#pragma once

#include "app/session/session.h"
#include "ui/tui/pane.h"

typedef struct {
    TuiRect title, tabs, body, status, own_keys, common_keys;
} TuiFrame;

/* If the terminal is too small, it says so there and returns FALSE. */
gboolean tui_frame_lay_out(TuiFrame *frame, TuiRect whole);

/* `screen` and `dialog` may be NULL. */
void tui_frame_draw_heading(const TuiFrame *frame, CopSession *session, TuiPane *screen);
void tui_frame_draw_keys(const TuiFrame *frame, TuiPane *screen, TuiPane *dialog);
