#include "core/backend.h"

#include "cpu/cpu.h"
#include "parallel/device.h"
#include <math.h>

static const char *const backend_names[] = {"cpu", "cuda", "mpi", NULL};

const CopParam cop_run_params[] = {
    {.name = "backend",
     .title = "Run on",
     .type = COP_PARAM_CHOICE,
     .choices = backend_names,
     .fallback = "cpu",
     .help = "Where the job runs."},
    {.name = "threads",
     .title = "Threads",
     .type = COP_PARAM_INT,
     .placeholder = "N",
     .minimum = 1,
     .maximum = 1024,
     .unset_title = "All cores",
     .help = "How many threads to use; all allowed cores by default."},
    {.name = "ranks",
     .title = "Ranks",
     .type = COP_PARAM_INT,
     .placeholder = "N",
     .minimum = 1,
     .maximum = 1 << 20,
     .only_if = "backend=mpi",
     .help = "How many MPI processes to start."},
    {.name = "max-memory",
     .title = "Memory budget",
     .type = COP_PARAM_SIZE,
     .placeholder = "SIZE",
     .unset_title = "All available",
     .help = "The most memory to use, such as 2G; what is available by default."},
    {.name = "seed",
     .title = "Seed",
     .type = COP_PARAM_INT,
     .placeholder = "N",
     .fallback = "0",
     .minimum = 0,
     .maximum = INFINITY,
     .advanced = TRUE,
     .help = "Seeds operations that draw random numbers; hierarchical clustering draws none."},
    {0},
};

static const CopDevice *chosen_cpu_device(GError **error)
{
    return cop_cpu_device(g_getenv("COPPICE_ISA"), error);
}

static char *probe_cpu(GError **error)
{
    const CopDevice *device = chosen_cpu_device(error);
    int threads = cop_cpu_count();
    if (device == NULL)
        return NULL;
    return g_strdup_printf("%d thread%s, %s", threads, threads == 1 ? "" : "s", device->name);
}

static char *probe_absent(GError **error)
{
    g_set_error(error, COP_ERROR, COP_ERROR_UNAVAILABLE, "not part of this version of Coppice");
    return NULL;
}

const CopBackend *cop_backends(void)
{
    static const CopBackend backends[] = {
        {"cpu", "This computer", probe_cpu},
        {"cuda", "NVIDIA GPU", probe_absent},
        {"mpi", "MPI ranks", probe_absent},
        {0},
    };
    return backends;
}

gboolean cop_backend_check(const CopJob *job, GError **error)
{
    const CopBackend *backend = &cop_backends()[cop_job_get_choice(job, "backend")];
    g_autofree char *description = backend->probe(error);
    if (description == NULL)
        g_prefix_error(error, "the %s back end is unavailable: ", backend->name);
    return description != NULL;
}

gboolean cop_backend_configure(const CopJob *job, CopContext *context, GError **error)
{
    if (cop_job_is_set(job, "threads"))
        context->threads = (int)cop_job_get_int(job, "threads");
    guint64 budget = 0;
    if (cop_job_is_set(job, "max-memory") &&
        cop_parse_size(cop_job_get(job, "max-memory"), &budget) &&
        (double)budget < context->budget) {
        context->budget = (double)budget;
        context->budget_was_given = TRUE;
    }
    context->device = chosen_cpu_device(error);
    return context->device != NULL;
}
