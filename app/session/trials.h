/* The same join run in several ways, to compare the methods, k and the optimisations. */
#pragma once

#include "core/neighbourhood.h"

typedef enum {
    COP_TRIAL_WAITING,
    COP_TRIAL_RUNNING,
    COP_TRIAL_DONE,
    COP_TRIAL_GAVE_UP, /* after `seconds`, far behind the fastest */
    COP_TRIAL_FAILED,  /* for want of memory, say */
} CopTrialState;

/* Plain data, which may be copied to another thread. */
typedef struct {
    const char *group, *title;
    const char *algorithm;
    const char *off; /* the flag that switches an optimisation off, or NULL */
    int k;           /* 0 for automatic */
    CopTrialState state;
    double seconds;
    gint64 candidates, pairs;
} CopTrial;

/* Returns the CopTrial that suit a result with a distance, all waiting. */
GArray *cop_trials_new(const CopResult *result);

/* How many seconds the next trial may take. */
double cop_trials_get_patience(const GArray *trials);

/* Counts the result's pairs in the trial's way. It fails only if it is cancelled. */
gboolean cop_trial_run(CopTrial *trial, const CopResult *result, double patience,
                       GCancellable *cancellable, GError **error);

/* "ε = 0.5: 1,234 pairs in each of 15 runs" */
char *cop_trials_describe(const GArray *trials, const CopResult *result);
