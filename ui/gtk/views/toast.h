#pragma once

#include <adwaita.h>

/* Shows plain text in the window of `widget`, if that is still there, in place of the text that the
 * previous call showed. */
void cop_toast(gpointer widget, const char *format, ...) G_GNUC_PRINTF(2, 3);
