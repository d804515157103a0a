/* One job in a session, from waiting to its result: reading the data set, or a run on it.
 *
 * Signals, all on the main thread: "changed" (the state or a cut) and "progress". */
#pragma once

#include "core/job.h"

typedef enum {
    COP_ENTRY_WAITING,
    COP_ENTRY_RUNNING,
    COP_ENTRY_DONE,
    COP_ENTRY_FAILED,
    COP_ENTRY_CANCELLED,
} CopEntryState;

#define COP_TYPE_ENTRY (cop_entry_get_type())
G_DECLARE_FINAL_TYPE(CopEntry, cop_entry, COP, ENTRY, GObject)

/* Copies `job`. An "info" job whose file is a result file gives the result in that file. */
CopEntry *cop_entry_new(const CopJob *job, const char *title);

/* Runs a waiting entry on another thread. */
void cop_entry_start(CopEntry *self);

/* Stops an entry that waits or runs; a running one stays so until its thread has let go. */
void cop_entry_cancel(CopEntry *self);
gboolean cop_entry_is_stopping(CopEntry *self);

const char *cop_entry_get_title(CopEntry *self);
const CopJob *cop_entry_get_job(CopEntry *self);
CopEntryState cop_entry_get_state(CopEntry *self);

/* Each is NULL until there is one. */
CopResult *cop_entry_get_result(CopEntry *self);
const GError *cop_entry_get_error(CopEntry *self);
const CopEvent *cop_entry_get_progress(CopEntry *self);
const char *cop_entry_get_warnings(CopEntry *self); /* one to a line */

/* Whether the result came from a result file whose own data file is still there. */
gboolean cop_entry_has_source_file(CopEntry *self);

/* The number of clusters that the user has chosen for an axis since the run, where 1 means no cut;
 * or 0 while the result's own cut stands. */
gint64 cop_entry_get_cut(CopEntry *self, CopAxis axis);
void cop_entry_set_cut(CopEntry *self, CopAxis axis, gint64 k);
