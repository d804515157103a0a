#include "app/session/trials.h"

#include "app/session/describe.h"
#include "app/session/draft.h"
#include <math.h>

#define LEAST_PATIENCE 20 /* seconds */
#define PATIENCE 30       /* times the fastest */

static const char methods[] = "Methods", indexes[] = "GDS-Join on k dimensions",
                  switches[] = "GDS-Join without";

/* Batches matter only where pairs are written, and these runs count them. */
static const CopTrial plans[] = {
    {methods, "Automatic", .algorithm = "auto"},
    {methods, "Grid", .algorithm = "grid"},
    {methods, "Tiles", .algorithm = "tiles"},
    {methods, "GDS-Join", .algorithm = "gds"},
    {methods, "COSS", .algorithm = "coss"},
    {indexes, "k = 1", "gds", .k = 1},
    {indexes, "k = 2", "gds", .k = 2},
    {indexes, "k = 3", "gds", .k = 3},
    {indexes, "k = 4", "gds", .k = 4},
    {indexes, "k = 6", "gds", .k = 6},
    {indexes, "k = 8", "gds", .k = 8},
    {switches, "short circuits", "gds", .off = "no-short-circuit"},
    {switches, "reordered dimensions", "gds", .off = "no-reorder-dimensions"},
    {switches, "reordered queries", "gds", .off = "no-reorder-queries"},
    {switches, "parallel sums (ILP)", "gds", .off = "no-ilp"},
};

GArray *cop_trials_new(const CopResult *result)
{
    GArray *trials = g_array_new(FALSE, FALSE, sizeof(CopTrial));
    for (gsize i = 0; i < G_N_ELEMENTS(plans); i++)
        if (plans[i].k <= cop_matrix_get_columns(cop_result_get_matrix(result)))
            g_array_append_val(trials, plans[i]);
    return trials;
}

double cop_trials_get_patience(const GArray *trials)
{
    double fastest = INFINITY;
    for (guint i = 0; i < trials->len; i++)
        if (g_array_index(trials, CopTrial, i).state == COP_TRIAL_DONE)
            fastest = fmin(fastest, g_array_index(trials, CopTrial, i).seconds);
    return fmax(LEAST_PATIENCE, PATIENCE * fastest);
}

static CopJob *create_job(const CopTrial *trial, const CopResult *result)
{
    CopJob *job = cop_job_new("join", NULL);
    double eps;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *k = trial->k > 0 ? g_strdup_printf("%d", trial->k) : NULL;
    cop_result_get_eps(result, &eps);
    cop_job_set_matrix(job, cop_result_get_matrix(result));
    cop_job_load_section(job, COP_SECTION_RUN, cop_result_get_job(result));
    cop_job_apply_settings(job, (const char *const[]){"eps", g_ascii_dtostr(text, sizeof text, eps),
                                                      "algorithm", trial->algorithm,
                                                      "indexed-dimensions", k, trial->off, "true",
                                                      NULL});
    return job;
}

typedef struct {
    gint64 began;
    double patience;
    GCancellable *stop;
} Clock;

static double read_clock(const Clock *clock)
{
    return (double)(g_get_monotonic_time() - clock->began) / G_USEC_PER_SEC;
}

static void on_event(CopEvent *event, gpointer data)
{
    const Clock *clock = data;
    if (read_clock(clock) > clock->patience)
        g_cancellable_cancel(clock->stop);
}

static void pass_on(GCancellable *cancellable, gpointer stop)
{
    g_cancellable_cancel(stop);
}

gboolean cop_trial_run(CopTrial *trial, const CopResult *result, double patience,
                       GCancellable *cancellable, GError **error)
{
    g_autoptr(CopJob) job = create_job(trial, result);
    g_autoptr(GCancellable) stop = g_cancellable_new();
    gulong link =
        cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(pass_on), stop, NULL) : 0;
    Clock clock = {g_get_monotonic_time(), patience, stop};
    g_autoptr(CopResult) joined = cop_job_run(job, on_event, &clock, stop, NULL);
    trial->seconds = read_clock(&clock);
    g_cancellable_disconnect(cancellable, link);
    trial->state = joined                             ? COP_TRIAL_DONE
                   : g_cancellable_is_cancelled(stop) ? COP_TRIAL_GAVE_UP
                                                      : COP_TRIAL_FAILED;
    if (joined) {
        JsonObject *summary = cop_result_get_summary(joined);
        trial->candidates = json_object_get_int_member(summary, "candidates");
        trial->pairs = json_object_get_int_member(summary, "pairs");
    }
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

char *cop_trials_describe(const GArray *trials, const CopResult *result)
{
    JsonObject *summary = cop_result_get_summary(result);
    gint64 pairs = json_object_get_int_member_with_default(summary, "pairs", 0);
    guint done = 0, agreed = 0;
    for (guint i = 0; i < trials->len; i++) {
        const CopTrial *trial = &g_array_index(trials, CopTrial, i);
        done += trial->state == COP_TRIAL_DONE;
        agreed += trial->state == COP_TRIAL_DONE && trial->pairs == pairs;
    }
    double eps;
    cop_result_get_eps(result, &eps);
    g_autofree char *distance = cop_describe_real(eps);
    g_autofree char *count = cop_describe_count(pairs);
    if (done == 0)
        return g_strdup_printf("ε = %s: %s pairs", distance, count);
    return g_strdup_printf("ε = %s: %s pairs in %u of %u finished runs", distance, count, agreed,
                           done);
}
