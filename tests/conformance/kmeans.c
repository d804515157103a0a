/* Each device's nearest centres against trying them all, and whole runs against one another. */
#include "parallel/device.h"
#include "tests/support/places.h"
#include "tests/support/shapes.h"
#include <math.h>
#include <string.h>

static const int widths[] = {1, 2, 3, 8, 13, 40};

static gint32 try_all_centres(const CopDevice *device, const double *point, const double *centres,
                              int k, int columns)
{
    gint32 nearest = 0;
    double least = INFINITY;
    for (gint32 c = 0; c < k; c++) {
        double gap = device->arithmetic->squared_gap(point, NULL, centres + (gint64)c * columns,
                                                     NULL, columns);
        nearest = gap < least ? c : nearest;
        least = fmin(least, gap);
    }
    return nearest;
}

/* Centres jump onto points, which makes ties, or creep towards them, which tests the margins. */
static void move_some_centres(const CopRows *points, double *centres, int k, double chance,
                              GRand *random)
{
    static const double shares[] = {1, 0.5, 1e-2, 1e-5, 1e-9};
    double share = chance == 1 ? 1 : shares[g_rand_int_range(random, 0, G_N_ELEMENTS(shares))];
    for (int c = 0; c < k; c++) {
        const double *point = cop_rows_at(points, g_rand_int_range(random, 0, points->count));
        double *centre = centres + c * points->dimensions;
        if (g_rand_double(random) > chance)
            continue;
        for (int j = 0; j < points->dimensions; j++)
            centre[j] = (1 - share) * centre[j] + share * point[j];
    }
}

static void check_assigner(const CopDevice *device, const Sample *sample, int k, GRand *random)
{
    CopRows points = {sample->values, sample->rows, sample->columns};
    double largest = 0;
    for (int i = 0; i < sample->rows * sample->columns; i++)
        largest = fmax(largest, fabs(sample->values[i]));
    g_autoptr(CopContext) context = cop_context_new(NULL, NULL, NULL);
    context->device = device;
    context->threads = g_rand_int_range(random, 1, 4);
    g_autoptr(CopAssigner) assigner = device->assigner_new(&points, k, 2 * largest, context, NULL);
    g_autofree double *centres = g_new0(double, (gsize)k * sample->columns);

    for (int step = 0; step < 8; step++) {
        move_some_centres(&points, centres, k, step == 0 ? 1 : 0.3, random);
        g_assert_true(assigner->assign(assigner, centres, NULL));
        for (int i = 0; i < points.count; i++)
            g_assert_cmpint(assigner->nearest[i], ==,
                            try_all_centres(all_devices()[0], cop_rows_at(&points, i), centres, k,
                                            sample->columns));
    }
}

static void test_assigner(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (const CopDevice *const *device = all_devices(); *device != NULL; device++) {
        for (Shape shape = 0; shape < N_SHAPES; shape++) {
            for (gsize w = 0; w < G_N_ELEMENTS(widths); w++) {
                int rows =
                    shape == SHAPE_BLOBS && w == 1 ? 10000 : g_rand_int_range(random, 2, 400);
                Sample sample = sample_new(shape, rows, widths[w], random);
                check_assigner(*device, &sample,
                               g_rand_int_range(random, 1, g_rand_boolean(random) ? 12 : 100),
                               random);
                g_free(sample.values);
            }
        }
    }
}

static void assert_same_array(const CopResult *a, const CopResult *b, const char *name,
                              CopType type)
{
    gint64 rows[2], columns[2];
    const void *first = cop_result_get_array(a, name, type, &rows[0], &columns[0]);
    const void *second = cop_result_get_array(b, name, type, &rows[1], &columns[1]);
    g_assert_cmpmem(first, rows[0] * columns[0] * 8, second, rows[1] * columns[1] * 8);
}

static void check_places(const CopJob *job)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(CopResult) first =
        run_at(job, (Place){all_devices()[0], .threads = 1, .ranks = 1}, &error);
    if (first == NULL) {
        g_assert_nonnull(strstr(error->message, "distinct"));
        return;
    }
    int threads = 2;
    for (const CopDevice *const *device = all_devices() + 1; *device != NULL; device++) {
        g_autoptr(CopResult) other =
            run_at(job, (Place){*device, .threads = threads++, .ranks = 1}, &error);
        g_assert_no_error(error);
        assert_same_array(first, other, "row_labels", COP_TYPE_I64);
        assert_same_array(first, other, "centers", COP_TYPE_F64);
        assert_same_array(first, other, "objective", COP_TYPE_F64);
    }
}

static void test_same_bits(gconstpointer method)
{
    static const char *const starts[] = {"kmeans++", "forgy", "partition"};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (Shape shape = 0; shape < N_SHAPES; shape++) {
        for (gsize s = 0; s < G_N_ELEMENTS(starts); s++) {
            int columns = widths[g_rand_int_range(random, 0, G_N_ELEMENTS(widths))];
            Sample sample = sample_new(shape, g_rand_int_range(random, 20, 900), columns, random);
            g_autoptr(CopMatrix) matrix = sample_to_matrix(&sample);
            g_autoptr(CopJob) job = cop_job_new("kmeans", NULL);
            cop_job_set_matrix(job, matrix);
            g_assert_true(cop_job_set(job, "method", method, NULL) &&
                          cop_job_set(job, "init", starts[s], NULL) &&
                          cop_job_set(job, "max-iter", "10", NULL));
            check_places(job);
            g_free(sample.values);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/kmeans/assigner/finds-the-first-nearest-centre", test_assigner);
    g_test_add_data_func("/kmeans/lloyd/gives-the-same-bits-everywhere", "lloyd", test_same_bits);
    g_test_add_data_func("/kmeans/harmonic/gives-the-same-bits-everywhere", "harmonic",
                         test_same_bits);
    return g_test_run();
}
