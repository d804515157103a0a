#include "ui/scene/sheet.h"

#include "app/session/charts.h"
#include "app/session/heatmap-options.h"
#include "core/fields.h"
#include "core/memory.h"
#include "core/result.h"
#include "ui/scene/annotation.h"
#include "ui/scene/geometry.h"
#include "ui/scene/palette.h"
#include "ui/scene/scale.h"

static const CopNames *names_of(const CopSheet *sheet, CopAxis axis)
{
    return cop_matrix_get_names(cop_result_get_matrix(sheet->result), axis);
}

/* Returns NULL for a field of numbers. */
static const CopTextColumn *texts_of(const CopSheet *sheet, gint64 field)
{
    if (field == 0)
        return cop_names_get_names(names_of(sheet, sheet->axis));
    if (field < sheet->first_annotation || field >= sheet->first_value)
        return NULL;
    return cop_names_get_annotation(names_of(sheet, sheet->axis),
                                    (guint)(field - sheet->first_annotation));
}

static double number_of(const CopSheet *sheet, gint64 member, gint64 field)
{
    const CopMatrix *matrix = cop_result_get_matrix(sheet->result);
    gint64 index = field - sheet->first_value;
    if (index >= 0)
        return sheet->axis == COP_AXIS_ROWS ? cop_matrix_get(matrix, member, index)
                                            : cop_matrix_get(matrix, index, member);
    if (field == 0)
        return (double)(member + 1);
    return sheet->labels ? (double)sheet->labels[member] : NAN;
}

typedef struct {
    double number;    /* NaN for a text, and for what is missing */
    const char *text; /* NULL for a number, and for what is missing */
    gint64 member;
} Key;

static int rank_kind(const Key *key)
{
    return key->text ? 1 : isnan(key->number) ? 2 : 0;
}

static int compare_keys(const void *a, const void *b, void *is_descending)
{
    const Key *x = a, *y = b;
    int order = rank_kind(x) - rank_kind(y);
    if (order != 0)
        return order;
    order = x->text ? cop_annotation_compare(x->text, y->text)
                    : (x->number > y->number) - (x->number < y->number);
    if (order != 0)
        return is_descending ? -order : order;
    return x->member < y->member ? -1 : 1;
}

static gboolean sort_members(CopSheet *sheet, GError **error)
{
    g_autofree Key *keys = cop_new(Key, MAX(sheet->n_lines, 1), error);
    const CopTextColumn *texts = texts_of(sheet, sheet->order.field);
    if (!keys)
        return FALSE;
    for (gint64 i = 0; i < sheet->n_lines; i++) {
        gint64 member = sheet->members[i];
        const char *text = texts ? texts->values[member] : NULL;
        double number =
            text ? cop_annotation_to_number(text) : number_of(sheet, member, sheet->order.field);
        keys[i] = (Key){number, text && *text && isnan(number) ? text : NULL, member};
    }
    qsort_r(keys, sheet->n_lines, sizeof(Key), compare_keys,
            GINT_TO_POINTER(sheet->order.is_descending));
    for (gint64 i = 0; i < sheet->n_lines; i++)
        sheet->members[i] = keys[i].member;
    return TRUE;
}

CopSheet *cop_sheet_new(CopResult *result, CopAxis axis, CopSheetOrder order,
                        const CopIndexSet *only, GError **error)
{
    const CopMatrix *matrix = cop_result_get_matrix(result);
    gint64 length = cop_matrix_get_length(matrix, axis);
    g_autoptr(CopSheet) sheet = g_atomic_rc_box_new0(CopSheet);
    *sheet = (CopSheet){cop_result_ref(result), axis, order,
                        .labels = cop_result_get_labels(result, axis)};
    sheet->cluster_field = cop_is_clustered(result, axis) ? 1 : -1;
    sheet->first_annotation = sheet->cluster_field > 0 ? 2 : 1;
    sheet->first_value =
        sheet->first_annotation + cop_names_count_annotations(names_of(sheet, axis));
    sheet->n_fields = sheet->first_value + cop_matrix_get_length(matrix, cop_axis_other(axis));
    sheet->members = cop_new(gint64, length, error);
    sheet->palette = sheet->members ? cop_cluster_palette(result, axis, error) : NULL;
    if (!sheet->palette)
        return NULL;
    for (gint64 i = 0; i < length; i++)
        if (!only || cop_index_set_contains(only, i))
            sheet->members[sheet->n_lines++] = i;
    return order.field == COP_UNSORTED || sort_members(sheet, error) ? g_steal_pointer(&sheet)
                                                                     : NULL;
}

