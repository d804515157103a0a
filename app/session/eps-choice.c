#include "app/session/eps-choice.h"

#include "app/session/describe.h"
#include <math.h>

#define STEPS 100
#define FIRST_SELECTIVITY 10
#define CHOICE_KEY "eps-choice"

CopEpsCurve cop_eps_curve_of(const CopResult *result)
{
    CopEpsCurve curve = {.rows = cop_matrix_get_rows(cop_result_get_matrix(result))};
    gint64 columns = 0;
    curve.points = cop_result_get_array(result, "curve", COP_TYPE_F64, &curve.count, &columns);
    if (!curve.points || columns != 4)
        return (CopEpsCurve){0};
    curve.sample =
        json_object_get_int_member_with_default(cop_result_get_summary(result), "sample", 0);
    return curve;
}

gboolean cop_result_has_curve(const CopResult *result)
{
    return cop_eps_curve_of(result).count > 0;
}

/* The first point at or past `eps`, or else the last. */
static gint64 find_point(const CopEpsCurve *curve, double eps)
{
    gint64 i = 0;
    while (i + 1 < curve->count && curve->points[i].eps < eps)
        i++;
    return i;
}

double cop_eps_curve_read(const CopEpsCurve *curve, double eps)
{
    gint64 i = find_point(curve, eps);
    double right = curve->points[i].eps, high = curve->points[i].selectivity;
    if (i == 0 || eps >= right)
        return high;
    double left = curve->points[i - 1].eps, low = curve->points[i - 1].selectivity;
    if (left <= 0 || low <= 0)
        return low + (high - low) * (eps - left) / (right - left);
    return low * pow(high / low, log(eps / left) / log(right / left));
}

static double get_last(const CopEpsCurve *curve)
{
    return curve->points[curve->count - 1].eps;
}

/* The least distance that a log axis can show. */
static double get_first(const CopEpsCurve *curve)
{
    return curve->points[find_point(curve, G_MINDOUBLE)].eps;
}

double cop_eps_curve_settle(const CopEpsCurve *curve, double eps)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    const char *format = get_last(curve) > 4 * get_first(curve) ? "%.3g" : "%.4g";
    eps = g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, eps), NULL);
    return fmin(fmax(eps, get_first(curve)), get_last(curve));
}

double cop_eps_curve_step(const CopEpsCurve *curve, double eps, int steps)
{
    double factor = pow(get_last(curve) / get_first(curve), (double)steps / STEPS);
    double next = cop_eps_curve_settle(curve, eps * factor);
    return (next - eps) * steps > 0 ? next : cop_eps_curve_jump(curve, eps, steps);
}

double cop_eps_curve_jump(const CopEpsCurve *curve, double eps, int direction)
{
    gint64 i = find_point(curve, direction > 0 ? nextafter(eps, INFINITY) : eps);
    return curve->points[direction > 0 || curve->points[i].eps < eps ? i : MAX(i - 1, 0)].eps;
}

char *cop_eps_curve_describe(const CopEpsCurve *curve, double eps)
{
    gboolean is_counted = curve->sample == 0 && curve->points[find_point(curve, eps)].eps == eps;
    double selectivity = cop_eps_curve_read(curve, eps);
    g_autofree char *each = cop_describe_real(selectivity);
    g_autofree char *pairs = cop_describe_count(llround(selectivity * (double)curve->rows / 2));
    return g_strdup_printf("%s%s neighbours a row · %s pairs", is_counted ? "" : "about ", each,
                           pairs);
}

char *cop_describe_seconds(double seconds)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (seconds >= 120)
        return g_strdup_printf("%ld min", lround(seconds / 60));
    double value = seconds < 1 ? seconds * 1000 : seconds;
    g_ascii_formatd(text, sizeof text, value < 10 ? "%.1f" : "%.0f", value);
    return g_strconcat(text, seconds < 1 ? " ms" : " s", NULL);
}

char *cop_describe_forecast(const CopJoinForecast *forecast)
{
    g_autofree char *memory = g_format_size_full((guint64)forecast->bytes, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *file =
        g_format_size_full((guint64)forecast->file_bytes, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *time = cop_describe_seconds(forecast->seconds);
    return g_strdup_printf("%s of memory · about %s · %s as a file", memory, time, file);
}

CopEpsChoice *cop_eps_choice_of(CopEntry *entry, const CopEpsCurve *curve)
{
    CopEpsChoice *choice = g_object_get_data(G_OBJECT(entry), CHOICE_KEY);
    if (choice)
        return choice;
    gint64 i = 0;
    while (i + 1 < curve->count && curve->points[i].selectivity < FIRST_SELECTIVITY)
        i++;
    choice = g_new(CopEpsChoice, 1);
    *choice = (CopEpsChoice){curve->points[i].eps, COP_USUAL_MIN_POINTS};
    g_object_set_data_full(G_OBJECT(entry), CHOICE_KEY, choice, g_free);
    return choice;
}

void cop_session_run_at(CopSession *session, const char *operation, CopEpsChoice choice)
{
    CopEntry *entry = cop_session_get_selected(session);
    CopResult *result = cop_entry_get_result(entry);
    CopDraft *draft = cop_session_get_run_draft(session);
    char eps[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *min_points = g_strdup_printf("%" G_GINT64_FORMAT, choice.min_points);
    cop_session_set_operation(session, operation);
    /* A saved result whose data file is gone is prepared already. */
    if (!cop_entry_is_from_result_file(entry) || cop_entry_has_source_file(entry))
        cop_draft_load(draft, COP_SECTION_PREPARE,
                       result ? cop_result_get_job(result) : cop_entry_get_job(entry));
    cop_draft_set(draft, "eps", g_ascii_dtostr(eps, sizeof eps, choice.eps), NULL);
    if (cop_job_find_param(cop_draft_get_values(draft), "min-points"))
        cop_draft_set(draft, "min-points", min_points, NULL);
    cop_session_run(session);
}
