/* The window's size, panels and style, kept in $XDG_STATE_HOME/coppice/window.ini. */
#pragma once

#include <adwaita.h>

/* Restores them before the window is shown, and stores them when it closes. */
void cop_window_state_attach(AdwApplicationWindow *window);
