/* A few lines of text that follow the pointer. Put it in an overlay. */
#pragma once

#include "ui/scene/geometry.h"
#include <gtk/gtk.h>

#define COP_TYPE_CARD (cop_card_get_type())
G_DECLARE_FINAL_TYPE(CopCard, cop_card, COP, CARD, GtkWidget)

/* `point` is in `widget`. Returns FALSE if the pointer has not moved: GTK repeats the last motion
 * after each layout, which the card itself causes. */
gboolean cop_card_move(CopCard *self, GtkWidget *widget, CopPoint point);

/* The first line of `text` is bold. NULL hides it. */
void cop_card_show(CopCard *self, const char *text);
void cop_card_hide(CopCard *self);
