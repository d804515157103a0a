#include "parallel/schemes/matmul.h"

#include "core/memory.h"
#include "core/result.h"
#include "data/trace.h"
#include "ops/matmul-factors.h"
#include "ops/operations.h"
#include "parallel/communicator.h"
#include "parallel/device.h"
#include "parallel/transport.h"
#include <math.h>

#define USUAL_RANKS 4 /* every scheme has a grid of so many */

static const char *const scheme_names[] = {COP_SIMULATED_SCHEME_NAMES, "pdgemm", NULL};

static const CopParam params[] = {
    {.name = "by",
     .title = "Second matrix",
     .type = COP_PARAM_PATH,
     .placeholder = "FILE",
     .unset_title = "None",
     .help = "The matrix B, which needs a row for each column of A."},
    {.name = "scheme",
     .title = "Scheme",
     .type = COP_PARAM_CHOICE,
     .choices = scheme_names,
     .fallback = "summa",
     .help = "How the ranks share the work; pdgemm is ScaLAPACK's, and needs MPI."},
    {.name = "size",
     .title = "Size",
     .type = COP_PARAM_TEXT,
     .placeholder = "MxNxK",
     .unset_title = COP_USUAL_PRODUCT_SIZE,
     .replaces_input = TRUE,
     .help = "Multiply a random M x K matrix by a K x N one; each is " COP_USUAL_PRODUCT_SIZE
             " if neither this nor files are given."},
    {.name = "grid",
     .title = "Grid",
     .type = COP_PARAM_TEXT,
     .placeholder = "RxC[xL]",
     .unset_title = "Least communication",
     .help = "The rows, columns and layers of ranks; by default the grid of --ranks that moves the "
             "fewest words."},
    {.name = "skip-check",
     .title = "Skip the check",
     .type = COP_PARAM_FLAG,
     .advanced = TRUE,
     .help = "Do not compute the product again with dgemm, which gives max_error."},
    {0},
};

static gboolean is_under_mpi(const CopJob *job)
{
    return g_str_equal(cop_job_get(job, "backend"), "mpi");
}

static int count_ranks(const CopJob *job)
{
    CopRankGrid grid;
    return cop_job_is_set(job, "grid") && cop_rank_grid_parse(cop_job_get(job, "grid"), &grid, NULL)
               ? cop_rank_grid_count(grid)
               : 0;
}

static int count_wanted_ranks(const CopJob *job)
{
    if (count_ranks(job) > 0)
        return count_ranks(job);
    return cop_job_is_set(job, "ranks") ? (int)cop_job_get_int(job, "ranks") : USUAL_RANKS;
}

/* The plan has its size. */
static gboolean plan_grid(const CopJob *job, int ranks, double most_words, CopProductPlan *plan,
                          GError **error)
{
    plan->scheme = cop_job_get_choice(job, "scheme");
    if (!cop_job_is_set(job, "grid"))
        return cop_product_choose_grid(plan, ranks, most_words, error);
    if (!cop_rank_grid_parse(cop_job_get(job, "grid"), &plan->grid, error))
        return FALSE;
    if (cop_rank_grid_count(plan->grid) != ranks)
        return cop_fail(error, COP_ERROR_USAGE, "--grid %s has %d ranks, not %d",
                        cop_job_get(job, "grid"), cop_rank_grid_count(plan->grid), ranks);
    return cop_scheme_check_grid(plan->scheme, plan->grid, error);
}

static gboolean check_matmul(const CopJob *job, GError **error)
{
    const gboolean has_a = cop_job_is_set(job, "file") || cop_job_get_matrix(job) != NULL;
    if (has_a != cop_job_is_set(job, "by"))
        return cop_fail(error, COP_ERROR_USAGE, "matmul takes two files, A and B, or none");
    if (has_a && cop_job_is_set(job, "size"))
        return cop_fail(error, COP_ERROR_USAGE, "--size is for random matrices, not for files");

    CopProductPlan plan;
    const int ranks =
        cop_job_is_set(job, "ranks") ? (int)cop_job_get_int(job, "ranks") : count_wanted_ranks(job);
    if (!cop_factors_parse_size(job, &plan.size, error) ||
        !plan_grid(job, ranks, INFINITY, &plan, error))
        return FALSE;
    if (is_under_mpi(job))
        return TRUE;
    if (plan.scheme == COP_SCHEME_PDGEMM)
        return cop_fail(error, COP_ERROR_USAGE,
                        "pdgemm is ScaLAPACK's, and cannot be simulated; add --backend mpi");
    return ranks <= COP_MOST_SIMULATED_RANKS ||
           cop_fail(error, COP_ERROR_USAGE, "the simulator has at most %d ranks, not %d",
                    COP_MOST_SIMULATED_RANKS, ranks);
}

