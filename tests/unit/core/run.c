#include "core/result.h"
#include "tests/support/shapes.h"
#include <math.h>
#include <string.h>

static const char *const plans[][4] = {
    {"ward", "euclidean", "auto", "rounds"},
    {"average", "correlation", "auto", "rounds"},
    {"weighted", "sqeuclidean", "auto", "rounds"},
    {"single", "euclidean", "auto", "boruvka"},
    {"single", "chebyshev", "auto", "boruvka"},
    {"median", "euclidean", "auto", "greedy"},
    {"complete", "euclidean", "auto", "reduced-triangle"},
    {"average", "cityblock", "auto", "triangle"},
    {"ward", "euclidean", "matrix", "matrix"},
};

static CopJob *job_on_blobs(int rows, int columns, const char *const *plan)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Sample sample = sample_new(SHAPE_BLOBS, rows, columns, random);
    CopJob *job =
        sample_job(&sample, "linkage", plan[0], "metric", plan[1], "algorithm", plan[2], NULL);
    g_free(sample.values);
    return job;
}

static const char *plan_of(const CopResult *result)
{
    return json_object_get_string_member(cop_result_get_summary(result), "algorithm");
}

static void keep_event(CopEvent *event, gpointer events)
{
    g_ptr_array_add(events, cop_event_ref(event));
}

static void test_events(void)
{
    for (gsize p = 0; p < G_N_ELEMENTS(plans); p++) {
        g_autoptr(CopJob) job = job_on_blobs(1500, 10, plans[p]);
        g_autoptr(GPtrArray) events =
            g_ptr_array_new_with_free_func((GDestroyNotify)cop_event_unref);
        g_autoptr(CopResult) result = cop_job_run(job, keep_event, events, NULL, NULL);
        g_assert_cmpstr(plan_of(result), ==, plans[p][3]);

        guint64 estimate = 0;
        for (guint i = 1; i < events->len; i++) {
            const CopEvent *event = events->pdata[i], *before = events->pdata[i - 1];
            estimate = MAX(estimate, cop_event_get_bytes(event));
            if (g_str_equal(cop_event_get_phase(event), "cluster rows"))
                g_assert_cmpuint(estimate, >, sizeof(double) * 1500 * 10);
            if (g_str_equal(cop_event_get_phase(event), cop_event_get_phase(before)))
                g_assert_cmpfloat(cop_event_get_fraction(event), >=,
                                  cop_event_get_fraction(before));
        }
        g_assert_cmpint(cop_event_get_kind(events->pdata[events->len - 1]), ==, COP_EVENT_DONE);
    }
}

typedef struct {
    GCancellable *cancellable;
    gulong delay;
} Canceller;

static gpointer cancel_later(gpointer data)
{
    const Canceller *canceller = data;
    g_usleep(canceller->delay);
    g_cancellable_cancel(canceller->cancellable);
    return NULL;
}

/* Under the sanitizers, this also shows that no way out leaks or touches freed memory. */
static void test_cancelling(void)
{
    for (gsize p = 0; p < G_N_ELEMENTS(plans) * 2; p++) {
        g_autoptr(CopJob) job = job_on_blobs(1500, p % 2 == 0 ? 4 : 10, plans[p / 2]);
        g_autoptr(CopResult) result = NULL;
        for (gulong delay = 0; result == NULL; delay = delay * 2 + 300) {
            g_autoptr(GCancellable) cancellable = g_cancellable_new();
            if (delay == 0)
                g_cancellable_cancel(cancellable);
            Canceller canceller = {cancellable, delay};
            GThread *thread = g_thread_new("cancel", cancel_later, &canceller);
            g_autoptr(GError) error = NULL;
            result = cop_job_run(job, NULL, NULL, cancellable, &error);
            g_thread_join(thread);
            if (result == NULL || delay == 0)
                g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
        }
        g_autoptr(CopResult) undisturbed = cop_job_run(job, NULL, NULL, NULL, NULL);
        g_assert_cmpmem(cop_result_get_array(result, "row_tree", COP_TYPE_F64, NULL, NULL),
                        1499 * sizeof(CopMerge),
                        cop_result_get_array(undisturbed, "row_tree", COP_TYPE_F64, NULL, NULL),
                        1499 * sizeof(CopMerge));
    }
}

