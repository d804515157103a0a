/* Measuring and mapping the rows or the columns of a matrix. */
#include "prepare/steps.h"
#include <math.h>

/* Neighbouring columns go together, so that each cache line is fetched once. */
enum {
    MOST_LANES = 16,
    LARGEST_UNIT_EXPONENT = 1000
};

/* `lanes` lines side by side, each of `length` values that lie `stride` apart. */
typedef struct {
    double *values;
    gint64 length, stride;
    int lanes;
} Bundle;

static void find_ranges(Bundle bundle, CopMoments *moments)
{
    for (int lane = 0; lane < bundle.lanes; lane++)
        moments[lane] = (CopMoments){.minimum = INFINITY, .maximum = -INFINITY, .unit = 1};
    for (gint64 i = 0; i < bundle.length; i++) {
        for (int lane = 0; lane < bundle.lanes; lane++) {
            const double x = bundle.values[i * bundle.stride + lane];
            CopMoments *m = &moments[lane];
            m->count += !isnan(x);
            m->minimum = x < m->minimum ? x : m->minimum;
            m->maximum = x > m->maximum ? x : m->maximum;
        }
    }
    for (CopMoments *m = moments; m < moments + bundle.lanes; m++) {
        int exponent = 0;
        if (m->count > 0)
            frexp(MAX(-m->minimum, m->maximum), &exponent);
        m->unit = ldexp(1, CLAMP(-exponent, -LARGEST_UNIT_EXPONENT, LARGEST_UNIT_EXPONENT));
    }
}

/* Sums the differences from each lane's mean so far, and their squares. */
static void sum_differences(Bundle bundle, const CopMoments *moments, double *sums, double *squares)
{
    for (int lane = 0; lane < bundle.lanes; lane++)
        sums[lane] = squares[lane] = 0;
    for (gint64 i = 0; i < bundle.length; i++) {
        for (int lane = 0; lane < bundle.lanes; lane++) {
            const CopMoments *m = &moments[lane];
            const double x = bundle.values[i * bundle.stride + lane];
            const double difference = isnan(x) ? 0 : x * m->unit - m->mean - m->mean_error;
            sums[lane] += difference;
            squares[lane] += difference * difference;
        }
    }
}

static void measure(Bundle bundle, CopMoments *moments)
{
    double sums[MOST_LANES], squares[MOST_LANES];
    find_ranges(bundle, moments);

    sum_differences(bundle, moments, sums, squares);
    for (int lane = 0; lane < bundle.lanes; lane++) {
        CopMoments *m = &moments[lane];
        m->sum = sums[lane];
        m->mean = m->minimum == m->maximum ? m->minimum * m->unit : m->sum / (double)m->count;
    }
    sum_differences(bundle, moments, sums, squares);
    for (int lane = 0; lane < bundle.lanes; lane++)
        moments[lane].mean_error = sums[lane] / (double)moments[lane].count;

    sum_differences(bundle, moments, sums, squares);
    for (int lane = 0; lane < bundle.lanes; lane++)
        if (moments[lane].minimum < moments[lane].maximum)
            moments[lane].deviation = sqrt(squares[lane] / (double)(moments[lane].count - 1));
}

static Bundle get_bundle(const CopDraft *draft, CopAxis axis, gint64 first)
{
    if (axis == COP_AXIS_ROWS)
        return (Bundle){draft->values + first * draft->columns, draft->columns, 1, 1};
    return (Bundle){draft->values + first, draft->rows, draft->columns,
                    (int)MIN(MOST_LANES, draft->columns - first)};
}

CopMoments cop_draft_measure_row(const CopDraft *draft, gint64 row)
{
    CopMoments moments;
    measure(get_bundle(draft, COP_AXIS_ROWS, row), &moments);
    return moments;
}

/* Returns the first lane that cannot be mapped, or -1. */
static int map_bundle(Bundle bundle, CopMakeLineMap *make)
{
    CopMoments moments[MOST_LANES];
    CopLineMap maps[MOST_LANES];
    measure(bundle, moments);
    for (int lane = 0; lane < bundle.lanes; lane++) {
        maps[lane] = (CopLineMap){.unit = 1, .divisor = 1, .factor = 1, .fill = NAN};
        if (!make(&moments[lane], &maps[lane]))
            return lane;
    }
    for (gint64 i = 0; i < bundle.length; i++) {
        for (int lane = 0; lane < bundle.lanes; lane++) {
            const CopLineMap *map = &maps[lane];
            double *x = &bundle.values[i * bundle.stride + lane];
            const double shifted = *x * map->unit - map->origin - map->origin_error;
            *x = isnan(*x) ? map->fill : shifted / map->divisor * map->factor;
        }
    }
    return -1;
}

gint64 cop_draft_map_lines(CopDraft *draft, CopAxis axis, CopMakeLineMap *make)
{
    const gint64 lines = axis == COP_AXIS_ROWS ? draft->rows : draft->columns;
    const gint64 step = axis == COP_AXIS_ROWS ? 1 : MOST_LANES;
    gint64 first_refused = lines;

#pragma omp parallel for num_threads(draft->context->threads) reduction(min : first_refused)
    for (gint64 first = 0; first < lines; first += step) {
        if (cop_context_is_cancelled(draft->context))
            continue;
        int lane = map_bundle(get_bundle(draft, axis, first), make);
        if (lane >= 0)
            first_refused = MIN(first_refused, first + lane);
    }
    return first_refused < lines ? first_refused : -1;
}
