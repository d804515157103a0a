/* The annotations of an axis that can be tracks, each with a switch and, while on, its colours. */
#pragma once

#include "ui/scene/live-scene.h"
#include <adwaita.h>

/* Adds the rows to `group`. The entry's live scene must have a scene; the rows follow it. */
void cop_track_list_fill(AdwPreferencesGroup *group, CopEntry *entry, CopAxis axis);

/* Returns the headings of the axis's annotations that `suits`, which may be NULL, accepts, after
 * `first`. Free it with g_strfreev(). */
char **cop_list_headings(const CopHeatmap *heatmap, CopAxis axis, const char *const *first,
                         gboolean (*suits)(const CopAnnotationSummary *summary));
