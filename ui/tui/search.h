/* Finding names. The matches become the entry's selection, so they show on all its screens. */
#pragma once

#include "app/session/selection.h"
#include "ui/tui/app.h"

/* Asks what to find on the status line, and takes `screen` to the first match. */
void tui_search_start(TuiPane *screen);

gboolean tui_search_has_matches(TuiPane *screen);
const CopIndexSet *tui_search_get_matches(TuiPane *screen, CopAxis axis);

/* For a screen's `find`: returns the position of the match that follows `from` in `direction`,
 * going round at the end, and says which it is; or -1 if the axis has none. `order` gives the index
 * at each position, or is NULL. */
gint64 tui_search_step(TuiPane *screen, CopAxis axis, const gint64 *order, gint64 from,
                       int direction);
