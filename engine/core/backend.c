#include "core/backend.h"

#include "core/memory.h"
#include "cpu/cpu.h"
#include "cuda/load.h"
#include "parallel/device.h"
#include "remote/config.h"
#include "remote/launch.h"
#include <math.h>
#include <pthread.h>

#define MALLOC_ARENA_BYTES 0x1p26 /* what glibc maps for each thread that allocates */
#define THREADS_SHARE_OF_ADDRESS_SPACE 0.25

static const char *const backend_names[] = {"cpu", "cuda", "mpi", NULL};
static const char *const device_names[] = {"cpu", "cuda", NULL};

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
     .unset_title = "Automatic",
     .only_if = "backend=mpi",
     .help = "How many MPI processes to start; one for each core by default. A simulated product "
             "has 4."},
    {.name = "device",
     .title = "Device",
     .type = COP_PARAM_CHOICE,
     .choices = device_names,
     .fallback = "cpu",
     .only_if = "backend=mpi",
     .help = "What each rank computes on; with cuda, the ranks of a machine share out its GPUs."},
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
     .help = "Seeds what is drawn at random: the starts of k-means, and samples."},
    {.name = "record-trace",
     .title = "Record a trace",
     .type = COP_PARAM_FLAG,
     .advanced = TRUE,
     .help = "Keep in the result who sent how much to whom, and when, as writing a trace does."},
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

static gboolean has_cpu(void)
{
    return TRUE;
}

static gboolean has_mpi(void)
{
    return COP_HAVE_MPI;
}

const CopBackend *cop_backends(void)
{
    static const CopBackend backends[] = {
        {"cpu", "This computer", probe_cpu, has_cpu},
        {"cuda", "NVIDIA GPU", cop_cuda_probe, cop_cuda_is_built},
        {"mpi", "MPI ranks", cop_launch_probe, has_mpi},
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

gboolean cop_backend_uses_gpu(const CopJob *job)
{
    const char *backend = cop_job_get(job, "backend");
    return g_str_equal(g_str_equal(backend, "mpi") ? cop_job_get(job, "device") : backend, "cuda");
}

static const CopDevice *chosen_device(const CopJob *job, GError **error)
{
    if (!cop_backend_uses_gpu(job))
        return chosen_cpu_device(error);
    const CopDevice *device = cop_cuda_device(error);
    if (device == NULL)
        g_prefix_error(error, "the cuda back end is unavailable: ");
    return device;
}

const CopDevice *cop_backend_get_device(const CopJob *job)
{
    const CopDevice *device = chosen_device(job, NULL);
    return device != NULL ? device : cop_cpu_device(NULL, NULL);
}

static double address_space_of_a_thread(void)
{
    pthread_attr_t defaults;
    size_t stack = 0;
    if (pthread_attr_init(&defaults) == 0) {
        pthread_attr_getstacksize(&defaults, &stack);
        pthread_attr_destroy(&defaults);
    }
    return (double)stack + MALLOC_ARENA_BYTES;
}

/* Threads map far more than they touch, which counts under `ulimit -v`, and OpenMP ends the process
 * if it cannot start one. */
static void fit_threads_to_address_space(const CopJob *job, CopContext *context)
{
    double left = cop_address_space_left();
    if (isnan(left))
        return;
    double each = address_space_of_a_thread();
    double most = 1 + floor(THREADS_SHARE_OF_ADDRESS_SPACE * left / each);
    if (context->threads > most) {
        if (cop_job_is_set(job, "threads"))
            cop_context_warn(context, "`ulimit -v` leaves room for only %d of the %d threads",
                             (int)most, context->threads);
        context->threads = (int)most;
    }
    context->budget = fmin(context->budget, left - (context->threads - 1) * each);
}

void cop_backend_configure_here(const CopJob *job, CopContext *context)
{
    if (cop_job_is_set(job, "threads"))
        context->threads = (int)cop_job_get_int(job, "threads");
    fit_threads_to_address_space(job, context);
    guint64 budget = 0;
    if (cop_job_is_set(job, "max-memory") &&
        cop_parse_size(cop_job_get(job, "max-memory"), &budget) &&
        (double)budget < context->budget) {
        context->budget = (double)budget;
        context->budget_was_given = TRUE;
    }
    context->device = cop_backend_get_device(job);
}

gboolean cop_backend_configure(const CopJob *job, CopContext *context, GError **error)
{
    cop_backend_configure_here(job, context);
    return chosen_device(job, error) != NULL;
}