static double words_of_all_three(CopProductSize size)
{
    return (double)(size.m * size.k) + (double)(size.k * size.n) + (double)(size.m * size.n);
}

/* Of the first process, which has the whole matrices, a block on its way, and `ranks_here` ranks.
 */
static double count_bytes(const CopProductPlan *plan, int ranks_here)
{
    const CopProductCost cost = cop_product_cost(plan);
    const gint64 gathered = plan->scheme == COP_SCHEME_PDGEMM ? plan->size.m * plan->size.n : 0;
    return sizeof(double) * (words_of_all_three(plan->size) + (double)gathered + cost.held +
                             ranks_here * (cost.held + cost.buffered));
}

static CopEstimate estimate_matmul(const CopJob *job, CopShape shape, int threads, double available)
{
    CopProductPlan plan = {.size = {shape.rows, shape.columns, shape.columns}};
    const int ranks = count_wanted_ranks(job);
    if ((!cop_job_is_set(job, "by") && !cop_factors_parse_size(job, &plan.size, NULL)) ||
        !plan_grid(job, ranks, INFINITY, &plan, NULL))
        return (CopEstimate){0};
    return (CopEstimate){count_bytes(&plan, is_under_mpi(job) ? 1 : ranks), NULL};
}

static gboolean set_up(const CopJob *job, CopFactors *factors, CopMatmul *matmul,
                       gboolean simulates, CopContext *context, GError **error)
{
    const int ranks = simulates ? count_wanted_ranks(job) : context->communicator->size;
    const int here = simulates ? ranks : 1;
    if (!cop_factors_open(factors, job, context, error))
        return FALSE;

    const CopProductSize size = matmul->plan.size = factors->size;
    const double room = (context->budget - context->held) / sizeof(double);
    if (!plan_grid(job, ranks, (room - words_of_all_three(size)) / (here + 1), &matmul->plan,
                   error))
        return FALSE;
    const double bytes = count_bytes(&matmul->plan, here);
    if (!cop_context_check_memory(context, bytes, "this product", error))
        return FALSE;
    cop_context_report_estimate(context, context->held + bytes);
    const guint64 seed = (guint64)cop_job_get_int(job, "seed");
    return (matmul->a = cop_factors_make(factors, 0, seed, context, error)) &&
           (matmul->b = cop_factors_make(factors, 1, seed, context, error)) &&
           (matmul->c = cop_alloc(size.m * size.n, sizeof(double), error));
}

static void describe(const CopMatmul *matmul, gboolean simulates, JsonObject *summary)
{
    const CopProductPlan *plan = &matmul->plan;
    g_autofree char *grid = cop_rank_grid_to_text(plan->grid);
    json_object_set_int_member(summary, "inner", plan->size.k);
    json_object_set_string_member(summary, "algorithm", cop_scheme_get_name(plan->scheme));
    json_object_set_int_member(summary, "ranks", cop_rank_grid_count(plan->grid));
    json_object_set_string_member(summary, "grid", grid);
    json_object_set_boolean_member(summary, "simulated", simulates);
    if (matmul->trace == NULL) {
        json_object_set_null_member(summary, "words");
        json_object_set_null_member(summary, "messages");
        return;
    }
    json_object_set_int_member(summary, "words", cop_trace_count_words(matmul->trace));
    json_object_set_int_member(summary, "messages", cop_trace_count_messages(matmul->trace));
}

