#include "tests/support/places.h"

#include "core/backend.h"
#include "cpu/cpu.h"
#include "parallel/communicator.h"
#include <pthread.h>
#include <string.h>

#define MOST_RANKS 8

extern const CopKernels cop_kernels_emulated;

const CopDevice *const *all_devices(void)
{
    static const char *const names[] = {"portable", "sse2", "avx2", "avx512"};
    static const CopDevice *devices[G_N_ELEMENTS(names) + 2];
    static CopCpuDevice emulated;
    gsize count = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(cop_cpu_device(names[i], NULL)->name, names[i]))
            devices[count++] = cop_cpu_device(names[i], NULL);

    emulated = (CopCpuDevice){*cop_cpu_device(NULL, NULL), &cop_kernels_emulated};
    emulated.device.name = "emulated-avx512";
    emulated.device.arithmetic = &cop_kernels_emulated.arithmetic;
    devices[count] = &emulated.device;
    return devices;
}

typedef struct {
    pthread_barrier_t barrier;
    gboolean votes[MOST_RANKS];
    char *buffers[MOST_RANKS];
} Meeting;

typedef struct {
    CopCommunicator communicator;
    Meeting *meeting;
    const CopJob *job;
    Place place;
    CopResult *result;
    GError *error;
} Rank;

static gboolean all_ranks(const CopCommunicator *self, gboolean ok)
{
    Meeting *meeting = ((const Rank *)self)->meeting;
    meeting->votes[self->rank] = ok;
    pthread_barrier_wait(&meeting->barrier);
    for (int rank = 0; rank < self->size; rank++)
        ok = ok && meeting->votes[rank];
    pthread_barrier_wait(&meeting->barrier);
    return ok;
}

static void gather_shares(const CopCommunicator *self, void *items, gint64 count, gsize item_size)
{
    Meeting *meeting = ((const Rank *)self)->meeting;
    meeting->buffers[self->rank] = items;
    pthread_barrier_wait(&meeting->barrier);
    for (int rank = 0; rank < self->size; rank++) {
        gsize start = (gsize)cop_share_start(self, rank, count) * item_size;
        gsize end = (gsize)cop_share_start(self, rank + 1, count) * item_size;
        if (rank != self->rank)
            memcpy((char *)items + start, meeting->buffers[rank] + start, end - start);
    }
    pthread_barrier_wait(&meeting->barrier);
}

static gpointer run_rank(gpointer data)
{
    Rank *rank = data;
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(CopContext) context = cop_context_new(NULL, NULL, cancellable);
    g_assert_true(cop_backend_configure(rank->job, context, NULL));
    context->device = rank->place.device;
    context->threads = rank->place.threads;
    context->communicator = &rank->communicator;
    if (rank->place.cancelled_rank == rank->communicator.rank + 1)
        g_cancellable_cancel(cancellable);
    rank->result = cop_job_run_in(rank->job, context, &rank->error);
    return NULL;
}

static void assert_same_tree(const CopResult *a, const CopResult *b, const char *name)
{
    gint64 rows = 0, other_rows = 0;
    const double *tree = cop_result_get_array(a, name, COP_TYPE_F64, &rows, NULL);
    const double *other = cop_result_get_array(b, name, COP_TYPE_F64, &other_rows, NULL);
    g_assert_cmpmem(tree, rows * 4 * sizeof *tree, other, other_rows * 4 * sizeof *other);
}

CopResult *run_at(const CopJob *job, Place place, GError **error)
{
    g_assert_true(place.ranks >= 1 && place.ranks <= MOST_RANKS);
    Meeting meeting;
    pthread_barrier_init(&meeting.barrier, NULL, (guint)place.ranks);
    Rank ranks[MOST_RANKS] = {0};
    GThread *threads[MOST_RANKS] = {0};
    for (int r = 0; r < place.ranks; r++) {
        ranks[r] =
            (Rank){{r, place.ranks, all_ranks, gather_shares}, &meeting, job, place, NULL, NULL};
        threads[r] = r > 0 ? g_thread_new("rank", run_rank, &ranks[r]) : NULL;
    }
    run_rank(&ranks[0]);
    for (int r = 1; r < place.ranks; r++) {
        g_thread_join(threads[r]);
        g_assert_true((ranks[r].result != NULL) == (ranks[0].result != NULL));
        g_assert_true((ranks[r].result != NULL) != (ranks[r].error != NULL));
        if (ranks[r].result != NULL) {
            assert_same_tree(ranks[0].result, ranks[r].result, "row_tree");
            assert_same_tree(ranks[0].result, ranks[r].result, "column_tree");
        }
        g_clear_pointer(&ranks[r].result, cop_result_unref);
        g_clear_error(&ranks[r].error);
    }
    pthread_barrier_destroy(&meeting.barrier);
    if (ranks[0].error != NULL)
        g_propagate_error(error, ranks[0].error);
    return ranks[0].result;
}
