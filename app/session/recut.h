/* Telling a job that needs no clustering, because an entry already has its trees. */
#pragma once

#include "app/session/draft.h"
#include "app/session/entry.h"

/* Whether `job` differs from what `entry` shows in its cuts, and in nothing else. If so,
 * `cuts` gives each axis its new number as cop_entry_set_cut() takes it, or 0 for no change. */
gboolean cop_recut_plan(CopEntry *entry, const CopJob *job, gint64 cuts[2]);

/* Puts the entry's present cut of `axis` in the draft, if that clusters the axis. */
void cop_recut_show(CopEntry *entry, CopAxis axis, CopDraft *draft);
