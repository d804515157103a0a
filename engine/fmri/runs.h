/* The images that a job joins in time. Only the first stays open, as there may be hundreds. */
#pragma once

#include "fmri/clean.h"
#include "fmri/stream.h"

typedef struct {
    char *path;
    CopNiftiHeader header;
    gint64 scans; /* that are kept */
    CopCleaner *cleaner;
} CopRun;

typedef struct {
    CopImage *first; /* its header and name stand for all */
    gboolean is_first_read;
    CopRun *runs;
    guint count;
    gint64 dropped; /* volumes at the start of each */
    gint64 scans;   /* in all */
    CopType type;   /* the narrowest that holds them all */
} CopRuns;

/* Reads every header and table of confounds, so that a fault shows before the long work. */
CopRuns *cop_runs_open(CopSource *source, const CopJob *job, CopContext *context, GError **error);
void cop_runs_free(CopRuns *runs);

/* The bytes that a pass over any of them needs to work in. */
double cop_runs_estimate_pass(const CopRuns *runs, gint64 rows, const CopSmoother *smoother,
                              int threads);

gboolean cop_runs_pass(CopRuns *runs, guint index, const CopPass *pass, CopContext *context,
                       GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopRuns, cop_runs_free)
