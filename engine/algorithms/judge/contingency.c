/* Contingency tables, and the adjusted Rand index (Hubert and Arabie 1985). */
#include "core/contingency.h"

#include "core/memory.h"
#include "data/matrix.h"
#include <string.h>

#define NO_GROUP (-1)
#define MOST_CELLS 1e7

static const char *const nouns[] = {"rows", "columns"};

static CopNames *names_of(CopGrouping grouping)
{
    return cop_matrix_get_names(cop_result_get_matrix(grouping.result), grouping.axis);
}

static gint64 length_of(CopGrouping grouping)
{
    return cop_matrix_get_length(cop_result_get_matrix(grouping.result), grouping.axis);
}

static const CopTextColumn *find_annotation(CopGrouping grouping, GError **error)
{
    const CopNames *names = names_of(grouping);
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < cop_names_count_annotations(names); i++) {
        const CopTextColumn *column = cop_names_get_annotation(names, i);
        if (g_str_equal(column->heading, grouping.annotation))
            return column;
        g_string_append_printf(known, "%s\"%s\"", i > 0 ? ", " : "", column->heading);
    }
    g_set_error(error, COP_ERROR, COP_ERROR_INPUT, "the %s have no annotation \"%s\"; they have %s",
                nouns[grouping.axis], grouping.annotation, known->len > 0 ? known->str : "none");
    return NULL;
}

/* Groups are in order of first appearance, as clusters are. */
static gboolean group_by_annotation(CopGrouping grouping, gint64 *groups, GPtrArray *titles,
                                    GError **error)
{
    const CopTextColumn *column = find_annotation(grouping, error);
    if (column == NULL)
        return FALSE;
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    for (gint64 i = 0; i < length_of(grouping); i++) {
        const char *value = column->values[i];
        if (*value != '\0' && !g_hash_table_contains(numbers, value)) {
            g_ptr_array_add(titles, g_strdup(value));
            g_hash_table_insert(numbers, (gpointer)value, GUINT_TO_POINTER(titles->len));
        }
        groups[i] = (gint64)GPOINTER_TO_UINT(g_hash_table_lookup(numbers, value)) - 1;
    }
    return TRUE;
}

static gboolean group_by_labels(CopGrouping grouping, gint64 *groups, GPtrArray *titles,
                                GError **error)
{
    const gint64 *labels = cop_result_get_labels(grouping.result, grouping.axis);
    if (labels == NULL)
        return cop_fail(error, COP_ERROR_INPUT, "the %s are not cut into clusters",
                        nouns[grouping.axis]);
    for (gint64 i = 0; i < length_of(grouping); i++) {
        groups[i] = labels[i] - 1;
        while (titles->len < labels[i])
            g_ptr_array_add(titles, g_strdup_printf("%u", titles->len + 1));
    }
    /* Noise is one more group, as it is in scikit-learn's scores. */
    const guint noise = titles->len;
    for (gint64 i = 0; i < length_of(grouping); i++) {
        if (labels[i] == 0 && titles->len == noise)
            g_ptr_array_add(titles, g_strdup("Noise"));
        if (labels[i] == 0)
            groups[i] = noise;
    }
    return TRUE;
}

/* Returns the group of each row, and gives their titles. */
static gint64 *find_groups(CopGrouping grouping, GStrv *titles, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    g_autofree gint64 *groups = cop_new(gint64, length_of(grouping), error);
    if (groups == NULL || !(grouping.annotation ? group_by_annotation
                                                : group_by_labels)(grouping, groups, found, error))
        return NULL;
    g_ptr_array_add(found, NULL);
    *titles = (GStrv)g_ptr_array_free(g_steal_pointer(&found), FALSE);
    return g_steal_pointer(&groups);
}

static gboolean match_by_position(CopGrouping first, CopGrouping second)
{
    const CopTextColumn *a = cop_names_get_names(names_of(first));
    const CopTextColumn *b = cop_names_get_names(names_of(second));
    if (length_of(first) != length_of(second))
        return FALSE;
    for (gint64 i = 0; a != NULL && b != NULL && a != b && i < length_of(first); i++)
        if (!g_str_equal(a->values[i], b->values[i]))
            return FALSE;
    return TRUE;
}

/* Returns each name's position, from 1; a name that is there twice has none. */
static GHashTable *index_names(const CopTextColumn *names, gint64 length)
{
    GHashTable *positions = g_hash_table_new(g_str_hash, g_str_equal);
    for (gint64 i = 0; i < length; i++) {
        gboolean is_new = !g_hash_table_contains(positions, names->values[i]);
        g_hash_table_insert(positions, (gpointer)names->values[i],
                            GSIZE_TO_POINTER(is_new ? i + 1 : 0));
    }
    return positions;
}