static gboolean store_product(const CopFactors *factors, CopMatmul *matmul, CopResult *result,
                              int threads, GError **error)
{
    const CopProductSize size = matmul->plan.size;
    const gboolean has_names = factors->given[0] != NULL;
    g_autoptr(CopMatrix) product = cop_matrix_new_within(
        g_steal_pointer(&matmul->c), 0, size.m, size.n,
        has_names ? cop_matrix_get_names(factors->given[0], COP_AXIS_ROWS) : NULL,
        has_names ? cop_matrix_get_names(factors->given[1], COP_AXIS_COLUMNS) : NULL, threads);
    const CopMatrixStats *stats = cop_matrix_get_stats(product);
    if (stats->missing > 0 || stats->first_infinite >= 0)
        return cop_fail(error, COP_ERROR_INPUT, "the product has values too large for a double");
    cop_result_set_matrix(result, product);
    cop_result_set_trace(result, matmul->trace);
    return TRUE;
}

static gboolean check_product(const CopMatmul *matmul, JsonObject *summary, CopContext *context,
                              GError **error)
{
    GError *failure = NULL;
    double max_error = 0;
    cop_context_begin_phase(context, "check");
    if (cop_matmul_check(matmul, &max_error, context, &failure)) {
        json_object_set_double_member(summary, "max_error", max_error);
    } else if (g_error_matches(failure, COP_ERROR, COP_ERROR_UNAVAILABLE)) {
        cop_context_warn(context, "the product is not checked: %s", failure->message);
        g_error_free(failure);
    } else {
        g_propagate_error(error, failure);
        return FALSE;
    }
    return TRUE;
}

static double take_lap(gint64 *start)
{
    const gint64 began = *start;
    *start = g_get_monotonic_time();
    return (double)(*start - began) / G_USEC_PER_SEC;
}

static gboolean run_matmul(const CopJob *job, CopContext *context, CopResult *result,
                           GError **error)
{
    const CopCommunicator *ranks = context->communicator;
    const gboolean simulates = ranks->size == 1 && !is_under_mpi(job);
    if (context->device->multiply == NULL)
        return cop_fail(error, COP_ERROR_UNAVAILABLE, "the %s device cannot multiply matrices",
                        context->device->name);
    g_auto(CopFactors) factors = {0};
    g_auto(CopMatmul) matmul = {.plan.scheme = cop_job_get_choice(job, "scheme")};
    gint64 start = g_get_monotonic_time();
    cop_context_begin_phase(context, "read");
    if (!cop_ranks_agree(
            context, ranks->rank > 0 || set_up(job, &factors, &matmul, simulates, context, error),
            error))
        return FALSE;
    const double reading = take_lap(&start);

    cop_context_begin_phase(context, "multiply");
    if (!(simulates ? cop_matmul_run_simulated : cop_matmul_run)(&matmul, context, error))
        return FALSE;
    if (ranks->rank > 0)
        return TRUE;
    const double moving = take_lap(&start) - matmul.seconds;

    JsonObject *summary = cop_result_get_summary(result);
    json_object_set_string_member(summary, "kernels", context->device->name);
    describe(&matmul, simulates, summary);
    if (matmul.plan.scheme == COP_SCHEME_PDGEMM &&
        (cop_job_get_flag(job, "record-trace") || cop_job_get_sink(job, "trace") != NULL))
        cop_context_warn(context, "the trace has only the scatter and the gather, because "
                                  "ScaLAPACK sends pdgemm's messages itself");
    if ((!cop_job_get_flag(job, "skip-check") &&
         !check_product(&matmul, summary, context, error)) ||
        !store_product(&factors, &matmul, result, context->threads, error))
        return FALSE;
    JsonObject *seconds = json_object_new();
    json_object_set_double_member(seconds, "read", reading);
    json_object_set_double_member(seconds, "scatter", moving);
    json_object_set_double_member(seconds, "compute", matmul.seconds);
    json_object_set_double_member(seconds, "check", take_lap(&start));
    json_object_set_double_member(seconds, "write", 0);
    json_object_set_object_member(summary, "seconds", seconds);
    return TRUE;
}

const CopOperation cop_matmul_operation = {
    .name = "matmul",
    .title = "Matrix product",
    .help = "Multiply two matrices among ranks, simulated or real, and count what they send.",
    .params = params,
    .outputs = (const char *const[]){"product", NULL},
    .needs_no_input = TRUE,
    .second_file = "by",
    .count_ranks = count_ranks,
    .check = check_matmul,
    .estimate = estimate_matmul,
    .run = run_matmul,
};
