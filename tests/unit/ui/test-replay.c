#include "scene-support.h"

#include "app/session/draft.h"
#include "app/session/pop.h"
#include "ui/scene/pop/growth.h"

#define ROWS 500

static const char *const linkages[] = {"centroid", "ward", "average", "median", "single"};

/* Skewed points; on a coarse lattice, many are equal and many lie on the borders of cells. */
static CopMatrix *make_points(int columns, gboolean is_on_lattice)
{
    double *values = g_new(double, (gsize)ROWS *columns);
    for (int i = 0; i < ROWS * columns; i++) {
        double value = 40 * pow(g_test_rand_double(), 3);
        values[i] = is_on_lattice ? round(value) : value;
    }
    g_autoptr(GBytes) bytes = g_bytes_new_take(values, sizeof(double) * ROWS * columns);
    return cop_matrix_new(COP_TYPE_F64, ROWS, columns, bytes, NULL);
}

static CopJob *make_job(CopMatrix *matrix, const char *linkage)
{
    CopJob *job = cop_job_new("hac", NULL);
    cop_job_apply_settings(job, (const char *[]){"algorithm", "pop", "cells", "30", "linkage",
                                                 linkage, "threads", "1", NULL});
    cop_job_set_matrix(job, matrix);
    return job;
}

static CopReplay *replay_job(const CopJob *job)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(CopResult) result = cop_job_run(job, NULL, NULL, NULL, &error);
    g_assert_no_error(error);
    CopReplay *replay = cop_replay_new(result, &error);
    g_assert_no_error(error);
    return replay;
}

static CopReplay *make_replay(const char *linkage, int columns, gboolean is_on_lattice)
{
    g_autoptr(CopMatrix) matrix = make_points(columns, is_on_lattice);
    g_autoptr(CopJob) job = make_job(matrix, linkage);
    return replay_job(job);
}

static void test_each_phase_starts_with_the_loads_that_the_engine_had(void)
{
    for (int turn = 0; turn < 30; turn++) {
        g_autoptr(CopReplay) replay = make_replay(linkages[turn % 5], 1 + turn % 3, turn % 2);
        g_assert_cmpint(replay->n_cells, >, 1);
        for (gint64 phase = 0; phase < replay->record.phase_count; phase++) {
            cop_replay_seek_phase(replay, phase);
            for (gint64 i = 0; i < replay->n_cells; i++)
                g_assert_cmpint(replay->loads[i].held, ==, (gint64)replay->cells[i].load);
        }
    }
}

static void test_any_step_agrees_with_trying_every_cell(void)
{
    for (int turn = 0; turn < 8; turn++) {
        g_autoptr(CopReplay) replay = make_replay(linkages[turn % 4], 2, turn % 2);
        for (int seek = 0; seek < 20; seek++) {
            cop_replay_seek(replay, g_test_rand_int_range(0, ROWS));
            gint64 members = 0, shared = 0, in_shared = 0;
            for (const CopMember *member = replay->members; member < replay->members + ROWS;
                 member++) {
                gint64 holders = 0;
                for (gint64 i = 0; member->cells > 0 && i < replay->n_cells; i++)
                    holders += cop_cell_holds(&replay->cells[i], replay->delta / 2, member->point);
                g_assert_cmpint(member->cells, ==, holders);
                members += holders > 0;
                shared += holders > 1;
                in_shared += holders > 1 ? holders : 0;
            }
            for (gint64 i = 0; i < replay->n_cells; i++)
                in_shared -= replay->loads[i].shared;
            g_assert_cmpint(members, ==, ROWS - replay->step);
            g_assert_cmpint(replay->n_shared, ==, shared);
            g_assert_cmpint(in_shared, ==, 0);
        }
    }
}

static void test_the_timeline_reaches_every_step_and_phase(void)
{
    g_autoptr(CopReplay) replay = make_replay("centroid", 2, TRUE);
    for (gint64 step = 0; step < ROWS; step++)
        g_assert_cmpint(cop_replay_time_to_step(replay, cop_replay_step_to_time(replay, step)), ==,
                        step);
    for (gint64 phase = 0; phase < replay->record.phase_count; phase++) {
        g_assert_cmpint(replay->phase, ==, phase);
        cop_replay_skip(replay, 1);
    }
    g_assert_cmpint(replay->step, ==, ROWS - 1);
    for (gint64 phase = replay->record.phase_count - 1; phase >= 0; phase--) {
        cop_replay_skip(replay, -1);
        g_assert_cmpint(replay->phase, ==, phase);
    }
    cop_replay_skip(replay, -1);
    g_assert_cmpint(replay->step, ==, 0);
}

