/* The mean and spread of each cluster along the other axis. */
#include "app/session/charts.h"

#include "app/session/describe.h"
#include "core/memory.h"
#include "core/result.h"
#include "data/matrix.h"
#include <math.h>

#define MOST_PROFILES 120
#define MOST_VALUES 4000000 /* in all profiles together */
#define MOST_NAMED_POINTS 200
#define MOST_MEMBERS_DRAWN 40

/* Sums are taken from the first value, so that a large offset costs the spread no digits. */
typedef struct {
    double count, origin, sum, squares;
} Moments;

typedef struct {
    gint64 label, size;
    Moments *moments; /* one for each point; NULL if it has no chart */
    CopChart *chart;
} Group;

typedef struct {
    const CopResult *result;
    const CopMatrix *matrix;
    CopAxis axis, along;
    gint64 length, points;
    const gint64 *labels;
    const CopIndexSet *chosen;
    Group *groups; /* by label; the first stands for `chosen` */
    gint64 n_clusters, n_shown;
    gint64 noise; /* its group, which counts as the last cluster; 0 if there is none */
} Profiles;

static gint64 label_of(const Profiles *self, gint64 index)
{
    if (!self->labels)
        return 1;
    return self->labels[index] > 0 ? self->labels[index] : self->noise;
}

static void count_groups(Profiles *self)
{
    self->n_clusters = self->labels ? cop_count_clusters(self->result, self->axis) : 1;
    for (gint64 i = 0; self->labels && !self->noise && i < self->length; i++)
        if (self->labels[i] == 0)
            self->noise = ++self->n_clusters;
}

static int compare_sizes(const void *a, const void *b)
{
    const Group *x = *(Group *const *)a, *y = *(Group *const *)b;
    return x->size != y->size ? (x->size < y->size ? 1 : -1) : (x->label < y->label ? -1 : 1);
}

/* Returns the room that the largest clusters, and the chosen, have for their sums. */
static Moments *choose_groups(Profiles *self, GError **error)
{
    self->n_shown = MIN(self->n_clusters, CLAMP(MOST_VALUES / self->points, 1, MOST_PROFILES));
    g_autofree Group **by_size = cop_new(Group *, self->n_clusters, error);
    Moments *room = by_size ? cop_new(Moments, (self->n_shown + 1) * self->points, error) : NULL;
    if (!room)
        return NULL;
    for (gint64 i = 0; i < self->length; i++)
        self->groups[label_of(self, i)].size++;
    self->groups[0].size = cop_index_set_count(self->chosen);
    self->groups[0].moments = room;
    for (gint64 label = 1; label <= self->n_clusters; label++) {
        self->groups[label].label = label;
        by_size[label - 1] = &self->groups[label];
    }
    qsort(by_size, self->n_clusters, sizeof(Group *), compare_sizes);
    for (gint64 i = 0; i < self->n_shown; i++)
        by_size[i]->moments = room + (i + 1) * self->points;
    return room;
}

static void add_value(Moments *moments, double value)
{
    if (moments->count++ == 0)
        moments->origin = value;
    moments->sum += value - moments->origin;
    moments->squares += (value - moments->origin) * (value - moments->origin);
}

/* In the order of memory, whichever axis is grouped. */
static gboolean gather(const Profiles *self, GCancellable *cancellable, GError **error)
{
    gint64 rows = cop_matrix_get_rows(self->matrix), columns = cop_matrix_get_columns(self->matrix);
    for (gint64 row = 0; row < rows; row++) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        for (gint64 column = 0; column < columns; column++) {
            gint64 member = self->axis == COP_AXIS_ROWS ? row : column;
            gint64 point = self->axis == COP_AXIS_ROWS ? column : row;
            gint64 label = label_of(self, member);
            double value = cop_matrix_get(self->matrix, row, column);
            if (!isfinite(value))
                continue;
            if (self->groups[label].moments)
                add_value(&self->groups[label].moments[point], value);
            if (cop_index_set_contains(self->chosen, member))
                add_value(&self->groups[0].moments[point], value);
        }
    }
    return TRUE;
}

static void add_mean_and_spread(const Profiles *self, const Group *group, CopInk ink)
{
    CopSeries *band = cop_chart_add_series(group->chart, COP_SERIES_BAND, NULL, ink, self->points);
    CopSeries *line = cop_chart_add_series(group->chart, COP_SERIES_LINE, NULL, ink, self->points);
    for (gint64 i = 0; i < self->points; i++) {
        const Moments *at = &group->moments[i];
        double excess = at->squares - at->sum * at->sum / at->count;
        double deviation = at->count > 1 ? sqrt(MAX(excess, 0) / (at->count - 1)) : 0;
        line->y[i] = at->count > 0 ? at->origin + at->sum / at->count : NAN;
        band->low[i] = line->y[i] - deviation;
        band->y[i] = line->y[i] + deviation;
    }
    line->has_markers = self->points <= 12;
}

