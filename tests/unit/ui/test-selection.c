/* The selection, its copies, searching, and undo. */
#include "session-support.h"

#include "app/session/appearance.h"
#include "app/session/history.h"
#include "app/session/part.h"
#include "app/session/search.h"

#define ROWS COP_AXIS_ROWS
#define COLUMNS COP_AXIS_COLUMNS

static const char table[] = "id\tsymbol\ta\tb\n"
                            "p1\tTP53\t1\t2\n"
                            "p2\tTP53BP1\t2\t2\n"
                            "p3\tHBA1 /// HBA2\t30\t4\n"
                            "p4\tcyclin D3\t31\t5\n"
                            "Éa\t2,3-BPG mutase\t33\t6\n";

static CopEntry *run_table(CopSession *session)
{
    return run_with(session, (const char *[]){"axis", "rows", "k", "2", NULL});
}

static char *list_members(const CopIndexSet *set)
{
    GString *text = g_string_new(NULL);
    for (gint64 i = -1; (i = cop_index_set_next(set, i + 1)) >= 0;)
        g_string_append_printf(text, "%d", (int)i);
    return g_string_free(text, FALSE);
}

static void assert_members(const CopIndexSet *set, const char *expected)
{
    g_autofree char *members = list_members(set);
    g_assert_cmpstr(members, ==, expected);
    g_assert_cmpint(cop_index_set_count(set), ==, (gint64)strlen(expected));
}

static void test_queries_find_what_a_reader_would(void)
{
    static const char *const cases[][4] = {
        {"tp53", "0", "", ""},
        {"tp5", "01", "", ""},
        {"TP53*", "01", "", ""},
        {"hba2", "2", "", ""},
        {"éA", "4", "", ""},
        {"Cyclin d3", "3", "", ""},
        {"2,3-BPG mutase", "4", "", ""},
        {"p1 p3 nope", "02", "", "nope"},
        {"TP53\r\nFOO\r\ncyclin D3\r\ntp5\r\nfoo\r\n", "03", "", "FOO, tp5"},
        {"\"p2\", 'b'; p4\tp9", "13", "1", "p9"},
        {" ,\n", "", "", ""},
        {"\xff", "", "", "\xef\xbf\xbd"},
    };
    g_autoptr(CopSession) session = open_text(table);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(CopSearch) search =
            cop_search(cop_session_get_matrix(session), cases[i][0], NULL);
        g_autofree char *missing = cop_search_list_missing(search, 10);
        assert_members(search->found[ROWS], cases[i][1]);
        assert_members(search->found[COLUMNS], cases[i][2]);
        g_assert_cmpstr(missing, ==, cases[i][3]);
    }
}

static void test_a_set_agrees_with_an_array(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(CopIndexSet) set = cop_index_set_new(192);
    gboolean members[193] = {0};
    for (int step = 0; step < 2000; step++) {
        int index = g_rand_int_range(random, 0, 192), next = g_rand_int_range(random, 0, 193);
        members[index] = g_rand_int_range(random, 0, 30) == 0;
        cop_index_set_put(set, index, members[index]);
        gint64 found = cop_index_set_next(set, next);
        while (next < 192 && !members[next])
            next++;
        g_assert_cmpint(found, ==, next < 192 ? next : -1);
    }
}

static void test_a_toggle_removes_only_what_is_all_there(void)
{
    g_autoptr(CopSession) session = open_text(table);
    CopSelection *selection = cop_selection_of(run_table(session));
    cop_selection_select(selection, ROWS, (gint64[]){0, 1}, 2, COP_SELECT_REPLACE);
    cop_selection_select(selection, ROWS, (gint64[]){1, 4}, 2, COP_SELECT_TOGGLE);
    assert_members(cop_selection_get(selection, ROWS), "014");
    cop_selection_select(selection, ROWS, (gint64[]){1, 4}, 2, COP_SELECT_TOGGLE);
    assert_members(cop_selection_get(selection, ROWS), "0");
}

