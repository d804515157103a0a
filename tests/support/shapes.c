#include "tests/support/shapes.h"

#include <math.h>

static double normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

/* `row` holds noise, and `source` is a row of noise that others of its group share. */
static void shape_row(Shape shape, int i, double *row, const double *source, int columns,
                      GRand *random)
{
    double along = 6 * g_rand_double(random), length = 0;
    double scale = pow(10, g_rand_double_range(random, -30, 30));
    for (int k = 0; k < columns; k++)
        length = hypot(length, row[k]);
    for (int k = 0; k < columns; k++) {
        const double by_shape[N_SHAPES] = {
            [SHAPE_NOISE] = row[k],
            [SHAPE_BLOBS] = row[k] + 3 * source[k],
            [SHAPE_CURVE] = sin(along * (1 + k % 3) + k) + 1e-3 * row[k],
            [SHAPE_GRID] = g_rand_int_range(random, 0, columns < 4 ? 12 : 3),
            [SHAPE_COPIES] = source[k],
            [SHAPE_CHAIN] = (double)i * i * (1 + k % 2) + k,
            [SHAPE_HUB] = (i == 1 ? 0 : row[k] / length * (1 + 1e-4 * i)) + k,
            [SHAPE_SIMPLEX] = 0.1 * (k == i % columns) + 0.7 * (k == i / columns % columns),
            [SHAPE_FAR_GROUPS] = row[k] + 1e9 * source[k],
            [SHAPE_OUTLIERS] = row[k] * (i % 97 == 3 ? pow(1e3, 1 + i % 7) : 1),
            [SHAPE_ALL_SCALES] = row[k] * scale,
        };
        row[k] = by_shape[shape];
    }
}

Sample sample_new(Shape shape, int rows, int columns, GRand *random)
{
    int groups = shape == SHAPE_COPIES ? rows / 3 + 1 : g_rand_int_range(random, 2, 30);
    g_autofree double *sources = g_new0(double, (gsize)groups *columns);
    for (int i = 0; i < groups * columns; i++)
        sources[i] = normal(random);

    Sample sample = {rows, columns, g_new0(double, (gsize)rows *columns)};
    for (int i = 0; i < rows; i++) {
        double *row = sample.values + (gsize)i * columns;
        for (int k = 0; k < columns; k++)
            row[k] = normal(random);
        shape_row(shape, i, row, sources + (gsize)g_rand_int_range(random, 0, groups) * columns,
                  columns, random);
    }
    return sample;
}

CopMatrix *sample_to_matrix(const Sample *sample)
{
    g_autoptr(GBytes) bytes =
        g_bytes_new(sample->values, sizeof(double) * sample->rows * sample->columns);
    return cop_matrix_new(COP_TYPE_F64, sample->rows, sample->columns, bytes, NULL);
}

CopJob *sample_job(const Sample *sample, ...)
{
    g_autoptr(GError) error = NULL;
    CopJob *job = cop_job_new("hac", &error);
    g_autoptr(CopMatrix) matrix = sample_to_matrix(sample);
    cop_job_set_matrix(job, matrix);
    va_list arguments;
    va_start(arguments, sample);
    for (const char *name = NULL; (name = va_arg(arguments, const char *)) != NULL;) {
        cop_job_set(job, name, va_arg(arguments, const char *), &error);
        g_assert_no_error(error);
    }
    va_end(arguments);
    return job;
}
