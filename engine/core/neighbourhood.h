/* What a front end asks about the neighbours of a result's rows, by Euclidean distance. */
#pragma once

#include "core/result.h"
#include "core/watch.h"

/* Gives the distance of a result of `join` or `dbscan`; FALSE for any other. */
COP_INTERNAL gboolean cop_result_get_eps(const CopResult *result, double *eps);

/* Returns the other rows within `eps` of `row`, rising, to be freed with g_free(). O(n d). */
COP_INTERNAL gint64 *cop_find_neighbours(const CopResult *result, gint64 row, double eps,
                                         gint64 *count, const CopWatch *watch, GError **error);

/* Returns the distance to the k-th nearest other row, falling, for `count` rows: all, or as large a
 * sample as takes about a second. Free it with g_free(). */
COP_INTERNAL double *cop_find_k_distances(const CopResult *result, gint64 k, gint64 *count,
                                          const CopWatch *watch, GError **error);

typedef struct {
    const char *algorithm; /* that `auto` would take */
    double pairs;
    double bytes;      /* of memory at most, the matrix included */
    double file_bytes; /* of the pairs as .npy */
    double seconds;    /* to count them */
} CopJoinForecast;

/* Builds the index for `eps`, and does a sample of the work. */
COP_INTERNAL gboolean cop_forecast_join(const CopResult *result, double eps,
                                        CopJoinForecast *forecast, const CopWatch *watch,
                                        GError **error);
