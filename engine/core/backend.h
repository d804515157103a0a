/* The places where a job can run, and why one cannot be used. */
#pragma once

#include "core/context.h"
#include "core/job.h"
#include "data/matrix.h"

typedef struct {
    const char *name;  /* the value of `backend` */
    const char *title; /* "This computer" */

    /* Returns a description ("2 threads, avx2"), or NULL with the reason why it is unavailable. */
    char *(*probe)(GError **error);

    /* Whether this installation has it, although this machine may lack what it needs. */
    gboolean (*is_built)(void);
} CopBackend;

/* Ends with an entry that has no name. */
COP_INTERNAL const CopBackend *cop_backends(void);

/* The parameters of COP_SECTION_RUN. */
extern const CopParam cop_run_params[];

/* The two halves of cop_job_check(): what holds on any machine, and what this one must have. */
COP_INTERNAL gboolean cop_job_check_values(const CopJob *job, GError **error);
gboolean cop_backend_check(const CopJob *job, GError **error);

gboolean cop_backend_uses_gpu(const CopJob *job);

/* The device that an estimate should ask: the job's, or the CPU if that is not on this machine. */
const CopDevice *cop_backend_get_device(const CopJob *job);

/* Gives `context` the job's device, threads and memory budget. */
gboolean cop_backend_configure(const CopJob *job, CopContext *context, GError **error);

/* The same for more work on a result, which may have been made on another machine's GPU. */
void cop_backend_configure_here(const CopJob *job, CopContext *context);

/* Runs a checked job in a context that is already configured, as one of its ranks. */
CopResult *cop_job_run_in(const CopJob *job, CopContext *context, GError **error);

/* Returns the peak bytes of one of `ranks`, on any machine, for an input of that shape. */
double cop_job_estimate_rank(const CopJob *job, CopShape shape, int ranks, int threads,
                             double budget);
