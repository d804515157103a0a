/* Rows become the same points as for clustering. The few distances that f64 cannot give from those
 * are taken from the rows themselves, in long double. */
#include "algorithms/distances/distances.h"

#include <math.h>
#include <string.h>

/* Below this, squares of differences have lost digits to underflow. */
#define LEAST_SOUND_SQUARE 0x1p-900

/* Loops over the columns that both rows have, with their values as `x` and `y`. */
#define EACH_SHARED(pair)                                                                          \
    for (gint64 k = 0; k < (pair)->dimensions; k++)                                                \
        if (x = value_at(pair, (pair)->a + k), y = value_at(pair, (pair)->b + k), !isnan(x + y))

typedef struct {
    const void *values;
    CopType type;
    gint64 dimensions, a, b; /* where each row starts */
} Pair;

static inline double value_at(const Pair *pair, gint64 position)
{
    return pair->type == COP_TYPE_F32 ? ((const float *)pair->values)[position]
                                      : ((const double *)pair->values)[position];
}

static long double careful_norm(const Pair *pair, const CopHacMethod *method)
{
    long double x = 0, y = 0, most = 0, sum = 0, shared = 0;
    EACH_SHARED (pair) {
        most = MAX(most, fabsl(x - y));
        shared++;
    }
    if (most == 0 || method->metric == COP_METRIC_CHEBYSHEV)
        return most;
    long double p = method->metric == COP_METRIC_MINKOWSKI   ? method->p
                    : method->metric == COP_METRIC_CITYBLOCK ? 1
                                                             : 2;
    EACH_SHARED (pair) {
        long double part = fabsl(x - y) / most;
        sum += p == 2 ? part * part : powl(part, p);
    }
    sum *= pair->dimensions / shared;
    return method->metric == COP_METRIC_SQEUCLIDEAN ? most * most * sum : most * powl(sum, 1 / p);
}

/* Half the squared distance between unit vectors, which does not cancel as 1 - cosine does. */
static long double careful_angle(const Pair *pair, gboolean centred)
{
    long double x = 0, y = 0, origin[2] = {0}, mean[2] = {0}, squares[2] = {0}, shared = 0, sum = 0;
    if (centred) {
        EACH_SHARED (pair) {
            if (shared++ == 0) {
                origin[0] = x;
                origin[1] = y;
            }
            mean[0] += x - origin[0];
            mean[1] += y - origin[1];
        }
        mean[0] /= shared;
        mean[1] /= shared;
    }
    EACH_SHARED (pair) {
        x = x - origin[0] - mean[0];
        y = y - origin[1] - mean[1];
        squares[0] += x * x;
        squares[1] += y * y;
    }
    const long double stretch = sqrtl(squares[0] / squares[1]);
    EACH_SHARED (pair) {
        long double step = (x - origin[0] - mean[0]) - stretch * (y - origin[1] - mean[1]);
        sum += step * step;
    }
    return sum / squares[0] / 2;
}

static long double settle(const CopCloud *cloud, gint32 a, gint32 b)
{
    const CopRowCloud *rows = (const CopRowCloud *)cloud;
    const gint64 dimensions = cloud->measure.dimensions;
    const Pair pair = {cop_matrix_get_values(rows->matrix),
                       cop_matrix_get_element_type(rows->matrix), dimensions, a * dimensions,
                       b * dimensions};
    const char *bytes = pair.values;
    const gsize size = cop_type_size(pair.type);
    if (memcmp(bytes + pair.a * size, bytes + pair.b * size, dimensions * size) == 0)
        return 0;
    if (rows->method.metric < COP_METRIC_COSINE)
        return careful_norm(&pair, &rows->method);
    return careful_angle(&pair, rows->method.metric == COP_METRIC_CORRELATION);
}

static double floor_of(const CopDistanceMethod *method, const CopMeasure *measure, CopType type)
{
    const double tolerance = cop_precision_tolerance(method->tiling.precision);
    if (method->metric == COP_METRIC_SPEARMAN)
        return 0; /* ranks are equal or far apart */
    if (method->metric >= COP_METRIC_COSINE && measure->has_missing)
        return fmin((double)(measure->dimensions + 4) * 0x1p-51 / tolerance, 0.1);
    if (method->metric >= COP_METRIC_COSINE)
        return pow(0x1p-48 / tolerance, 2); /* the unit rows are rounded */
    if (type == COP_TYPE_F32)
        return 0;
    return measure->kind == COP_MEASURE_EUCLIDEAN ? sqrt(LEAST_SOUND_SQUARE) : LEAST_SOUND_SQUARE;
}

/* Average linkage is the one that wants the distances themselves. */
static CopHacMethod hac_method_of(const CopDistanceMethod *method)
{
    return (CopHacMethod){.linkage = COP_LINKAGE_AVERAGE, .metric = method->metric, .p = method->p};
}

CopMeasure cop_row_cloud_measure(const CopDistanceMethod *method, CopShape shape)
{
    const CopHacMethod hac = hac_method_of(method);
    return cop_embedding_measure(&hac, shape.columns, shape.has_missing);
}

static gboolean serves_as_it_is(const CopDistanceMethod *method, CopShape shape)
{
    const CopMeasure measure = cop_row_cloud_measure(method, shape);
    return shape.type == COP_TYPE_F32 && method->metric < COP_METRIC_COSINE &&
           cop_measure_suits_products(&measure);
}

double cop_row_cloud_bytes(const CopDistanceMethod *method, CopShape shape, int threads)
{
    const CopHacMethod hac = hac_method_of(method);
    return serves_as_it_is(method, shape)
               ? 0
               : cop_embedding_bytes(&hac, shape, COP_AXIS_ROWS, threads);
}

gboolean cop_row_cloud_init(CopRowCloud *rows, const CopMatrix *matrix,
                            const CopDistanceMethod *method, CopContext *context, GError **error)
{
    const CopShape shape = cop_matrix_get_shape(matrix);
    const CopMeasure measure = cop_row_cloud_measure(method, shape);
    *rows = (CopRowCloud){
        .cloud = {measure, (gint32)shape.rows, shape.type, cop_matrix_get_values(matrix),
                  shape.largest, 0, floor_of(method, &measure, shape.type), settle},
        .matrix = matrix,
        .method = hac_method_of(method),
    };
    if (serves_as_it_is(method, shape))
        return TRUE;

    CopEmbedding embedding = {0};
    gboolean made = cop_embedding_init_unchecked(&embedding, matrix, COP_AXIS_ROWS, &rows->method,
                                                 context, error);
    const int powers = method->metric == COP_METRIC_SQEUCLIDEAN ? 2 : 1;
    rows->copy = embedding.copy;
    rows->cloud.type = COP_TYPE_F64;
    rows->cloud.values = embedding.values;
    rows->cloud.exponent = embedding.exponent;
    rows->cloud.largest = method->metric >= COP_METRIC_COSINE
                              ? 1
                              : ldexp(shape.largest, -embedding.exponent / powers);
    return made;
}

void cop_row_cloud_clear(CopRowCloud *rows)
{
    g_free(rows->copy);
}
