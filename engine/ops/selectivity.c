#include "algorithms/join/curve.h"
#include "algorithms/join/neighbours.h"
#include "ops/joining.h"
#include "ops/operations.h"

#define AUTOMATIC_RADII 32

/* An exact curve that will take longer than this is sampled first, for a share of that time. */
#define SECONDS_WORTH_A_PREVIEW 0.5
#define PREVIEW_SHARE 0.05
#define FIRST_PREVIEWED 64
#define MOST_PREVIEWED 4096

static const CopParam params[] = {
    {.name = "eps",
     .title = "Distances",
     .type = COP_PARAM_TEXT,
     .placeholder = "E1,E2,...",
     .unset_title = "Automatic",
     .help =
         "The distances to count at; by default 32, for a tenth of a neighbour up to a thousand."},
    {.name = "sample",
     .title = "Rows to sample",
     .type = COP_PARAM_INT,
     .placeholder = "N",
     .minimum = 2,
     .maximum = G_MAXINT32,
     .unset_title = "All (exact)",
     .help = "Estimate the curve, with a 95% band, from this many rows; use at least 1000."},
    COP_INDEX_PARAMS,
    {0},
};

static int compare_points(const void *a, const void *b)
{
    double first = ((const CopCurvePoint *)a)->eps, second = ((const CopCurvePoint *)b)->eps;
    return (first > second) - (first < second);
}

/* Returns the given distances, rising; none if there are none. */
static GArray *parse_radii(const CopJob *job, GError **error)
{
    static const CopParam radius = {.name = "eps", .type = COP_PARAM_REAL, .maximum = INFINITY};
    g_autoptr(GArray) curve = g_array_new(FALSE, TRUE, sizeof(CopCurvePoint));
    g_auto(GStrv) words =
        g_strsplit(cop_job_is_set(job, "eps") ? cop_job_get(job, "eps") : "", ",", -1);
    for (char **word = words; *word != NULL; word++) {
        g_autofree char *text = cop_param_parse(&radius, g_strstrip(*word), error);
        if (text == NULL)
            return NULL;
        CopCurvePoint point = {.eps = g_ascii_strtod(text, NULL) + 0.0};
        g_array_append_val(curve, point);
    }
    if (curve->len > COP_MOST_RADII) {
        g_set_error(error, COP_ERROR, COP_ERROR_USAGE, "--eps takes at most %d distances",
                    COP_MOST_RADII);
        return NULL;
    }
    g_array_sort(curve, compare_points);
    return g_steal_pointer(&curve);
}

static gboolean check_selectivity(const CopJob *job, GError **error)
{
    g_autoptr(GArray) curve = parse_radii(job, error);
    return curve != NULL;
}

static gboolean is_sampled(const CopJob *job, gint64 rows)
{
    return cop_job_is_set(job, "sample") && cop_job_get_int(job, "sample") < rows;
}

static CopEstimate estimate_selectivity(const CopJob *job, CopShape shape, int threads,
                                        double available)
{
    g_autoptr(GArray) curve = parse_radii(job, NULL);
    gboolean is_automatic = curve == NULL || curve->len == 0;
    double row = (double)shape.columns * sizeof(double),
           radii = is_automatic ? AUTOMATIC_RADII : curve->len;
    double sample = is_sampled(job, shape.rows) ? (double)cop_job_get_int(job, "sample")
                                                : (double)MIN(MOST_PREVIEWED, shape.rows);
    double bytes = sample * (radii * sizeof(gint32) + row) +
                   (is_automatic ? cop_guess_distances_bytes(COP_CURVE_TOP_SELECTIVITY, shape) : 0);
    return (CopEstimate){
        bytes + (is_sampled(job, shape.rows)
                     ? cop_join_points_bytes(shape, threads)
                     : cop_estimate_join(job, shape, threads).bytes + (double)shape.rows * row),
        NULL};
}

typedef struct {
    CopResult *result;
    CopContext *context;
    CopJoinPoints points;
    CopCurvePoint *curve;
    int count;
    gint64 deadline; /* of the sampling */
} Run;