static void test_a_copy_is_in_the_order_drawn(void)
{
    g_autoptr(CopSession) session = open_text(table);
    CopEntry *entry = run_table(session);
    const CopResult *result = cop_entry_get_result(entry);
    cop_selection_select(cop_selection_of(entry), ROWS, (gint64[]){0, 3}, 2, COP_SELECT_REPLACE);
    const gint64 *orders[] = {(gint64[]){4, 3, 2, 0, 1}, (gint64[]){1, 0}};
    g_autoptr(CopPart) part = cop_part_new(entry, orders, NULL);
    g_autofree char *names = cop_part_list_names(part, cop_result_get_matrix(result), NULL);
    g_autofree char *values = cop_part_to_table(part, result, NULL);
    g_assert_cmpstr(names, ==, "p4\np1\n");
    g_assert_true(g_pattern_match_simple(
        "id\tb\ta\tsymbol\tcluster\np4\t*\tcyclin D3\tCluster 2\np1\t*\tTP53\tCluster 1\n",
        values));
}

static void test_undo_walks_back_through_every_kind_of_step(void)
{
    g_autoptr(CopSession) session = open_text(table);
    CopEntry *entry = run_table(session);
    CopHistory *history = cop_history_of(entry);
    CopAppearance *appearance = cop_appearance_of(entry);
    cop_history_begin(history);
    cop_session_cut(session, ROWS, 3);
    cop_session_cut(session, ROWS, 4);
    cop_history_end(history);
    cop_selection_select(cop_selection_of(entry), ROWS, (gint64[]){2}, 1, COP_SELECT_REPLACE);
    cop_appearance_set(appearance, "flip-rows", "1", NULL);
    cop_appearance_set(appearance, "color-map", "white-red", NULL);
    g_assert_false(cop_appearance_set(appearance, "color-map", "plaid", NULL));

    const char *const titles[] = {"Appearance", "Flip", "Selection", "Cut", NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(titles); i++) {
        g_assert_cmpstr(cop_history_get_undo_title(history), ==, titles[i]);
        cop_history_undo(history);
    }
    g_assert_cmpint(cop_entry_get_cut(entry, ROWS), ==, 0);
    g_assert_cmpuint(g_hash_table_size(cop_appearance_get_options(appearance)), ==, 0);
    cop_history_redo(history);
    cop_history_redo(history);
    g_assert_cmpint(cop_entry_get_cut(entry, ROWS), ==, 4);
    assert_members(cop_selection_get(cop_selection_of(entry), ROWS), "2");
    cop_selection_clear(cop_selection_of(entry));
    g_assert_null(cop_history_get_redo_title(history));
}

static void test_lists_and_saved_options_survive_awkward_text(void)
{
    const char *const items[] = {"a,b", "c\\", "\"d\" {[/#'", NULL};
    g_autofree char *list = cop_list_join(items);
    g_autoptr(GHashTable) options = cop_heatmap_options_copy(NULL);
    cop_heatmap_options_put(options, "label-rows", list, NULL);
    g_autofree char *json = cop_heatmap_options_to_json(options);
    g_autoptr(GHashTable) read = cop_heatmap_options_from_json(json);
    g_auto(GStrv) split = cop_list_split(cop_heatmap_option(read, "label-rows"));
    g_assert_cmpstrv(split, items);

    g_autofree char *deep = g_strnfill(1000000, '[');
    const char *const broken[] = {deep, "", "[]",
                                  "{\"color-map\": \"plaid\", \"color-min\": {}, \"x\": \"1\"}"};
    for (gsize i = 0; i < G_N_ELEMENTS(broken); i++) {
        g_autoptr(GHashTable) none = cop_heatmap_options_from_json(broken[i]);
        g_assert_cmpuint(g_hash_table_size(none), ==, 0);
    }
}

int main(int argc, char **argv)
{
    init_session_tests(&argc, &argv);
    g_test_add_func("/session/selection/queries-find-what-a-reader-would",
                    test_queries_find_what_a_reader_would);
    g_test_add_func("/session/selection/a-set-agrees-with-an-array",
                    test_a_set_agrees_with_an_array);
    g_test_add_func("/session/selection/a-toggle-removes-only-what-is-all-there",
                    test_a_toggle_removes_only_what_is_all_there);
    g_test_add_func("/session/selection/a-copy-is-in-the-order-drawn",
                    test_a_copy_is_in_the_order_drawn);
    g_test_add_func("/session/selection/undo-walks-back-through-every-kind-of-step",
                    test_undo_walks_back_through_every_kind_of_step);
    g_test_add_func("/session/selection/lists-and-saved-options-survive-awkward-text",
                    test_lists_and_saved_options_survive_awkward_text);
    return g_test_run();
}
