/* Principal components by a block Krylov method with Rayleigh-Ritz (Musco and Musco 2015). It works
 * on X'X for the centred matrix X, whichever axis has the points, so rows are read in order. */
#include "core/components.h"

#include "algorithms/eigen.h"
#include "algorithms/random.h"
#include "core/memory.h"
#include "data/matrix.h"
#include <math.h>
#include <string.h>

#define BLOCK 8
#define MOST_PARTS 16
#define FIRST_CHECK 32
#define TOLERANCE 1e-9

/* Noise has no leading directions to converge on, so the space is bounded by the work it takes. */
#define LEAST_SPACE 64
#define MOST_SPACE 256
#define WORK_LIMIT 4e9

typedef struct {
    const CopMatrix *matrix;
    CopAxis axis;
    gint64 rows, width;
    const double *centre;
    double scale; /* keeps squares in range */
    CopContext *context;

    int parts;       /* of the rows; their sums are added in order, whatever the threads */
    double *scratch; /* for each part: a row, then BLOCK sums for each column */
    double *block;   /* BLOCK entries for each column */
    double total;    /* the sum of all squares */

    gint64 size, capacity;
    double *basis, *images; /* orthonormal vectors, and X'X times each */
    double *small, *values, *vectors;
} Solver;

static void clear_solver(Solver *self)
{
    g_free(self->scratch);
    g_free(self->block);
    g_free(self->basis);
    g_free(self->images);
    g_free(self->small);
    g_free(self->values);
    g_free(self->vectors);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Solver, clear_solver)