/* `pairs` is NULL for a curve from a sample of `queries` rows. */
static void store_curve(const Run *run, const gint64 *pairs, gint64 queries, CopResult *result)
{
    JsonObject *summary = cop_result_get_summary(result);
    JsonArray *points = json_array_new();
    for (int i = 0; i < run->count; i++) {
        JsonObject *point = json_object_new();
        json_object_set_double_member(point, "eps", run->curve[i].eps);
        json_object_set_double_member(point, "selectivity", run->curve[i].selectivity);
        if (pairs != NULL) {
            json_object_set_int_member(point, "pairs", pairs[i]);
        } else {
            json_object_set_double_member(point, "low", run->curve[i].low);
            json_object_set_double_member(point, "high", run->curve[i].high);
        }
        json_array_add_object_element(points, point);
    }
    if (pairs == NULL) {
        json_object_set_string_member(summary, "algorithm", "sample");
        json_object_set_int_member(summary, "sample", queries);
    }
    json_object_set_boolean_member(summary, "exact", pairs != NULL);
    json_object_set_array_member(summary, "curve", points);
    g_autoptr(GBytes) values = g_bytes_new(run->curve, (gsize)run->count * sizeof *run->curve);
    cop_result_set_array(result, "curve", COP_TYPE_F64, run->count, 4, values);
}

static gboolean report_growth(gint64 queries, gpointer data)
{
    const Run *run = data;
    g_autoptr(CopResult) partial = cop_result_new_partial(run->result);
    store_curve(run, NULL, queries, partial);
    cop_context_report_partial(run->context, partial);
    return g_get_monotonic_time() < run->deadline;
}

static gboolean sample(Run *run, gint64 most, GError **error)
{
    cop_context_begin_phase(run->context, "sample");
    return cop_curve_sample(&run->points, run->curve, run->count, most, report_growth, run,
                            run->context, error);
}

static gboolean measure(Run *run, GError **error)
{
    CopJoinMethod method = cop_join_method_of(cop_result_get_job(run->result));
    g_auto(CopJoin) join = {0};
    CopJoinGuess guess;
    if (!cop_join_init(&join, &run->points, run->curve[run->count - 1].eps, &method, run->context,
                       error) ||
        !cop_join_guess(&join, &guess, error))
        return FALSE;
    run->deadline =
        g_get_monotonic_time() + (gint64)(guess.seconds * PREVIEW_SHARE * G_USEC_PER_SEC);
    if (guess.seconds > SECONDS_WORTH_A_PREVIEW && !sample(run, MOST_PREVIEWED, error))
        return FALSE;

    g_autofree gint64 *pairs = g_new(gint64, run->count);
    cop_context_begin_phase(run->context, "join");
    if (!cop_curve_measure(&join, run->curve, run->count, pairs, error))
        return FALSE;
    cop_summarise_plan(&join, run->result);
    store_curve(run, pairs, 0, run->result);
    return TRUE;
}

static gboolean choose_radii(Run *run, GArray *curve, GError **error)
{
    run->count = (int)curve->len;
    if (run->count == 0)
        g_array_set_size(curve, AUTOMATIC_RADII);
    run->curve = (CopCurvePoint *)curve->data;
    if (run->count > 0)
        return TRUE;
    cop_context_begin_phase(run->context, "choose distances");
    run->count =
        cop_curve_choose_radii(&run->points, run->curve, AUTOMATIC_RADII, run->context, error);

    /* Beside choosing them, a first small sample costs little, and there is a curve to show at
     * once. */
    return run->count > 0 && sample(run, FIRST_PREVIEWED, error);
}

static gboolean run_selectivity(const CopJob *job, CopContext *context, CopResult *result,
                                GError **error)
{
    g_autoptr(GArray) curve = parse_radii(job, error);
    Run run = {result, .context = context};
    gint64 queries = cop_job_get_int(job, "sample");
    gboolean ok = curve != NULL && cop_join_points_of(&run.points, result, context, error) &&
                  choose_radii(&run, curve, error);
    if (ok && is_sampled(job, run.points.rows.count)) {
        run.deadline = G_MAXINT64;
        ok = sample(&run, queries, error);
        store_curve(&run, NULL, queries, result);
    } else {
        ok = ok && measure(&run, error);
    }
    cop_join_points_clear(&run.points);
    return ok;
}

const CopOperation cop_selectivity_operation = {
    .name = "selectivity",
    .title = "Selectivity curve",
    .help = "Give a row's mean number of neighbours for a range of distances.",
    .params = params,
    .outputs = (const char *const[]){NULL},
    .check = check_selectivity,
    .estimate = estimate_selectivity,
    .run = run_selectivity,
};
