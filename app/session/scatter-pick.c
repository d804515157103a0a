/* Finding a scatter plot's points under the pointer and inside a lasso. */
#include "app/session/scatter.h"

#include <math.h>

#define N_BANDS 256

typedef struct {
    double x0, y0, x1, y1;
} Edge;

/* A polygon cut into level bands, so that a point meets only the edges at its own height. */
typedef struct {
    double low, high;
    GArray *bands[N_BANDS];
} Polygon;

static int band_at(const Polygon *polygon, double y)
{
    return MIN((int)((y - polygon->low) / (polygon->high - polygon->low) * N_BANDS), N_BANDS - 1);
}

static gboolean is_inside(const Polygon *polygon, double x, double y)
{
    if (!(y >= polygon->low && y <= polygon->high) || isnan(x))
        return FALSE;
    const GArray *band = polygon->bands[band_at(polygon, y)];
    gboolean is_odd = FALSE;
    for (guint i = 0; i < band->len; i++) {
        Edge edge = g_array_index(band, Edge, i);
        is_odd ^= (y >= edge.y0) & (y < edge.y1) &
                  ((x - edge.x0) * (edge.y1 - edge.y0) < (y - edge.y0) * (edge.x1 - edge.x0));
    }
    return is_odd;
}

CopIndexSet *cop_scatter_enclose(const CopScatter *scatter, const double *corners, guint count)
{
    CopIndexSet *inside = cop_index_set_new(scatter->count);
    Polygon polygon = {.low = INFINITY, .high = -INFINITY};
    for (gsize i = 0; i < count; i++) {
        polygon.low = fmin(polygon.low, corners[2 * i + 1]);
        polygon.high = fmax(polygon.high, corners[2 * i + 1]);
    }
    if (!(polygon.low < polygon.high))
        return inside;

    for (int band = 0; band < N_BANDS; band++)
        polygon.bands[band] = g_array_new(FALSE, FALSE, sizeof(Edge));
    for (gsize i = 0; i < count; i++) {
        const double *a = &corners[2 * i], *b = &corners[2 * ((i + 1) % count)];
        Edge edge = a[1] < b[1] ? (Edge){a[0], a[1], b[0], b[1]} : (Edge){b[0], b[1], a[0], a[1]};
        for (int band = band_at(&polygon, edge.y0); band <= band_at(&polygon, edge.y1); band++)
            g_array_append_val(polygon.bands[band], edge);
    }
    for (gint64 i = 0; i < scatter->count; i++)
        if (is_inside(&polygon, scatter->sides[0].places[i], scatter->sides[1].places[i]))
            cop_index_set_put(inside, i, TRUE);
    for (int band = 0; band < N_BANDS; band++)
        g_array_unref(polygon.bands[band]);
    return inside;
}

gint64 cop_scatter_find_nearest(const CopScatter *scatter, const double place[2],
                                const double radii[2])
{
    const float *xs = scatter->sides[0].places, *ys = scatter->sides[1].places;
    double x_scale = 1 / radii[0], y_scale = 1 / radii[1], least = 1;
    gint64 nearest = -1;
    for (gint64 i = 0; i < scatter->count; i++) {
        double x = (xs[i] - place[0]) * x_scale, y = (ys[i] - place[1]) * y_scale;
        if (x * x + y * y <= least) {
            least = x * x + y * y;
            nearest = i;
        }
    }
    return nearest;
}