static double dot(const double *a, const double *b, gint64 count)
{
    double sum = 0;
    for (gint64 i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_multiple(double *restrict to, double factor, const double *restrict from,
                         gint64 count)
{
    for (gint64 i = 0; i < count; i++)
        to[i] += factor * from[i];
}

static void load_row(const Solver *self, gint64 row, double *restrict out)
{
    cop_matrix_read_row(self->matrix, row, out);
    for (gint64 j = 0; j < self->width; j++) {
        double step = (out[j] - self->centre[self->axis == COP_AXIS_ROWS ? j : row]) * self->scale;
        out[j] = isnan(step) ? 0 : step;
    }
}

static double *scratch_of(const Solver *self, int part)
{
    return self->scratch + self->width * (BLOCK + 1) * part;
}

static gint64 first_row(const Solver *self, int part)
{
    return self->rows * part / self->parts;
}

static gboolean find_centre(Solver *self, CopComponents *components, GError **error)
{
    g_autofree double *counts = cop_new(double, components->dimensions, error);
    if (counts == NULL)
        return FALSE;
    double *row = self->scratch, *centre = components->centre;
    for (gint64 i = 0; i < self->rows && !cop_context_is_cancelled(self->context); i++) {
        cop_matrix_read_row(self->matrix, i, row);
        for (gint64 j = 0; j < self->width; j++) {
            gint64 k = self->axis == COP_AXIS_ROWS ? j : i;
            counts[k] += !isnan(row[j]);
            centre[k] += isnan(row[j]) ? 0 : row[j] * self->scale;
        }
    }
    for (gint64 k = 0; k < components->dimensions; k++)
        centre[k] = centre[k] / fmax(counts[k], 1) / self->scale;
    for (gint64 i = 0; i < self->rows && !cop_context_is_cancelled(self->context); i++) {
        load_row(self, i, row);
        self->total += dot(row, row, self->width);
    }
    return cop_context_continue(self->context, error);
}

static void multiply_part(const Solver *self, int part)
{
    double *row = scratch_of(self, part), *sums = row + self->width;
    memset(sums, 0, (gsize)self->width * BLOCK * sizeof *sums);
    for (gint64 i = first_row(self, part); i < first_row(self, part + 1); i++) {
        if (i % 64 == 0 && cop_context_is_cancelled(self->context))
            return;
        double products[BLOCK] = {0};
        load_row(self, i, row);
        for (gint64 j = 0; j < self->width; j++)
            add_multiple(products, row[j], self->block + j * BLOCK, BLOCK);
        for (gint64 j = 0; j < self->width; j++)
            add_multiple(sums + j * BLOCK, row[j], products, BLOCK);
    }
}

/* Finds the images of the basis from `first` on. */
static void multiply(Solver *self, gint64 first)
{
    for (gint64 b = 0; b < self->size - first; b++)
        for (gint64 j = 0; j < self->width; j++)
            self->block[j * BLOCK + b] = self->basis[(first + b) * self->width + j];
#pragma omp parallel for schedule(dynamic) num_threads(self->context->threads)
    for (int part = 0; part < self->parts; part++)
        multiply_part(self, part);
    for (int part = 0; part < self->parts; part++)
        for (gint64 b = 0; b < self->size - first; b++)
            for (gint64 j = 0; j < self->width; j++)
                self->images[(first + b) * self->width + j] +=
                    scratch_of(self, part)[self->width + j * BLOCK + b];
}

/* Returns FALSE if next to nothing of the vector lies outside the basis. */
static gboolean orthonormalise(const Solver *self, double *vector)
{
    double before = dot(vector, vector, self->width);
    for (int pass = 0; pass < 2; pass++) {
        for (gint64 i = 0; i < self->size; i++) {
            const double *other = self->basis + i * self->width;
            add_multiple(vector, -dot(vector, other, self->width), other, self->width);
        }
    }
    double after = dot(vector, vector, self->width);
    for (gint64 j = 0; after > 0 && j < self->width; j++)
        vector[j] /= sqrt(after);
    return after > before * 1e-24;
}

static void extend_basis(Solver *self, CopRandom *random)
{
    double *vector = self->basis + self->size * self->width;
    if (self->size >= BLOCK)
        memcpy(vector, self->images + (self->size - BLOCK) * self->width,
               (gsize)self->width * sizeof *vector);
    while (!orthonormalise(self, vector))
        for (gint64 j = 0; j < self->width; j++)
            vector[j] = cop_random_real(random) - 0.5;
    self->size++;
}

static void combine(const Solver *self, const double *vectors, int component, double *out)
{
    memset(out, 0, (gsize)self->width * sizeof *out);
    for (gint64 i = 0; i < self->size; i++)
        add_multiple(out, self->vectors[component * self->size + i], vectors + i * self->width,
                     self->width);
}

/* Solves within the basis, and returns whether the first `count` vectors have converged. */
static gboolean solve_within_basis(Solver *self, int count)
{
    gint64 size = self->size, width = self->width;
    for (gint64 i = 0; i < size; i++)
        for (gint64 j = 0; j <= i; j++)
            self->small[i * size + j] = self->small[j * size + i] =
                dot(self->basis + i * width, self->images + j * width, width);
    cop_eigen_solve(self->small, size, self->values, self->vectors);

    double *vector = self->scratch, *residual = vector + width;
    for (int c = 0; c < count; c++) {
        combine(self, self->basis, c, vector);
        combine(self, self->images, c, residual);
        add_multiple(residual, -self->values[c], vector, width);
        if (sqrt(dot(residual, residual, width)) >
            TOLERANCE * self->values[c] + 1e-14 * self->total)
            return FALSE;
    }
    return TRUE;
}

static gboolean solve(Solver *self, int count, GError **error)
{
    CopRandom random = cop_random_new(0, 0);
    for (gint64 check = MAX(FIRST_CHECK, count);;) {
        gint64 first = self->size;
        while (self->size < MIN(first + BLOCK, self->capacity))
            extend_basis(self, &random);
        multiply(self, first);
        cop_context_progress(self->context, (double)self->size / (double)self->capacity);
        if (!cop_context_continue(self->context, error))
            return FALSE;
        gboolean is_full = self->size == self->capacity;
        if (self->size < check && !is_full)
            continue;
        if (solve_within_basis(self, count) || is_full)
            return TRUE;
        check = self->size * 3 / 2;
    }
}

/* With rows as points a vector is an axis, and X times it the scores; with columns, the reverse. */
static void store_components(const Solver *self, CopComponents *components)
{
    gint64 width = self->width;
    gboolean in_rows = self->axis == COP_AXIS_ROWS;
    double *vectors = self->images;
    for (int c = 0; c < components->count; c++) {
        double value = self->values[c] > 1e-14 * self->total ? self->values[c] : 0;
        self->values[c] = sqrt(value);
        components->shares[c] = value > 0 ? value / self->total : 0;
        combine(self, self->basis, c, vectors + c * width);
        for (gint64 j = 0; j < width; j++) {
            if (in_rows)
                components->axes[c * width + j] = vectors[c * width + j];
            else
                components->scores[c * width + j] =
                    (float)(vectors[c * width + j] * self->values[c] / self->scale);
        }
    }
#pragma omp parallel for schedule(dynamic) num_threads(self->context->threads)
    for (int part = 0; part < self->parts; part++) {
        double *row = scratch_of(self, part);
        for (gint64 i = first_row(self, part); i < first_row(self, part + 1); i++) {
            load_row(self, i, row);
            for (int c = 0; c < components->count; c++) {
                double product = self->values[c] > 0 ? dot(row, vectors + c * width, width) : 0;
                if (in_rows)
                    components->scores[c * self->rows + i] = (float)(product / self->scale);
                else if (self->values[c] > 0)
                    components->axes[c * self->rows + i] = product / self->values[c];
            }
        }
    }
}

static void fix_sign(CopComponents *components, int component)
{
    double *axis = components->axes + component * components->dimensions, largest = 0;
    for (gint64 k = 0; k < components->dimensions; k++)
        largest = fabs(axis[k]) > fabs(largest) ? axis[k] : largest;
    if (largest >= 0)
        return;
    for (gint64 k = 0; k < components->dimensions; k++)
        axis[k] = -axis[k];
    for (gint64 i = 0; i < components->length; i++)
        components->scores[component * components->length + i] *= -1;
}

static gboolean allocate(Solver *self, CopComponents *components, GError **error)
{
    double affordable = WORK_LIMIT / ((double)self->rows * (double)self->width);
    gint64 space = MAX((gint64)CLAMP(affordable, LEAST_SPACE, MOST_SPACE), components->count);
    self->capacity = MIN(space, MIN(self->width, self->rows + BLOCK));
    self->parts = (int)MIN(MOST_PARTS, self->rows / 64 + 1);
    self->scratch = cop_new(double, self->width *(BLOCK + 1) * self->parts, error);
    self->block = cop_new(double, self->width *BLOCK, error);
    self->basis = cop_new(double, self->width * self->capacity, error);
    self->images = cop_new(double, self->width * self->capacity, error);
    self->small = cop_new(double, self->capacity * self->capacity, error);
    self->vectors = cop_new(double, self->capacity * self->capacity, error);
    self->values = cop_new(double, self->capacity, error);
    self->centre = components->centre = cop_new(double, components->dimensions, error);
    components->axes = cop_new(double, components->dimensions * components->count, error);
    components->shares = cop_new(double, components->count, error);
    components->scores = cop_new(float, components->length * components->count, error);
    return self->scratch && self->block && self->basis && self->images && self->small &&
           self->vectors && self->values && components->centre && components->axes &&
           components->shares && components->scores;
}

CopComponents *cop_components_new(const CopMatrix *matrix, CopAxis axis, int most,
                                  const CopWatch *watch, GError **error)
{
    g_autoptr(CopContext) context = cop_context_for_watch(watch, "principal components");
    return cop_components_find(matrix, axis, most, context, error);
}

double cop_components_bytes(double length, double dimensions)
{
    double space = fmin(MOST_SPACE, fmin(length, dimensions) + BLOCK);
    double parts = fmin(MOST_PARTS, length / 64 + 2);
    return sizeof(double) *
           (length + dimensions * (2 * space + (BLOCK + 1) * (parts + 1)) + 2 * space * space);
}

CopComponents *cop_components_find(const CopMatrix *matrix, CopAxis axis, int most,
                                   CopContext *context, GError **error)
{
    CopShape shape = cop_matrix_get_shape(matrix);
    g_autoptr(CopComponents) components = g_new0(CopComponents, 1);
    components->length = cop_matrix_get_length(matrix, axis);
    components->dimensions = cop_matrix_get_length(matrix, !axis);
    components->count = (int)MIN(most, MIN(shape.rows, shape.columns));

    g_auto(Solver) solver = {matrix,
                             axis,
                             shape.rows,
                             shape.columns,
                             .scale =
                                 shape.largest > 0x1p-1000 ? ldexp(1, -ilogb(shape.largest)) : 1,
                             .context = context};
    if (!allocate(&solver, components, error) || !find_centre(&solver, components, error) ||
        !solve(&solver, components->count, error))
        return NULL;
    store_components(&solver, components);
    for (int c = 0; c < components->count; c++)
        fix_sign(components, c);
    return g_steal_pointer(&components);
}

void cop_components_free(CopComponents *components)
{
    if (components == NULL)
        return;
    g_free(components->centre);
    g_free(components->axes);
    g_free(components->shares);
    g_free(components->scores);
    g_free(components);
}

double cop_components_project(const CopComponents *components, int component, const double *point)
{
    const double *axis = components->axes + component * components->dimensions;
    double score = 0;
    for (gint64 k = 0; k < components->dimensions; k++)
        score += isnan(point[k]) ? 0 : (point[k] - components->centre[k]) * axis[k];
    return score;
}
