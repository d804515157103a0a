#include "ui/scene/pyramid.h"

#include "core/memory.h"
#include "data/matrix.h"

#define COARSEST_LENGTH 128 /* no useful canvas is smaller */

typedef struct {
    guint8 *shades;
    gint64 rows, columns;
} Level;

struct CopPyramid {
    int n_levels[COP_N_AXES];
    Level *levels;
};

static Level *level_at(const CopPyramid *pyramid, int row_level, int column_level)
{
    return &pyramid->levels[row_level * pyramid->n_levels[COP_AXIS_COLUMNS] + column_level];
}

static gint64 length_at(gint64 length, int level)
{
    return ((length - 1) >> level) + 1;
}

/* Where one of the two is missing the first stands for both, so that missing values keep their
 * share of the picture. Ties round up and down in turn, so that the levels do not drift. */
static inline guint8 blend(guint8 first, guint8 second, gint64 turn)
{
    guint8 mean = (guint8)((first + second + (int)(turn & 1)) / 2);
    return first == COP_SHADE_MISSING || second == COP_SHADE_MISSING ? first : mean;
}

static void halve_rows(const Level *source, Level *level, gint64 row)
{
    const guint8 *first = source->shades + 2 * row * source->columns;
    const guint8 *second = 2 * row + 1 < source->rows ? first + source->columns : first;
    guint8 *shades = level->shades + row * level->columns;
    for (gint64 column = 0, columns = level->columns; column < columns; column++)
        shades[column] = blend(first[column], second[column], row);
}

static void halve_columns(const Level *source, Level *level, gint64 row)
{
    const guint8 *pairs = source->shades + row * source->columns;
    guint8 *shades = level->shades + row * level->columns;
    for (gint64 column = 0, whole = source->columns / 2; column < whole; column++)
        shades[column] = blend(pairs[2 * column], pairs[2 * column + 1], row);
    if (source->columns % 2 == 1)
        shades[level->columns - 1] = pairs[source->columns - 1];
}

static void shade_row(const CopMatrix *matrix, gint64 row, const gint64 *column_order,
                      CopScale scale, guint8 *shades)
{
    gint64 columns = cop_matrix_get_columns(matrix);
    const void *values = cop_matrix_get_values(matrix);
    gboolean is_f32 = cop_matrix_get_element_type(matrix) == COP_TYPE_F32;
    for (gint64 position = 0; position < columns; position++) {
        gint64 cell = row * columns + column_order[position];
        double value = is_f32 ? ((const float *)values)[cell] : ((const double *)values)[cell];
        shades[position] = cop_scale_shade(&scale, value);
    }
}

CopPyramid *cop_pyramid_new(const CopMatrix *matrix, const gint64 *const orders[COP_N_AXES],
                            const CopScale *scale, GCancellable *cancellable, GError **error)
{
    g_autoptr(CopPyramid) pyramid = g_new0(CopPyramid, 1);
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        int top = 0;
        while (length_at(cop_matrix_get_length(matrix, axis), top) > COARSEST_LENGTH)
            top++;
        pyramid->n_levels[axis] = top + 1;
    }
    pyramid->levels = g_new0(Level, (gsize)pyramid->n_levels[0] * pyramid->n_levels[1]);

    for (int r = 0; r < pyramid->n_levels[COP_AXIS_ROWS]; r++) {
        for (int c = 0; c < pyramid->n_levels[COP_AXIS_COLUMNS]; c++) {
            Level *level = level_at(pyramid, r, c);
            level->rows = length_at(cop_matrix_get_rows(matrix), r);
            level->columns = length_at(cop_matrix_get_columns(matrix), c);
            level->shades = cop_new(guint8, level->rows * level->columns, error);
            if (!level->shades)
                return NULL;
            for (gint64 row = 0; row < level->rows; row++) {
                if (row % 256 == 0 && g_cancellable_set_error_if_cancelled(cancellable, error))
                    return NULL;
                if (r > 0)
                    halve_rows(level_at(pyramid, r - 1, c), level, row);
                else if (c > 0)
                    halve_columns(level_at(pyramid, 0, c - 1), level, row);
                else
                    shade_row(matrix, orders[COP_AXIS_ROWS][row], orders[COP_AXIS_COLUMNS], *scale,
                              level->shades + row * level->columns);
            }
        }
    }
    return g_steal_pointer(&pyramid);
}

void cop_pyramid_free(CopPyramid *pyramid)
{
    for (int i = 0; i < pyramid->n_levels[0] * pyramid->n_levels[1]; i++)
        g_free(pyramid->levels[i].shades);
    g_free(pyramid->levels);
    g_free(pyramid);
}

CopTile cop_pyramid_get_tile(const CopPyramid *pyramid, const CopRuler rulers[COP_N_AXES],
                             double resolution, CopRect *box)
{
    const gint64 lengths[] = {pyramid->levels->rows, pyramid->levels->columns};
    int levels[COP_N_AXES];
    gint64 first[COP_N_AXES], end[COP_N_AXES];
    CopSpan points[COP_N_AXES];
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        const CopRuler *ruler = &rulers[axis];
        int level = 0;
        while (level + 1 < pyramid->n_levels[axis] &&
               ldexp(cop_ruler_cell_size(ruler) * resolution, level) < 1)
            level++;
        levels[axis] = level;
        first[axis] = (gint64)ldexp(ruler->positions.from, -level);
        end[axis] = (gint64)ceil(ldexp(ruler->positions.to, -level));
        end[axis] = MIN(end[axis], length_at(lengths[axis], level));
        points[axis] = cop_ruler_to_points(ruler, ldexp((double)first[axis], level),
                                           ldexp((double)end[axis], level));
    }

    const Level *level = level_at(pyramid, levels[COP_AXIS_ROWS], levels[COP_AXIS_COLUMNS]);
    *box = cop_rect_on_axis(COP_AXIS_ROWS, points[COP_AXIS_ROWS], points[COP_AXIS_COLUMNS]);
    return (CopTile){
        .shades = level->shades + first[COP_AXIS_ROWS] * level->columns + first[COP_AXIS_COLUMNS],
        .stride = level->columns,
        .rows = (int)(end[COP_AXIS_ROWS] - first[COP_AXIS_ROWS]),
        .columns = (int)(end[COP_AXIS_COLUMNS] - first[COP_AXIS_COLUMNS]),
    };
}
