/* Marks the cell under the pointer, and shows its row, column and value on a card beside it. */
#pragma once

#include "ui/scene/scene.h"
#include <gtk/gtk.h>

#define COP_TYPE_HOVER_LAYER (cop_hover_layer_get_type())
G_DECLARE_FINAL_TYPE(CopHoverLayer, cop_hover_layer, COP, HOVER_LAYER, GtkWidget)

void cop_hover_layer_show(CopHoverLayer *self, const CopScene *scene, CopPoint pointer);
void cop_hover_layer_hide(CopHoverLayer *self);