static void test_budget(void)
{
    /* The whole triangle of 3,000 rows takes 34 MiB. */
    g_autoptr(CopJob) job = job_on_blobs(3000, 7, (const char *[]){"average", "cityblock", "auto"});
    cop_job_set(job, "threads", "2", NULL);
    cop_job_set(job, "max-memory", "20M", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(CopResult) result = cop_job_run(job, NULL, NULL, NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(plan_of(result), ==, "reduced-triangle");

    cop_job_set(job, "algorithm", "matrix", NULL);
    g_assert_null(cop_job_run(job, NULL, NULL, NULL, &error));
    g_assert_error(error, COP_ERROR, COP_ERROR_MEMORY);
    g_assert_nonnull(strstr(error->message, "--max-memory is 20.0 MiB"));
}

static void test_early_merges_that_leave_too_much(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Sample sample = sample_new(SHAPE_NOISE, 3000, 40, random);
    g_autoptr(CopJob) job =
        sample_job(&sample, "linkage", "average", "threads", "2", "max-memory", "9M", NULL);
    g_free(sample.values);
    g_autoptr(GError) error = NULL;
    g_assert_null(cop_job_run(job, NULL, NULL, NULL, &error));
    g_assert_error(error, COP_ERROR, COP_ERROR_MEMORY);
    g_assert_nonnull(strstr(error->message, "after the early merges"));
}

static void test_hopeless_early_merges(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Sample sample = sample_new(SHAPE_NOISE, 12000, 30, random);
    g_autoptr(CopJob) job = sample_job(&sample, "linkage", "complete", "metric", "cityblock",
                                       "threads", "2", "max-memory", "100M", NULL);
    g_free(sample.values);
    g_autoptr(GError) error = NULL;
    g_assert_null(cop_job_run(job, NULL, NULL, NULL, &error));
    g_assert_error(error, COP_ERROR, COP_ERROR_MEMORY);
    g_assert_nonnull(strstr(error->message, "an estimated"));
}

static void assert_refused(double *values, const char *metric, CopError code, const char *words)
{
    g_autoptr(CopJob) job =
        sample_job(&(Sample){3, 3, values}, "linkage", "average", "metric", metric, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_null(cop_job_run(job, NULL, NULL, NULL, &error));
    g_assert_error(error, COP_ERROR, (int)code);
    g_assert_true(g_pattern_match_simple(words, error->message));
}

static void test_undefined_distances(void)
{
    assert_refused((double[]){1, 2, 3, .1, .1, .1, 3, 1, 2}, "correlation", COP_ERROR_CONSTANT_ROW,
                   "row 2 is constant*--drop-constant*");
    assert_refused((double[]){1, 2, 3, 2, 2, 2, 0, 0, 0}, "cosine", COP_ERROR_CONSTANT_ROW,
                   "row 3 is all zeros*");
    assert_refused((double[]){1, 2, 3, 1, NAN, NAN, NAN, 1, 2}, "euclidean", COP_ERROR_INPUT,
                   "row 2 and row 3 have no column*--impute mean*");
    assert_refused((double[]){.1, .1, 3, 1, 2, NAN, 3, 1, 2}, "correlation", COP_ERROR_INPUT,
                   "row 1 and row 2 share only 2 columns*");
    assert_refused((double[]){1, 2, 3, 1, INFINITY, 3, 3, 1, 2}, "euclidean", COP_ERROR_INPUT,
                   "row 2, column 2 is infinite");
    assert_refused((double[]){1e300, 2, 3, 1, 2, 3, 3, 1, 2}, "sqeuclidean", COP_ERROR_INPUT,
                   "*too large*");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/run/events/estimate-first-then-rise-and-end", test_events);
    g_test_add_func("/run/cancel/is-clean-at-any-moment", test_cancelling);
    g_test_add_func("/run/budget/picks-a-leaner-plan-or-refuses", test_budget);
    g_test_add_func("/run/budget/is-checked-after-early-merges",
                    test_early_merges_that_leave_too_much);
    g_test_add_func("/run/budget/refuses-hopeless-early-merges-from-a-sample",
                    test_hopeless_early_merges);
    g_test_add_func("/run/undefined-distances/are-named-with-the-way-out",
                    test_undefined_distances);
    return g_test_run();
}