static void test_the_tree_grows_by_four_lines_a_merge(void)
{
    g_autoptr(CopReplay) replay = make_replay("ward", 2, FALSE);
    for (gint64 step = 0; step < ROWS; step += 7) {
        cop_replay_seek(replay, step);
        g_autoptr(GArray) lines = cop_growth_trace(replay, 10 * ROWS, 0);
        g_autoptr(GArray) few = cop_growth_trace(replay, 10, 0);
        gint64 grown = 0;
        for (guint i = 0; i < lines->len; i++)
            grown += g_array_index(lines, CopTreeLine, i).has_grown;
        g_assert_cmpint(grown, ==, 4 * step);
        g_assert_cmpuint(few->len, <, lines->len / 4);
    }
}

static void test_a_preview_has_the_first_cells_of_the_run(void)
{
    g_autoptr(CopMatrix) matrix = make_points(3, TRUE);
    g_autoptr(CopJob) job = make_job(matrix, "centroid");
    cop_job_apply_settings(job, (const char *[]){"scale", "columns", NULL});
    g_autoptr(CopResult) result = cop_preview_cells(job, matrix, &(CopWatch){0}, NULL);
    g_autoptr(CopReplay) preview = cop_replay_new(result, NULL);
    g_autoptr(CopReplay) run = replay_job(job);
    g_assert_null(preview->dendrogram);
    g_assert_cmpfloat(preview->delta, ==, run->delta);
    g_assert_cmpint(preview->n_cells, ==, run->n_cells);
    for (gint64 i = 0; i < run->n_cells; i++) {
        g_assert_cmpfloat(preview->cells[i].right, ==, run->cells[i].right);
        g_assert_cmpint(preview->loads[i].held, ==, run->loads[i].held);
    }
}

static void test_a_matrix_that_does_not_fit_says_what_it_needs(void)
{
    g_autoptr(CopMatrix) matrix = make_random_matrix(6000, 2);
    g_autoptr(CopJob) job = make_job(matrix, "centroid");
    cop_job_apply_settings(job, (const char *[]){"max-memory", "100M", NULL});
    g_autoptr(CopReplay) replay = replay_job(job);
    CopPopTrial pop, traditional;
    g_assert_true(cop_pop_trial_run(replay->result, 2, &pop, &(CopWatch){0}, NULL));
    g_assert_true(cop_pop_trial_run(replay->result, COP_TRADITIONAL_TRIAL, &traditional,
                                    &(CopWatch){0}, NULL));
    g_assert_cmpfloat(pop.seconds, >, 0);
    g_assert_cmpfloat(pop.bytes, <, traditional.bytes / 10);
    g_autofree char *text = cop_pop_trial_describe(&traditional, COP_TRADITIONAL_TRIAL);
    g_assert_nonnull(strstr(text, "does not fit in memory: it would need 137"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/replay/each-phase-starts-with-the-loads-that-the-engine-had",
                    test_each_phase_starts_with_the_loads_that_the_engine_had);
    g_test_add_func("/replay/any-step-agrees-with-trying-every-cell",
                    test_any_step_agrees_with_trying_every_cell);
    g_test_add_func("/replay/the-timeline-reaches-every-step-and-phase",
                    test_the_timeline_reaches_every_step_and_phase);
    g_test_add_func("/replay/the-tree-grows-by-four-lines-a-merge",
                    test_the_tree_grows_by_four_lines_a_merge);
    g_test_add_func("/replay/a-preview-has-the-first-cells-of-the-run",
                    test_a_preview_has_the_first_cells_of_the_run);
    g_test_add_func("/replay/a-matrix-that-does-not-fit-says-what-it-needs",
                    test_a_matrix_that_does_not_fit_says_what_it_needs);
    return g_test_run();
}
