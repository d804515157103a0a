/* The ways to open and close data: the file chooser, recent files, samples and drops. Each asks
 * before unsaved results are lost. */
#pragma once

#include "ui/gtk/window.h"

/* Adds the actions open, open-folder, open-path, open-sample and close-data. */
void cop_opener_add_actions(CopWindow *window);

void cop_opener_accept_drops(GtkWidget *zone, AdwToastOverlay *toasts);

/* Gives the button a menu of the other ways to open. */
void cop_opener_fill_menu(AdwSplitButton *button);
