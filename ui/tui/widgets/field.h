/* Showing and changing one parameter of a form, by its type. */
#pragma once

#include "ui/tui/widgets/form.h"

void tui_field_draw(TuiForm *form, const CopParam *param, TuiRect place, gboolean is_cursor);

/* Returns the dialog if it opens one to type in. */
TuiPane *tui_field_edit(TuiForm *form, const CopParam *param);
void tui_field_step(TuiForm *form, const CopParam *param, int step);

/* The same for the choice of operation. */
void tui_operation_edit(TuiForm *form);
void tui_operation_step(TuiForm *form, int step);

/* A value that the arrows change, between marks that can be clicked. */
void tui_field_draw_choice(TuiRect place, TuiStyle style, const char *text, gboolean is_cursor);