CopSheet *cop_sheet_ref(CopSheet *sheet)
{
    return g_atomic_rc_box_acquire(sheet);
}

static void clear_sheet(gpointer data)
{
    CopSheet *sheet = data;
    cop_result_unref(sheet->result);
    g_clear_pointer(&sheet->palette, g_array_unref);
    g_free(sheet->members);
}

void cop_sheet_unref(CopSheet *sheet)
{
    g_atomic_rc_box_release_full(sheet, clear_sheet);
}

char *cop_sheet_dup_heading(const CopSheet *sheet, gint64 field)
{
    const CopTextColumn *texts = texts_of(sheet, field);
    if (field >= sheet->first_value)
        return cop_describe_member(cop_result_get_matrix(sheet->result),
                                   cop_axis_other(sheet->axis), field - sheet->first_value);
    if (field == 0 && (!texts || !*texts->heading))
        return g_strdup(texts ? "name" : sheet->axis == COP_AXIS_ROWS ? "row" : "column");
    return g_strdup(texts ? texts->heading : "cluster");
}

char *cop_sheet_dup_text(const CopSheet *sheet, gint64 line, gint64 field, int digits)
{
    const CopTextColumn *texts = texts_of(sheet, field);
    if (texts)
        return g_strdup(texts->values[sheet->members[line]]);
    double number = number_of(sheet, sheet->members[line], field);
    if (field == sheet->cluster_field && number == 0)
        return g_strdup("Noise");
    return isnan(number) ? g_strdup("")
                         : cop_format_number(number, field < sheet->first_value ? 15 : digits);
}

static gint64 find_field(const CopSheet *sheet, const char *name)
{
    gint64 number;
    for (gint64 field = 0; field < sheet->n_fields; field++) {
        g_autofree char *heading = cop_sheet_dup_heading(sheet, field);
        if (g_str_equal(heading, name))
            return field;
    }
    return *name == '#' && g_ascii_string_to_signed(name + 1, 10, 1, sheet->n_fields, &number, NULL)
               ? number - 1
               : -1;
}

gboolean cop_sheet_parse_order(const CopSheet *sheet, const char *text, CopSheetOrder *order,
                               GError **error)
{
    *order = (CopSheetOrder){find_field(sheet, text), FALSE};
    if (order->field < 0 && g_str_has_suffix(text, COP_DESCENDING_SUFFIX)) {
        g_autofree char *name = g_strndup(text, strlen(text) - strlen(COP_DESCENDING_SUFFIX));
        *order = (CopSheetOrder){find_field(sheet, name), TRUE};
    }
    return order->field >= 0 ||
           cop_fail(error, COP_ERROR_USAGE,
                    "cannot sort the table by \"%s\": it has no such heading", text);
}

char *cop_sheet_dup_order(const CopSheet *sheet)
{
    gint64 field = sheet->order.field;
    const char *suffix = sheet->order.is_descending ? COP_DESCENDING_SUFFIX : "";
    if (field == COP_UNSORTED)
        return NULL;
    g_autofree char *heading = cop_sheet_dup_heading(sheet, field);
    if (*heading && find_field(sheet, heading) == field)
        return g_strconcat(heading, suffix, NULL);
    return g_strdup_printf("#%" G_GINT64_FORMAT "%s", field + 1, suffix);
}

static void write_line(const CopSheet *sheet, gint64 member, char delimiter, FILE *stream)
{
    for (gint64 field = 0; field < sheet->n_fields; field++) {
        const CopTextColumn *texts = texts_of(sheet, field);
        if (texts)
            cop_write_text_field(stream, texts->values[member], delimiter);
        else
            cop_write_value_field(stream, number_of(sheet, member, field));
        fputc(field + 1 < sheet->n_fields ? delimiter : '\n', stream);
    }
}

void cop_sheet_write(const CopSheet *sheet, const CopIndexSet *only, char delimiter, FILE *stream)
{
    for (gint64 field = 0; field < sheet->n_fields; field++) {
        g_autofree char *heading = cop_sheet_dup_heading(sheet, field);
        cop_write_text_field(stream, heading, delimiter);
        fputc(field + 1 < sheet->n_fields ? delimiter : '\n', stream);
    }
    for (gint64 line = 0; line < sheet->n_lines && !ferror(stream); line++)
        if (!only || cop_index_set_contains(only, sheet->members[line]))
            write_line(sheet, sheet->members[line], delimiter, stream);
}
