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
                "Use “Linkage” average, not --unknown or a-k.");
    cop_job_set(job, "file", "/far/away/data", NULL);
    assert_text(cop_describe_message("/far/away/data is empty", job), "data is empty.");
}

static void test_an_outcome_gives_size_and_method(void)
{
    g_autoptr(CopSession) session = open_text("a,b\n1,2\n3,NA\n5,9\n");
    CopEntry *run = run_with(session, (const char *[]){NULL});
    assert_text(cop_describe_outcome(run), "3 rows × 2 columns, 1 missing · ward, euclidean");
    assert_text(cop_describe_state(run), "3 × 2, by rows");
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
