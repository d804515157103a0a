/* Principal components, against data that is built from known axes. */
#include "core/components.h"
#include "data/matrix.h"
#include <math.h>

#define KNOWN 3

static const double lengths[KNOWN] = {900, 40, 2};

/* Cosines of different frequencies are orthogonal, and have a mean of 0. */
static double wave(int frequency, gint64 at, gint64 count)
{
    return cos(G_PI * frequency * ((double)at + 0.5) / (double)count) * sqrt(2 / (double)count);
}

/* The known components, far from the origin, over many lesser ones. */
static CopMatrix *build(gint64 points, gint64 dimensions, CopAxis axis)
{
    double *values = g_new(double, points *dimensions);
    for (gint64 i = 0; i < points; i++) {
        for (gint64 k = 0; k < dimensions; k++) {
            double value = 1000;
            for (int c = 1; c < MIN(points, dimensions); c++)
                value += (c <= KNOWN ? lengths[c - 1] : 1.0 / c) * wave(c, i, points) *
                         wave(c, k, dimensions);
            values[axis == COP_AXIS_ROWS ? i * dimensions + k : k * points + i] = value;
        }
    }
    return cop_matrix_new_take(COP_TYPE_F64, axis == COP_AXIS_ROWS ? points : dimensions,
                               axis == COP_AXIS_ROWS ? dimensions : points, values, NULL, NULL);
}

static void check(gint64 points, gint64 dimensions, CopAxis axis)
{
    g_autoptr(CopMatrix) matrix = build(points, dimensions, axis);
    g_autoptr(CopComponents) found = cop_components_new(matrix, axis, 6, NULL, NULL);
    double total = 0;
    for (int c = 1; c < MIN(points, dimensions); c++)
        total += pow(c <= KNOWN ? lengths[c - 1] : 1.0 / c, 2);
    for (int c = 0; c < KNOWN; c++) {
        double sign = copysign(1, found->axes[c * dimensions]);
        g_assert_cmpfloat_with_epsilon(found->shares[c], lengths[c] * lengths[c] / total, 1e-10);
        for (gint64 k = 0; k < dimensions; k++)
            g_assert_cmpfloat_with_epsilon(sign * found->axes[c * dimensions + k],
                                           wave(c + 1, k, dimensions), 1e-7);
        for (gint64 i = 0; i < points; i++)
            g_assert_cmpfloat_with_epsilon(sign * found->scores[c * points + i],
                                           lengths[c] * wave(c + 1, i, points), 1e-6 * lengths[c]);
    }
}

static void test_known_axes(void)
{
    static const gint64 shapes[][2] = {{300, 4}, {5, 300}, {150, 120}};
    for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++)
        for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++)
            check(shapes[i][0], shapes[i][1], axis);
}

static void test_gaps_and_constants(void)
{
    static const double cells[] = {1, 7, NAN, 7, 5, 7};
    g_autoptr(CopMatrix) matrix =
        cop_matrix_new_take(COP_TYPE_F64, 3, 2, g_memdup2(cells, sizeof cells), NULL, NULL);
    g_autoptr(CopComponents) found = cop_components_new(matrix, COP_AXIS_ROWS, 5, NULL, NULL);
    g_assert_cmpint(found->count, ==, 2);
    static const float scores[] = {-2, 0, 2, 0, 0, 0};
    for (gsize i = 0; i < G_N_ELEMENTS(scores); i++)
        g_assert_cmpfloat_with_epsilon(found->scores[i], scores[i], 1e-6);
    g_assert_cmpfloat_with_epsilon(cop_components_project(found, 0, (double[]){4, 9}), 1, 1e-9);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/components/are-the-axes-that-built-the-data", test_known_axes);
    g_test_add_func("/components/put-gaps-at-the-mean", test_gaps_and_constants);
    return g_test_run();
}
