/* The control for one parameter's value: a switch, a list, a field or a file button.
 *
 * Signal: "changed", when the user has given another value, or text that is not allowed. */
#pragma once

#include "core/param.h"
#include <adwaita.h>

#define COP_TYPE_PARAM_EDITOR (cop_param_editor_get_type())
G_DECLARE_FINAL_TYPE(CopParamEditor, cop_param_editor, COP, PARAM_EDITOR, GtkBox)

/* Without `can_unset`, a list or a file button offers no way to leave the parameter unset. */
CopParamEditor *cop_param_editor_new(const CopParam *param, gboolean can_unset);

/* The last value that was allowed, in its canonical spelling, or NULL if it is unset. */
const char *cop_param_editor_get_value(CopParamEditor *self);
void cop_param_editor_set_value(CopParamEditor *self, const char *value);

/* Why the text in the field is not allowed, or NULL. */
const GError *cop_param_editor_get_error(CopParamEditor *self);

/* Gives a field a list of values to pick from. With NULL, or none, it has no list. */
void cop_param_editor_set_suggestions(CopParamEditor *self, const char *const *values);

/* The switch, list, field or button itself. */
GtkWidget *cop_param_editor_get_control(CopParamEditor *self);
