/* A worker gets a list of keys and gives back tiles, so the cache itself needs no lock. */
#include "ui/scene/distance-cells.h"

#include "app/session/worker.h"
#include "core/memory.h"
#include <string.h>

#define SIDE COP_DISTANCE_TILE
#define MOST_IDLE_TILES 400
#define MICROSECONDS_IN_A_BATCH 80000

struct CopDistanceCells {
    CopResult *result;
    gint64 length, *order;
    CopScale scale;
    CopSpan extent;
    CopDistanceTile *whole;
    GHashTable *tiles;  /* the others, by key */
    GHashTable *wanted; /* the keys that the last frame lacked */
    guint64 frame;

    void (*on_tiles)(gpointer data);
    gpointer data;
    GCancellable *following;
    gboolean is_working, has_failed;
};

typedef struct {
    CopDistanceCells *cells;
    GArray *keys;
    GPtrArray *tiles;
} Batch;

static void clear_cells(gpointer data)
{
    CopDistanceCells *self = data;
    cop_result_unref(self->result);
    g_free(self->order);
    g_clear_pointer(&self->whole, cop_distance_tile_free);
    g_hash_table_unref(self->tiles);
    g_hash_table_unref(self->wanted);
    g_object_unref(self->following);
}

void cop_distance_cells_unref(CopDistanceCells *self)
{
    g_atomic_rc_box_release_full(self, clear_cells);
}

static int level_for(double positions, double cells)
{
    return positions > cells ? (int)ceil(log2(positions / cells)) : 0;
}

CopDistanceCells *cop_distance_cells_new(CopResult *result, const gint64 *order,
                                         GCancellable *cancellable, GError **error)
{
    CopDistanceCells *self = g_atomic_rc_box_new0(CopDistanceCells);
    self->result = cop_result_ref(result);
    self->length = cop_matrix_get_rows(cop_result_get_matrix(result));
    self->tiles =
        g_hash_table_new_full(cop_tile_key_hash, cop_tile_key_equal, NULL, cop_distance_tile_free);
    self->wanted = g_hash_table_new_full(cop_tile_key_hash, cop_tile_key_equal, g_free, NULL);
    self->following = g_cancellable_new();
    const int top = level_for((double)self->length, SIDE);
    self->order = cop_new(gint64, self->length, error);
    if (self->order) {
        memcpy(self->order, order, self->length * sizeof *order);
        self->whole =
            cop_distance_tile_new(result, order, (CopTileKey){{top, top}, {0}}, cancellable, error);
    }
    if (!self->whole) {
        cop_distance_cells_unref(self);
        return NULL;
    }
    self->extent.to = top > 0 ? INFINITY : 0;
    for (gint64 i = 0; top == 0 && i < self->length * self->length; i++)
        self->extent.to = fmax(self->extent.to, self->whole->values[i]);
    return self;
}

CopScale cop_distance_cells_suggest_scale(const CopDistanceCells *self)
{
    return cop_distance_tile_choose_scale(self->whole);
}

void cop_distance_cells_set_scale(CopDistanceCells *self, const CopScale *scale)
{
    self->scale = *scale;
    cop_distance_tile_shade(self->whole, scale);
}

CopSpan cop_distance_cells_get_extent(const CopDistanceCells *self)
{
    return self->extent;
}

static CopDistanceTile *find_tile(const CopDistanceCells *self, const CopTileKey *key)
{
    return cop_tile_key_equal(key, &self->whole->key) ? self->whole
                                                      : g_hash_table_lookup(self->tiles, key);
}

static Batch *batch_new(CopDistanceCells *self)
{
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){g_atomic_rc_box_acquire(self), g_array_new(FALSE, FALSE, sizeof(CopTileKey)),
                     g_ptr_array_new_with_free_func(cop_distance_tile_free)};
    GHashTableIter iterator;
    gpointer key;
    g_hash_table_iter_init(&iterator, self->wanted);
    while (g_hash_table_iter_next(&iterator, &key, NULL))
        g_array_append_vals(batch->keys, key, 1);
    return batch;
}

static void batch_free(gpointer data)
{
    Batch *batch = data;
    cop_distance_cells_unref(batch->cells);
    g_array_unref(batch->keys);
    g_ptr_array_unref(batch->tiles);
    g_free(batch);
}

