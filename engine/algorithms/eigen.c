#include "algorithms/eigen.h"

#include <math.h>

#define MOST_SWEEPS 40

static void rotate(double *first, double *second, gint64 count, gint64 stride, double cosine,
                   double sine)
{
    for (gint64 i = 0; i < count * stride; i += stride) {
        double a = first[i], b = second[i];
        first[i] = cosine * a - sine * b;
        second[i] = sine * a + cosine * b;
    }
}

/* Returns whether any entry off the diagonal was above `negligible`. */
static gboolean sweep(double *matrix, gint64 size, double negligible, double *vectors)
{
    gboolean rotated = FALSE;
    for (gint64 p = 0; p < size; p++) {
        for (gint64 q = p + 1; q < size; q++) {
            double entry = matrix[p * size + q];
            if (fabs(entry) <= negligible)
                continue;
            double theta = (matrix[q * size + q] - matrix[p * size + p]) / (2 * entry);
            double tangent = copysign(1, theta) / (fabs(theta) + sqrt(theta * theta + 1));
            double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
            rotate(matrix + p * size, matrix + q * size, size, 1, cosine, sine);
            rotate(matrix + p, matrix + q, size, size, cosine, sine);
            rotate(vectors + p * size, vectors + q * size, size, 1, cosine, sine);
            rotated = TRUE;
        }
    }
    return rotated;
}

static void swap(double *first, double *second, gint64 count)
{
    for (gint64 i = 0; i < count; i++) {
        double kept = first[i];
        first[i] = second[i];
        second[i] = kept;
    }
}

void cop_eigen_solve(double *matrix, gint64 size, double *values, double *vectors)
{
    double largest = 0;
    for (gint64 i = 0; i < size * size; i++) {
        vectors[i] = i % (size + 1) == 0;
        largest = fmax(largest, fabs(matrix[i]));
    }
    for (int i = 0; i < MOST_SWEEPS; i++)
        if (!sweep(matrix, size, largest * 0x1p-50, vectors))
            break;

    for (gint64 i = 0; i < size; i++)
        values[i] = matrix[i * size + i];
    for (gint64 i = 0; i < size; i++) {
        gint64 best = i;
        for (gint64 j = i + 1; j < size; j++)
            best = values[j] > values[best] ? j : best;
        swap(values + i, values + best, 1);
        swap(vectors + i * size, vectors + best * size, size);
    }
}
