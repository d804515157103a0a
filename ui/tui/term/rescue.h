/* Restoring the terminal after a crash, or an exit() in a library, when ncurses cannot be called.
 * It also holds back standard error, which would write over the screen, until the end. */
#pragma once

#include <glib.h>
#include <termios.h>

/* `modes` are those to go back to, and `farewell` is what the terminal must be sent. */
void tui_rescue_install(const struct termios *modes, const char *farewell);
void tui_rescue_uninstall(void);

/* Says whether the terminal is taken over at present. */
void tui_rescue_arm(gboolean is_armed);
