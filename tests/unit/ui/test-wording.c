#include "session-support.h"

#include "app/session/describe.h"

static void assert_text(char *text, const char *expected)
{
    g_assert_cmpstr(text, ==, expected);
    g_free(text);
}

static void test_counts_are_grouped(void)
{
    assert_text(cop_describe_count(999), "999");
    assert_text(cop_describe_count(1000), "1,000");
    assert_text(cop_describe_count(123456789), "123,456,789");
}

static void test_messages_name_fields_instead_of_flags(void)
{
    g_autoptr(CopJob) job = cop_job_new("hac", NULL);
    assert_text(cop_describe_message("use --linkage average, not --unknown or a-k", job),
                "Use “Linkage: Average”, not --unknown or a-k.");
    assert_text(cop_describe_message("add --drop-constant to drop it, or add --scale rows", job),
                "Turn on “Drop constant rows” to drop it, or set “Scale to z-scores” to Rows.");
    assert_text(cop_describe_message("--linkage matters, as -k 2 does; add --metric", job),
                "“Linkage” matters, as “Clusters: 2” does; add “Metric”.");
    cop_job_set(job, "file", "/far/away/data", NULL);
    assert_text(cop_describe_message("/far/away/data is empty", job), "data is empty.");
}

static void test_an_outcome_gives_size_and_method(void)
{
    g_autoptr(CopSession) session = open_text("a,b\n1,2\n3,NA\n5,9\n");
    CopEntry *run = run_with(session, (const char *[]){NULL});
    assert_text(cop_describe_outcome(run), "3 rows × 2 columns, 1 missing · ward, euclidean");
    assert_text(cop_describe_state(run), "3 × 2, by rows");

    g_autoptr(CopSession) narrow = open_text("x\n1\n3\n");
    assert_text(cop_describe_outcome(run_with(narrow, (const char *[]){NULL})),
                "2 rows × 1 column · ward, euclidean");
}

int main(int argc, char **argv)
{
    init_session_tests(&argc, &argv);
    g_test_add_func("/session/wording/counts-are-grouped", test_counts_are_grouped);
    g_test_add_func("/session/wording/messages-name-fields-instead-of-flags",
                    test_messages_name_fields_instead_of_flags);
    g_test_add_func("/session/wording/an-outcome-gives-size-and-method",
                    test_an_outcome_gives_size_and_method);
    return g_test_run();
}