/* Reads only what never changes in the cells. */
static gboolean compute_batch(Batch *batch, gint64 deadline, GCancellable *cancellable,
                              GError **error)
{
    const CopDistanceCells *self = batch->cells;
    for (guint i = 0; i < batch->keys->len && (i == 0 || g_get_monotonic_time() < deadline); i++) {
        CopDistanceTile *tile =
            cop_distance_tile_new(self->result, self->order,
                                  g_array_index(batch->keys, CopTileKey, i), cancellable, error);
        if (!tile)
            return FALSE;
        cop_distance_tile_shade(tile, &self->scale);
        g_ptr_array_add(batch->tiles, tile);
    }
    return TRUE;
}

static void keep_batch(CopDistanceCells *self, Batch *batch)
{
    while (batch->tiles->len > 0) {
        CopDistanceTile *tile = g_ptr_array_steal_index_fast(batch->tiles, 0);
        tile->last_frame = self->frame;
        g_hash_table_remove(self->wanted, &tile->key);
        g_hash_table_replace(self->tiles, &tile->key, tile);
    }
}

gboolean cop_distance_cells_complete(CopDistanceCells *self, GCancellable *cancellable,
                                     GError **error)
{
    Batch *batch = batch_new(self);
    gboolean is_done = compute_batch(batch, G_MAXINT64, cancellable, error);
    keep_batch(self, batch);
    batch_free(batch);
    return is_done;
}

/* A batch is short, so that what comes next follows the view as it moves. */
static void run_batch(GTask *task, gpointer source, gpointer batch, GCancellable *cancellable)
{
    gint64 deadline = g_get_monotonic_time() + MICROSECONDS_IN_A_BATCH;
    g_task_return_boolean(task, compute_batch(batch, deadline, cancellable, NULL));
}

static void on_batch_done(GObject *source, GAsyncResult *task, gpointer unused)
{
    Batch *batch = g_task_get_task_data(G_TASK(task));
    CopDistanceCells *self = batch->cells;
    self->is_working = FALSE;
    self->has_failed = !g_task_propagate_boolean(G_TASK(task), NULL);
    keep_batch(self, batch);
    if (self->on_tiles)
        self->on_tiles(self->data);
}

static gboolean start_batch(gpointer cells)
{
    CopDistanceCells *self = cells;
    self->is_working = self->on_tiles && g_hash_table_size(self->wanted) > 0;
    if (self->is_working) {
        g_autoptr(GTask) task = g_task_new(NULL, self->following, on_batch_done, NULL);
        g_task_set_task_data(task, batch_new(self), batch_free);
        cop_worker_run(task, run_batch);
    }
    return G_SOURCE_REMOVE;
}

/* After a failure, which is for want of memory, the coarser tiles stay. */
static void want_tile(CopDistanceCells *self, const CopTileKey *key)
{
    g_hash_table_add(self->wanted, g_memdup2(key, sizeof *key));
    if (!self->on_tiles || self->is_working || self->has_failed)
        return;
    self->is_working = TRUE;
    g_idle_add_full(G_PRIORITY_DEFAULT, start_batch, g_atomic_rc_box_acquire(self),
                    (GDestroyNotify)cop_distance_cells_unref);
}

void cop_distance_cells_follow(CopDistanceCells *self, void (*on_tiles)(gpointer data),
                               gpointer data)
{
    self->on_tiles = on_tiles;
    self->data = data;
    if (!on_tiles)
        g_cancellable_cancel(self->following);
}

gboolean cop_distance_cells_is_busy(const CopDistanceCells *self)
{
    return g_hash_table_size(self->wanted) > 0;
}

static gboolean is_idle(gpointer key, gpointer tile, gpointer cells)
{
    return ((CopDistanceTile *)tile)->last_frame < ((CopDistanceCells *)cells)->frame;
}

void cop_distance_cells_begin_frame(CopDistanceCells *self)
{
    if (g_hash_table_size(self->tiles) > MOST_IDLE_TILES)
        g_hash_table_foreach_remove(self->tiles, is_idle, self);
    g_hash_table_remove_all(self->wanted);
    self->frame++;
}

