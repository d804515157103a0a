/* Timing the distance matrix over block sizes and thread counts, as Angeletti, Bonny and Koko
 * (2019) do in their section 5. */
#pragma once

#include "core/job.h"
#include "core/tuning.h"
#include "core/watch.h"

typedef enum {
    COP_SWEEP_BLOCK,        /* on one thread and on all, with the usual block of columns */
    COP_SWEEP_COLUMN_BLOCK, /* likewise, with the best block of rows */
    COP_SWEEP_THREADS,      /* with the best blocks, on half of the rows and on all */
    COP_N_SWEEPS,
} CopSweep;

typedef struct {
    gint64 rows; /* 0 for a number that suits the threads */
    gint64 columns;
    int repeats;
    const GArray *sizes[2]; /* gint32, rising: those to try in the first two sweeps */
} CopBenchSettings;

typedef struct {
    gint64 rows;
    CopBlocks blocks;
    int threads;
    double seconds; /* the least of the repeats */
    double gigaflops;
    double speedup, efficiency; /* against one thread */
} CopTiming;

typedef struct {
    gint64 rows, columns;
    int threads;
    const char *kernels;
    char precision[4];
    GArray *sweeps[COP_N_SWEEPS]; /* CopTiming */
    CopBlocks best;               /* on all threads */
} CopBench;

/* Times Gaussian noise. `job` is a "dist" job that gives the precision, the seed, the memory budget
 * and the most threads. */
COP_INTERNAL CopBench *cop_bench_run(const CopJob *job, const CopBenchSettings *settings,
                                     const CopWatch *watch, GError **error);
COP_INTERNAL void cop_bench_free(CopBench *bench);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopBench, cop_bench_free)
