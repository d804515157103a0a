/* The heatmap options that the user has chosen for an entry.
 *
 * Signal: "changed". */
#pragma once

#include "app/session/entry.h"
#include "app/session/heatmap-options.h"

#define COP_TYPE_APPEARANCE (cop_appearance_get_type())
G_DECLARE_FINAL_TYPE(CopAppearance, cop_appearance, COP, APPEARANCE, GObject)

/* The entry, which must be done, owns it. It starts as the result file had it. */
CopAppearance *cop_appearance_of(CopEntry *entry);

/* Returns the entry's result with this appearance, as it is to be saved. The caller owns it. */
CopResult *cop_appearance_dress(CopEntry *entry);

/* The table never changes: reference it to use it on a thread. */
GHashTable *cop_appearance_get_options(CopAppearance *self);

/* References `options`; NULL restores the defaults. */
void cop_appearance_set_options(CopAppearance *self, GHashTable *options);

/* As cop_heatmap_options_put(). */
gboolean cop_appearance_set(CopAppearance *self, const char *name, const char *value,
                            GError **error);