static CopChart *create_chart(const Profiles *self, Group *group)
{
    static const char *const nouns[] = {"row", "column"};
    gint64 label = group->label == self->noise ? 0 : group->label;
    g_autofree char *title = cop_describe_label(label);
    g_autofree char *size = cop_describe_count(group->size);
    g_autofree char *y_title = g_strconcat(cop_value_title(self->result), " (mean ± SD)", NULL);
    gboolean has_names =
        self->points <= MOST_NAMED_POINTS && cop_matrix_get_name(self->matrix, self->along, 0);
    const char *x_title = self->along == COP_AXIS_ROWS ? "Row" : "Column";
    group->chart = cop_chart_new(group->label == 0 ? "Selection"
                                 : self->labels    ? title
                                                   : "All",
                                 has_names ? NULL : x_title, y_title);
    group->chart->note =
        g_strdup_printf("%s %s%s", size, nouns[self->axis], group->size == 1 ? "" : "s");
    group->chart->cluster = self->labels && group->label > 0 ? label : -1;
    group->chart->axes[COP_CHART_X].is_integer = TRUE;
    for (gint64 i = 0; has_names && i < self->points; i++)
        cop_chart_add_name(group->chart, COP_CHART_X, (double)(i + 1),
                           cop_matrix_get_name(self->matrix, self->along, i));
    add_mean_and_spread(self, group,
                        (CopInk){group->label ? COP_INK_CLUSTER : COP_INK_TEXT, label});
    return group->chart;
}

static void add_chosen_members(const Profiles *self)
{
    if (cop_index_set_count(self->chosen) > MIN(MOST_MEMBERS_DRAWN, MOST_VALUES / self->points))
        return;
    for (gint64 member = cop_index_set_next(self->chosen, 0); member >= 0;
         member = cop_index_set_next(self->chosen, member + 1)) {
        CopChart *chart = self->groups[label_of(self, member)].chart;
        if (!chart)
            continue;
        CopSeries *line = cop_chart_add_series(chart, COP_SERIES_LINE, NULL,
                                               (CopInk){COP_INK_TEXT, 0}, self->points);
        line->is_thin = TRUE;
        for (gint64 i = 0; i < self->points; i++)
            line->y[i] = self->axis == COP_AXIS_ROWS ? cop_matrix_get(self->matrix, member, i)
                                                     : cop_matrix_get(self->matrix, i, member);
    }
}

static void share_scale(GPtrArray *charts)
{
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < charts->len; i++) {
        double low, high;
        cop_chart_get_range(charts->pdata[i], COP_CHART_Y, &low, &high);
        least = MIN(least, low);
        most = MAX(most, high);
    }
    for (guint i = 0; i < charts->len; i++) {
        CopChart *chart = charts->pdata[i];
        chart->axes[COP_CHART_Y].low = least - (most - least) / 20;
        chart->axes[COP_CHART_Y].high = most + (most - least) / 20;
    }
}

GPtrArray *cop_chart_profiles(const CopResult *result, CopAxis axis, const CopIndexSet *chosen,
                              const CopWatch *watch, GError **error)
{
    Profiles self = {.result = result,
                     .matrix = cop_result_get_matrix(result),
                     .axis = axis,
                     .along = axis == COP_AXIS_ROWS ? COP_AXIS_COLUMNS : COP_AXIS_ROWS,
                     .labels = cop_result_get_labels(result, axis),
                     .chosen = chosen};
    self.length = cop_matrix_get_length(self.matrix, axis);
    self.points = cop_matrix_get_length(self.matrix, self.along);
    count_groups(&self);
    g_autofree Group *groups = self.groups = cop_new(Group, self.n_clusters + 1, error);
    g_autofree Moments *room = groups ? choose_groups(&self, error) : NULL;
    if (!room || !gather(&self, watch ? watch->cancellable : NULL, error))
        return NULL;

    GPtrArray *charts = cop_chart_array_new();
    for (gint64 label = 0; label <= self.n_clusters; label++)
        if (groups[label].moments && groups[label].size > 0)
            g_ptr_array_add(charts, create_chart(&self, &groups[label]));
    add_chosen_members(&self);
    share_scale(charts);
    return charts;
}
