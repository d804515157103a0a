/* Steps on the time courses of a few voxels at once, side by side so that the loops vectorise. */
#pragma once

#include <glib.h>

enum {
    COP_LANES = 8,
    COP_FILTER_PADDING = 18, /* scans of room that filtering needs at each end */
};

typedef double CopScan[COP_LANES];

/* Removes the mean, and with `linear` the least-squares line. */
void cop_signals_detrend(CopScan *signals, gint64 scans, gboolean linear);

/* Removes what lies along `direction`, which has unit length. */
void cop_signals_remove(CopScan *signals, gint64 scans, const double *direction);

/* A Butterworth filter of order 5, run forwards and backwards as scipy.signal.sosfiltfilt runs it.
 * `cutoff` is in cycles for each scan, below a half. Needs more scans than its padding. */
void cop_signals_high_pass(CopScan *signals, gint64 scans, double cutoff);

/* Gives the root mean square of each signal. */
void cop_signals_measure(const CopScan *signals, gint64 scans, CopScan sizes);

/* Makes z-scores, with divisor n - 1. A signal of which only rounding errors are left, judged by
 * its `sizes` before cleaning, becomes 0. */
void cop_signals_standardize(CopScan *signals, gint64 scans, const CopScan sizes);
