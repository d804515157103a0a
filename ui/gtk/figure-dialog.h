/* Asks for a figure's format, size and resolution beside a preview, and saves it. */
#pragma once

#include "app/session/session.h"
#include "ui/scene/figure.h"
#include <gtk/gtk.h>

/* Takes over `request`, which is about the selected entry. `from` is as for cop_save_as(). */
void cop_figure_dialog_present(GtkWidget *from, CopSession *session, CopFigureRequest *request);
