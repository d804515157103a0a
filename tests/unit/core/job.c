#include "core/operation.h"
#include <string.h>

static void test_tables(void)
{
    for (const CopOperation *const *operation = cop_operations(); *operation; operation++) {
        g_autoptr(CopJob) job = cop_job_new((*operation)->name, NULL);
        for (CopSection section = 0; section < COP_N_SECTIONS; section++) {
            for (const CopParam *param = cop_job_get_params(job, section); param->name; param++) {
                g_assert_true(cop_job_find_param(job, param->name) == param);
                g_assert_true(param->title != NULL && param->help != NULL);
                g_assert_true(cop_job_set(job, param->name, param->fallback, NULL));
            }
        }
    }
}

static void test_bad_values(void)
{
    static const char *const refused[][2] = {
        {"linkage", "wards"}, {"k", "0"},          {"k", "2.5"},         {"k", ""},
        {"height", "-1"},     {"height", "nan"},   {"height", "inf"},    {"height", "1,5"},
        {"threads", "99999"}, {"max-memory", "0"}, {"max-memory", "2X"}, {"max-memory", "-1G"},
        {"colour", "red"},
    };
    g_autoptr(CopJob) job = cop_job_new("hac", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(cop_job_set(job, refused[i][0], refused[i][1], &error));
        g_assert_error(error, COP_ERROR, COP_ERROR_USAGE);
        g_assert_nonnull(strstr(error->message, refused[i][0]));
    }
}

static void test_sizes(void)
{
    static const struct {
        const char *text;
        guint64 bytes;
    } sizes[] = {
        {"512", 512}, {"2k", 2048}, {"1.5M", 3 << 19}, {"1GB", 1 << 30}, {"1 GiB", 1 << 30}};
    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
        guint64 bytes = 0;
        g_assert_true(cop_parse_size(sizes[i].text, &bytes));
        g_assert_cmpuint(bytes, ==, sizes[i].bytes);
    }
}

static void test_conflicts(void)
{
    static const char *const conflicts[][5] = {
        {"k", "2", "height", "1", "--height"},
        {"linkage", "ward", "metric", "correlation", "--scale rows"},
        {"axis", "both", "column-metric", "cosine", "--scale columns"},
        {"axis", "rows", "column-k", "2", "--axis both"},
        {"metric", "euclidean", "p", "3", "--metric minkowski"},
        {"linkage", "ward", "backend", "cuda", "unavailable"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(conflicts); i++) {
        g_autoptr(CopJob) job = cop_job_new("hac", NULL);
        g_autoptr(GError) error = NULL;
        g_assert_true(cop_job_set(job, conflicts[i][0], conflicts[i][1], NULL));
        g_assert_true(cop_job_set(job, conflicts[i][2], conflicts[i][3], NULL));
        g_assert_false(cop_job_check(job, &error));
        g_assert_nonnull(strstr(error->message, conflicts[i][4]));
    }
}

static void test_round_trip(void)
{
    static const char *const values[][2] = {
        {"file", "a \"b\"\t\xc3\xa9.tsv"}, {"axis", "both"},     {"linkage", "average"},
        {"metric", "minkowski"},           {"p", "1.1"},         {"height", "0.30000000000000004"},
        {"column-height", "1e-07"},        {"max-memory", "2G"}, {"transpose", "true"},
        {"seed", "9007199254740993"},
    };
    g_autoptr(CopJob) job = cop_job_new("hac", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        g_assert_true(cop_job_set(job, values[i][0], values[i][1], NULL));
    g_autofree char *json = cop_job_to_json(job);
    g_autoptr(GError) error = NULL;
    g_autoptr(CopJob) again = cop_job_from_json(json, &error);
    g_assert_no_error(error);
    g_assert_true(cop_job_check(again, NULL));
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        g_assert_cmpstr(cop_job_get(again, values[i][0]), ==, values[i][1]);
}

#define HEADING "\"format\": \"coppice-job\", \"version\": 1, \"operation\": \"hac\""

static void test_damaged_jobs(void)
{
    g_autofree char *deep = g_strnfill(1000000, '[');
    const char *const damaged[][2] = {
        {"", "not a job"},
        {"[1]", "not a job"},
        {deep, "nested"},
        {"{" HEADING, "JSON"},
        {"{\"format\": \"coppice-job\", \"version\": 2}", "newer"},
        {"{\"format\": \"coppice-job\", \"version\": 1, \"operation\": {}}", "operation"},
        {"{" HEADING ", \"parameter\": {}}", "parameter"},
        {"{" HEADING ", \"parameters\": 3}", "object"},
        {"{" HEADING ", \"parameters\": {\"k\": [3]}}", "single value"},
        {"{" HEADING ", \"parameters\": {\"linkage\": 3}}", "linkage"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(damaged); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(cop_job_from_json(damaged[i][0], &error));
        g_assert_error(error, COP_ERROR, COP_ERROR_INPUT);
        g_assert_nonnull(strstr(error->message, damaged[i][1]));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/job/tables/have-unique-names-and-valid-defaults", test_tables);
    g_test_add_func("/job/set/refuses-bad-values-by-name", test_bad_values);
    g_test_add_func("/job/set/reads-sizes", test_sizes);
    g_test_add_func("/job/check/refuses-conflicts-with-the-way-out", test_conflicts);
    g_test_add_func("/job/json/keeps-every-value", test_round_trip);
    g_test_add_func("/job/json/refuses-damaged-files", test_damaged_jobs);
    return g_test_run();
}
