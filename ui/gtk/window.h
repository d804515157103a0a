/* The frame, which puts the parts around one session. */
#pragma once

#include "app/session/session.h"
#include <adwaita.h>

#define COP_TYPE_WINDOW (cop_window_get_type())
G_DECLARE_FINAL_TYPE(CopWindow, cop_window, COP, WINDOW, AdwApplicationWindow)

CopWindow *cop_window_new(GtkApplication *application);
CopSession *cop_window_get_session(CopWindow *self);
