/* What a front end has open: one data set, subsets of it, the runs on them, and the forms for the
 * next of each. Use it on the main thread only; it never blocks.
 *
 * Signals: "changed" (the selection, the target, or any entry's state or cut), "progress", and
 * "departure", with a CopDeparture that the user must see before cop_session_send(). */
#pragma once

#include "app/session/departure.h"
#include "app/session/draft.h"
#include "app/session/entry.h"
#include "app/session/samples.h"
#include "app/session/targets.h"

#define COP_TYPE_SESSION (cop_session_get_type())
G_DECLARE_FINAL_TYPE(CopSession, cop_session, COP, SESSION, GObject)

CopSession *cop_session_new(void);

/* Both close what is open and start to read. A file may hold data or a result; a sample goes on
 * to run its recipe, and so does a file that holds one. */
void cop_session_open(CopSession *self, const char *path);
void cop_session_open_sample(CopSession *self, const CopSample *sample);

/* Makes part of a result's prepared matrix a data set of its own, among the runs, and runs that
 * result's operation on it. NULL indices, or none, stand for the whole axis. */
void cop_session_open_subset(CopSession *self, CopResult *result, const gint64 *rows, gint64 n_rows,
                             const gint64 *columns, gint64 n_columns, const char *title);

/* Reads the data set again with the input draft's parameters. Results stay. */
void cop_session_read_again(CopSession *self);

/* FALSE with nothing open, and for a result file whose data file is gone. */
gboolean cop_session_can_read_again(CopSession *self);

/* What the data looks like and why the proposed steps suit it, or NULL if none are proposed. A data
 * set starts with them; `use` brings them back after the user has changed the steps. */
const char *cop_session_get_proposal(CopSession *self);
gboolean cop_session_follows_proposal(CopSession *self);
void cop_session_use_proposal(CopSession *self);

/* Returns the entries that hold work which would be lost: all, or if `removed` is not NULL those
 * that cop_session_remove() would drop with it. The array references them. */
GPtrArray *cop_session_list_work(CopSession *self, CopEntry *removed);

/* Cancels every job on this machine, and forgets every entry. */
void cop_session_close(CopSession *self);

/* The operations that a run can use, in a NULL-ended array to be freed with g_free(). */
const CopOperation **cop_session_list_operations(void);

/* Makes the run draft a job of another operation. It keeps its preparation. */
void cop_session_set_operation(CopSession *self, const char *name);

/* Queues the run draft's job and selects it; or, if only the cuts have changed, cuts
 * the selected entry again. The data set must have been read; if the input draft has changed since,
 * it is read again first. While a host is chosen, the job becomes a "departure". */
void cop_session_run(CopSession *self);

/* Says how much memory the run draft's job needs, or why it cannot run. */
char *cop_session_describe_need(CopSession *self, gboolean *can_run);

/* Replaces a run that has a remedy by one that takes it. */
void cop_session_apply_remedy(CopSession *self, CopEntry *entry);

/* Cancels and forgets a run, or a subset with its runs. */
void cop_session_remove(CopSession *self, CopEntry *entry);

/* Selecting a run puts its settings in the run draft. */
void cop_session_select(CopSession *self, CopEntry *entry);

/* Cuts a tree of the selected entry into `k` clusters, or into its mask's parts if those are more.
 * The run draft follows. */
void cop_session_cut(CopSession *self, CopAxis axis, gint64 k);

/* The runs and subsets, oldest first, as CopEntry objects. */
GListModel *cop_session_get_runs(CopSession *self);

/* Each may be NULL. A job on a host never counts as running. */
CopEntry *cop_session_get_data(CopSession *self);
CopEntry *cop_session_get_selected(CopSession *self);
CopEntry *cop_session_get_running(CopSession *self);

/* What the next run works on: the selected entry's subset, or else the data set. NULL until read.
 */
CopMatrix *cop_session_get_matrix(CopSession *self);

CopDraft *cop_session_get_input_draft(CopSession *self);
CopDraft *cop_session_get_run_draft(CopSession *self);

CopTargets *cop_session_get_targets(CopSession *self);

/* The jobs on hosts, newest first, as CopRemoteRun objects. They stay when the data set closes. */
GListModel *cop_session_get_remote_runs(CopSession *self);

/* Brings that list into line with the records, and follows new jobs that have not ended. */
void cop_session_find_remote_runs(CopSession *self);

/* A message for each job that is missing from that list, because its record cannot be read. */
const GPtrArray *cop_session_get_unreadable_records(CopSession *self);

/* Whether there is any of either. */
gboolean cop_session_has_remote_runs(CopSession *self);

/* Sends a job that is ready, and selects it among the runs. */
void cop_session_send(CopSession *self, CopDeparture *departure);

/* Selects a job of the open data set among its runs. Returns FALSE if it is another data set's. */
gboolean cop_session_select_remote(CopSession *self, CopRemoteRun *remote);

/* Closes what is open, and opens the job as a result file would be. */
void cop_session_open_remote(CopSession *self, CopRemoteRun *remote);

/* What has not reached its host, and would have to wait for the next start; or NULL. */
char *cop_session_describe_unsent(CopSession *self);

/* Before the program ends: closes, and lets go of the jobs on hosts, which carry on. */
void cop_session_end(CopSession *self);
