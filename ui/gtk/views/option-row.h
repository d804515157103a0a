/* A row of a form that edits one heatmap option, and follows it when it changes elsewhere. */
#pragma once

#include "app/session/appearance.h"
#include <adwaita.h>

/* With `choices`, or for a parameter that has its own, it has a list; otherwise a field. A list
 * starts with the unset value where there is one. The row of a sort can reverse it too. */
GtkWidget *cop_option_row_new(CopAppearance *appearance, const char *name,
                              const char *const *choices);
