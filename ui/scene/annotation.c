#include "ui/scene/annotation.h"

#include <math.h>
#include <stdlib.h>

#define MAX_DISTINCT_COLOURS 30
#define MAX_NUMBERED_CATEGORIES 12
#define MAX_LISTED_HEADINGS 12

double cop_annotation_to_number(const char *text)
{
    char *end;
    double value = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(value) ? value : NAN;
}

int cop_annotation_compare(const char *a, const char *b)
{
    double x = cop_annotation_to_number(a), y = cop_annotation_to_number(b);
    if (!isnan(x) != !isnan(y))
        return isnan(x) ? 1 : -1;
    if (x < y || x > y)
        return x < y ? -1 : 1;
    return strverscmp(a, b);
}

static int compare_categories(const void *a, const void *b)
{
    return cop_annotation_compare(*(const char *const *)a, *(const char *const *)b);
}

static void find_categories(const CopTextColumn *annotation, gint64 length,
                            CopAnnotationSummary *summary)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (gint64 i = 0; i < length; i++) {
        const char *value = annotation->values[i];
        if (*value == '\0' || !g_hash_table_add(seen, (gpointer)value))
            continue;
        if (summary->n_categories == COP_MAX_CATEGORIES) {
            summary->n_categories = 0;
            return;
        }
        summary->categories[summary->n_categories++] = value;
    }
    qsort(summary->categories, summary->n_categories, sizeof(char *), compare_categories);
}

/* Returns whether all that is present is numbers, which differ. */
static gboolean find_range(const CopTextColumn *annotation, gint64 length,
                           CopAnnotationSummary *summary, gboolean *are_whole)
{
    static const char *const missing[] = {"", "NA", "N/A", "NaN", "nan", "null", "?", ".", NULL};
    for (gint64 i = 0; i < length; i++) {
        double value = cop_annotation_to_number(annotation->values[i]);
        if (isnan(value) && !g_strv_contains(missing, annotation->values[i]))
            return FALSE;
        summary->minimum = fmin(summary->minimum, value);
        summary->maximum = fmax(summary->maximum, value);
        *are_whole &= isnan(value) || value == floor(value);
    }
    return isnormal(summary->maximum / 2 - summary->minimum / 2);
}

CopAnnotationSummary cop_annotation_summarise(const CopTextColumn *annotation, gint64 length)
{
    CopAnnotationSummary summary = {.minimum = INFINITY, .maximum = -INFINITY};
    find_categories(annotation, length, &summary);
    guint count = summary.n_categories;
    gboolean are_whole = TRUE, are_numbers = find_range(annotation, length, &summary, &are_whole);
    gboolean are_few = count > 0 && count <= MAX_NUMBERED_CATEGORIES && count < length;
    if (are_numbers && !(are_few && are_whole)) {
        summary.kind = COP_ANNOTATION_NUMBERS;
        summary.is_informative = count > 0 || !are_whole;
    } else if (count > 0) {
        summary.kind = COP_ANNOTATION_CATEGORIES;
        summary.is_informative = count <= MAX_DISTINCT_COLOURS && count < length;
    }
    return summary;
}

const CopTextColumn *cop_annotation_find(const CopMatrix *matrix, CopAxis axis, const char *heading)
{
    const CopNames *names = cop_matrix_get_names(matrix, axis);
    for (guint i = 0; i < cop_names_count_annotations(names); i++)
        if (g_str_equal(cop_names_get_annotation(names, i)->heading, heading))
            return cop_names_get_annotation(names, i);
    return NULL;
}

gboolean cop_annotation_refuse(const CopMatrix *matrix, CopAxis axis, const char *option,
                               const char *value, const char *others, GError **error)
{
    const CopNames *names = cop_matrix_get_names(matrix, axis);
    guint count = cop_names_count_annotations(names);
    g_autoptr(GString) text = g_string_new(axis == COP_AXIS_ROWS ? "the rows" : "the columns");
    g_string_append(text, count > 0 ? "' annotations are " : " have no annotations");
    for (guint i = 0; i < MIN(count, MAX_LISTED_HEADINGS); i++)
        g_string_append_printf(text, "%s\"%s\"", i > 0 ? ", " : "",
                               cop_names_get_annotation(names, i)->heading);
    if (count > MAX_LISTED_HEADINGS)
        g_string_append(text, ", …");
    if (others)
        g_string_append_printf(text, "; it also takes %s", others);
    return cop_fail(error, COP_ERROR_USAGE, "--%s cannot be \"%s\": %s", option, value, text->str);
}