/* The tile itself, or else the nearest coarser one that covers it. */
static const CopDistanceTile *find_stand_in(CopDistanceCells *self, CopTileKey key)
{
    CopDistanceTile *tile = find_tile(self, &key);
    if (!tile)
        want_tile(self, &key);
    for (; !tile; tile = find_tile(self, &key)) {
        for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
            key.levels[axis] = MIN(key.levels[axis] + 1, self->whole->key.levels[axis]);
            key.places[axis] /= 2;
        }
    }
    tile->last_frame = self->frame;
    return tile;
}

/* The cells in view at some levels, from `first` up to `end`. */
typedef struct {
    gint64 first[COP_N_AXES], end[COP_N_AXES];
    guint8 *shades;
} Sheet;

static void paste(const Sheet *sheet, const CopTileKey *key, const CopDistanceTile *tile)
{
    gint64 from[COP_N_AXES], to[COP_N_AXES];
    int shifts[COP_N_AXES];
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        from[axis] = MAX(key->places[axis] * SIDE, sheet->first[axis]);
        to[axis] = MIN((key->places[axis] + 1) * SIDE, sheet->end[axis]);
        shifts[axis] = tile->key.levels[axis] - key->levels[axis];
    }
    for (gint64 row = from[0]; row < to[0]; row++) {
        const guint8 *source = tile->shades + (row >> shifts[0]) % SIDE * tile->counts[1];
        guint8 *line = sheet->shades + (row - sheet->first[0]) * (sheet->end[1] - sheet->first[1]);
        for (gint64 column = from[1]; column < to[1]; column++)
            line[column - sheet->first[1]] = source[column >> shifts[1] & (SIDE - 1)];
    }
}

CopTile cop_distance_cells_compose(CopDistanceCells *self, const CopRuler rulers[COP_N_AXES],
                                   double resolution, CopRect *box)
{
    CopTileKey key;
    Sheet sheet;
    CopSpan points[COP_N_AXES];
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        const CopRuler *ruler = &rulers[axis];
        key.levels[axis] = MIN(level_for(1, cop_ruler_cell_size(ruler) * resolution),
                               self->whole->key.levels[axis]);
        const double step = ldexp(1, key.levels[axis]);
        const gint64 cells = cop_level_length(self->length, key.levels[axis]);
        sheet.first[axis] = CLAMP((gint64)(ruler->positions.from / step), 0, cells - 1);
        sheet.end[axis] =
            CLAMP((gint64)ceil(ruler->positions.to / step), sheet.first[axis] + 1, cells);
        points[axis] = cop_ruler_to_points(ruler, (double)sheet.first[axis] * step,
                                           (double)sheet.end[axis] * step);
    }
    const int rows = (int)(sheet.end[0] - sheet.first[0]),
              columns = (int)(sheet.end[1] - sheet.first[1]);
    sheet.shades = g_malloc_n(rows, columns);
    for (key.places[0] = sheet.first[0] / SIDE; key.places[0] * SIDE < sheet.end[0];
         key.places[0]++)
        for (key.places[1] = sheet.first[1] / SIDE; key.places[1] * SIDE < sheet.end[1];
             key.places[1]++)
            paste(&sheet, &key, find_stand_in(self, key));
    *box = cop_rect_on_axis(COP_AXIS_ROWS, points[COP_AXIS_ROWS], points[COP_AXIS_COLUMNS]);
    return (CopTile){sheet.shades, columns, rows, columns};
}

double cop_distance_cells_peek(const CopDistanceCells *self, const gint64 positions[COP_N_AXES])
{
    const CopDistanceTile *tile =
        find_tile(self, &(CopTileKey){{0, 0}, {positions[0] / SIDE, positions[1] / SIDE}});
    return tile ? tile->values[positions[0] % SIDE * tile->counts[1] + positions[1] % SIDE] : NAN;
}

double cop_distance_cells_measure(const CopDistanceCells *self, const gint64 positions[COP_N_AXES])
{
    double value = cop_distance_cells_peek(self, positions);
    if (isnan(value))
        cop_result_measure(
            self->result,
            (const gint64 *[]){&self->order[positions[0]], &self->order[positions[1]]},
            (gint32[]){1, 1}, &value, NULL, NULL);
    return value;
}