static void count_pair(CopContingency *table, gint64 row, gint64 first, gint64 second)
{
    if (first == NO_GROUP || second == NO_GROUP)
        return;
    table->cells[row] = first * table->lengths[1] + second;
    table->counts[table->cells[row]]++;
    table->compared++;
}

static gboolean count_pairs(CopContingency *table, CopGrouping first, CopGrouping second,
                            gint64 *const groups[2], GError **error)
{
    if (match_by_position(first, second)) {
        for (gint64 i = 0; i < length_of(first); i++)
            count_pair(table, i, groups[0][i], groups[1][i]);
        table->left_out = length_of(first) - table->compared;
        return TRUE;
    }
    const CopTextColumn *a = cop_names_get_names(names_of(first));
    const CopTextColumn *b = cop_names_get_names(names_of(second));
    if (a == NULL || b == NULL)
        return cop_fail(error, COP_ERROR_INPUT,
                        "the results have %" G_GINT64_FORMAT " and %" G_GINT64_FORMAT
                        " %s, and no names to match them by",
                        length_of(first), length_of(second), nouns[first.axis]);
    g_autoptr(GHashTable) in_first = index_names(a, length_of(first));
    g_autoptr(GHashTable) in_second = index_names(b, length_of(second));
    gint64 matched = 0;
    for (gint64 i = 0; i < length_of(first); i++) {
        gsize place = GPOINTER_TO_SIZE(g_hash_table_lookup(in_second, a->values[i]));
        if (place == 0 || g_hash_table_lookup(in_first, a->values[i]) == NULL)
            continue;
        count_pair(table, i, groups[0][i], groups[1][place - 1]);
        matched++;
    }
    table->left_out = length_of(first) + length_of(second) - matched - table->compared;
    return TRUE;
}

static long double pairs_among(gint64 count)
{
    return (long double)count * (long double)(count - 1) / 2;
}

static long double pairs_within_groups(const CopContingency *table, int side)
{
    gint64 strides[] = {table->lengths[1], 1};
    long double pairs = 0;
    for (gint64 group = 0; group < table->lengths[side]; group++) {
        gint64 size = 0;
        for (gint64 other = 0; other < table->lengths[!side]; other++)
            size += table->counts[group * strides[side] + other * strides[!side]];
        pairs += pairs_among(size);
    }
    return pairs;
}

static double adjusted_rand(const CopContingency *table)
{
    long double both = 0;
    for (gint64 cell = 0; cell < table->lengths[0] * table->lengths[1]; cell++)
        both += pairs_among(table->counts[cell]);
    long double first = pairs_within_groups(table, 0), second = pairs_within_groups(table, 1);
    if (both == first && both == second)
        return 1;
    long double expected = first * second / pairs_among(table->compared);
    return (double)((both - expected) / ((first + second) / 2 - expected));
}

static gboolean fill_table(CopContingency *table, CopGrouping first, CopGrouping second,
                           GError **error)
{
    g_autofree gint64 *first_groups = find_groups(first, &table->titles[0], error);
    g_autofree gint64 *second_groups =
        first_groups != NULL ? find_groups(second, &table->titles[1], error) : NULL;
    if (second_groups == NULL)
        return FALSE;
    for (int side = 0; side < 2; side++)
        table->lengths[side] = g_strv_length(table->titles[side]);
    if ((double)table->lengths[0] * (double)table->lengths[1] > MOST_CELLS)
        return cop_fail(error, COP_ERROR_INPUT,
                        "%" G_GINT64_FORMAT " groups against %" G_GINT64_FORMAT
                        " are too many for a table",
                        table->lengths[0], table->lengths[1]);
    table->counts = cop_new(gint64, table->lengths[0] * table->lengths[1], error);
    table->cells = cop_new(gint64, length_of(first), error);
    for (gint64 i = 0; table->cells != NULL && i < length_of(first); i++)
        table->cells[i] = NO_GROUP;
    if (table->counts == NULL || table->cells == NULL ||
        !count_pairs(table, first, second, (gint64 *[]){first_groups, second_groups}, error))
        return FALSE;
    if (table->compared == 0)
        return cop_fail(error, COP_ERROR_INPUT, "the two have no %s in common", nouns[first.axis]);
    table->adjusted_rand = adjusted_rand(table);
    return TRUE;
}

CopContingency *cop_contingency_new(CopGrouping first, CopGrouping second, GError **error)
{
    g_autoptr(CopContingency) table = g_new0(CopContingency, 1);
    return fill_table(table, first, second, error) ? g_steal_pointer(&table) : NULL;
}

void cop_contingency_free(CopContingency *contingency)
{
    if (contingency == NULL)
        return;
    g_strfreev(contingency->titles[0]);
    g_strfreev(contingency->titles[1]);
    g_free(contingency->counts);
    g_free(contingency->cells);
    g_free(contingency);
}
