/* What the session's files share: session.c keeps the entries and the selection, session-reading.c
 * reads the data set, session-runs.c makes runs from the draft, and session-remote.c keeps the jobs
 * on hosts. */
#pragma once

#include "app/session/proposal.h"
#include "app/session/session.h"

struct _CopSession {
    GObject parent_instance;
    CopEntry *data;
    const CopSample *sample; /* NULL for the user's own file */
    gboolean runs_once_read;
    gboolean is_recutting; /* from the run draft, which then needs no telling */
    CopProposal proposal;
    GListStore *runs;
    CopEntry *selected; /* the data set or one of the runs */
    CopDraft *input_draft, *run_draft;
    CopTargets *targets;
    GListStore *remote_runs;
    GPtrArray *unreadable_records;
    gboolean has_ended;
};

/* The data set that the selected entry is, or works on. */
CopEntry *cop_session_get_source(CopSession *self);

/* Puts a job's settings, or the defaults if it is NULL, in the run draft. */
void cop_session_load_settings(CopSession *self, const CopJob *job);

/* Keeps them for when `source` is next selected. */
void cop_session_keep_settings(CopEntry *source, const CopJob *job);

/* Start and stop following an entry's signals. Abandoning also cancels it. */
void cop_session_watch(CopSession *self, CopEntry *entry);
void cop_session_abandon(CopSession *self, CopEntry *entry);

void cop_session_advance_queue(CopSession *self);
void cop_session_add_run(CopSession *self, CopEntry *run);

/* Runs the draft here; or if `host` is not NULL, offers to send it there. */
void cop_session_queue_draft(CopSession *self, const CopHost *host);

/* Makes `data`, which it takes over, the data set, and starts it. */
void cop_session_start_data(CopSession *self, CopEntry *data);
