#include "tests/support/reference.h"

#include <math.h>

#define RELATIVE_TOLERANCE 1e-9L

/* One minus a cosine is known no better than this, however small it is. */
#define ANGLE_TOLERANCE 2e-15L

typedef enum {
    SINGLE,
    COMPLETE,
    AVERAGE,
    WEIGHTED,
    CENTROID,
    MEDIAN,
    WARD
} Linkage;

/* A cluster lives in the row of its first point. */
typedef struct {
    int n;
    Linkage linkage;
    long double *distances; /* squared, for the last three linkages */
    gint64 *witnesses;      /* the pair, as a position in the square, that settles a tie */
    int *sizes, *nearest, *row_of_node;
} Replay;

static gsize at(const Replay *replay, int a, int b)
{
    return (gsize)MIN(a, b) * replay->n + MAX(a, b);
}

static gboolean precedes(const Replay *replay, gsize x, gsize y)
{
    if (replay->distances[x] != replay->distances[y])
        return replay->distances[x] < replay->distances[y];
    return replay->witnesses[x] < replay->witnesses[y];
}

static void find_nearest(Replay *replay, int a)
{
    int nearest = -1;
    for (int b = a + 1; b < replay->n; b++)
        if (replay->sizes[b] > 0 &&
            (nearest < 0 || precedes(replay, at(replay, a, b), at(replay, a, nearest))))
            nearest = b;
    replay->nearest[a] = nearest;
}

static gsize least_pair(const Replay *replay)
{
    gsize least = 0;
    for (int a = 0; a < replay->n; a++)
        if (replay->sizes[a] > 0 && replay->nearest[a] >= 0 &&
            (least == 0 || precedes(replay, at(replay, a, replay->nearest[a]), least)))
            least = at(replay, a, replay->nearest[a]);
    return least;
}

static long double combine(const Replay *replay, int a, int b, int c)
{
    long double x = replay->distances[at(replay, a, c)], y = replay->distances[at(replay, b, c)];
    long double h = replay->distances[at(replay, a, b)];
    long double na = replay->sizes[a], nb = replay->sizes[b], nc = replay->sizes[c];
    const long double by_linkage[] = {
        [SINGLE] = MIN(x, y),
        [COMPLETE] = MAX(x, y),
        [AVERAGE] = (na * x + nb * y) / (na + nb),
        [WEIGHTED] = x / 2 + y / 2,
        [CENTROID] = (na * x + nb * y) / (na + nb) - na * nb * h / ((na + nb) * (na + nb)),
        [MEDIAN] = x / 2 + y / 2 - h / 4,
        [WARD] = ((na + nc) * x + (nb + nc) * y - nc * h) / (na + nb + nc),
    };
    return by_linkage[replay->linkage];
}

static void merge(Replay *replay, int a, int b)
{
    for (int c = 0; c < replay->n; c++) {
        if (c == a || c == b || replay->sizes[c] == 0)
            continue;
        if (replay->linkage == SINGLE && precedes(replay, at(replay, b, c), at(replay, a, c)))
            replay->witnesses[at(replay, a, c)] = replay->witnesses[at(replay, b, c)];
        replay->distances[at(replay, a, c)] = combine(replay, a, b, c);
    }
    replay->sizes[a] += replay->sizes[b];
    replay->sizes[b] = 0;
    for (int c = 0; c < b; c++) {
        int nearest = replay->nearest[c];
        if (replay->sizes[c] > 0 && (c == a || nearest == a || nearest == b))
            find_nearest(replay, c);
        else if (replay->sizes[c] > 0 && c < a &&
                 precedes(replay, at(replay, c, a), at(replay, c, nearest)))
            replay->nearest[c] = a;
    }
}

static long double height_of(const Replay *replay, gsize pair)
{
    long double value = replay->distances[pair];
    return replay->linkage >= CENTROID ? sqrtl(fmaxl(value, 0)) : value;
}

static char *replay_step(Replay *replay, int step, const double *row, long double tolerance,
                         gboolean exact_ties)
{
    if (!(row[0] >= 0 && row[0] < row[1] && row[1] < replay->n + step))
        return g_strdup_printf("merge %d has the ids %g and %g", step, row[0], row[1]);
    int *left = &replay->row_of_node[(int)row[0]], *right = &replay->row_of_node[(int)row[1]];
    int a = MIN(*left, *right), b = MAX(*left, *right);
    if (a < 0 || row[3] != replay->sizes[a] + replay->sizes[b])
        return g_strdup_printf("merge %d joins a dead cluster or has the wrong size", step);

    gsize least = least_pair(replay);
    long double height = height_of(replay, at(replay, a, b));
    tolerance += RELATIVE_TOLERANCE * height;
    if (!(fabsl(row[2] - height) <= tolerance))
        return g_strdup_printf("merge %d is at %.17g, not %.17Lg", step, row[2], height);
    if (height > height_of(replay, least) + tolerance)
        return g_strdup_printf("merge %d is at %.17Lg, but a pair is at %.17Lg", step, height,
                               height_of(replay, least));
    if (exact_ties && at(replay, a, b) != least)
        return g_strdup_printf("merge %d breaks the tie rule", step);
    *left = *right = -1;
    replay->row_of_node[replay->n + step] = a;
    merge(replay, a, b);
    return NULL;
}

char *reference_replay(const Sample *sample, const Method *method, const double *tree,
                       gboolean exact_ties)
{
    static const char *const names[] = {"single",   "complete", "average", "weighted",
                                        "centroid", "median",   "ward"};
    int n = sample->rows;
    g_autofree long double *distances = g_new0(long double, (gsize)n *n);
    g_autofree gint64 *witnesses = g_new0(gint64, (gsize)n * n);
    g_autofree int *ints = g_new0(int, (gsize)4 * n);
    Replay replay = {n, SINGLE, distances, witnesses, ints, ints + n, ints + (gsize)2 * n};
    while (replay.linkage < WARD && !g_str_equal(names[replay.linkage], method->linkage))
        replay.linkage++;

    for (int a = n - 1; a >= 0; a--) {
        replay.sizes[a] = 1;
        replay.row_of_node[a] = a;
        for (int b = a + 1; b < n; b++) {
            long double distance = reference_distance(sample, method, a, b);
            if (isnan(distance))
                return g_strdup_printf("rows %d and %d have no distance", a, b);
            distances[at(&replay, a, b)] =
                replay.linkage >= CENTROID ? distance * distance : distance;
            witnesses[at(&replay, a, b)] = (gint64)at(&replay, a, b);
        }
        find_nearest(&replay, a);
    }
    gboolean angular =
        g_str_has_prefix(method->metric, "co") || g_str_equal(method->metric, "spearman");
    char *fault = NULL;
    for (int step = 0; fault == NULL && step < n - 1; step++)
        fault = replay_step(&replay, step, tree + (gsize)4 * step, angular ? ANGLE_TOLERANCE : 0,
                            exact_ties);
    return fault;
}
