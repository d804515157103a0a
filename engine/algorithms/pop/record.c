/* Keeping the record of a run, and putting it in a result in the data's units. */
#include "algorithms/pop/state.h"
#include "core/memory.h"
#include <math.h>
#include <string.h>

#define MERGES_BETWEEN_REPORTS 16
#define PARTIAL_SHARE 20 /* partial results may take one part in this many of the time */

static double working_bytes(const CopPop *self)
{
    return cop_pop_fixed_bytes(self->problem->linkage, self->problem->steps.points,
                               (double)self->plane.dimensions) +
           cop_cells_bytes(&self->cells);
}

gboolean cop_pop_record_phase(CopPop *self, GError **error)
{
    const CopSteps *steps = &self->problem->steps;
    gint64 first = self->cell_row_count;
    CopPopCell *rows = g_try_renew(CopPopCell, self->cell_rows, first + self->cells.count);
    if (rows == NULL)
        return cop_fail(error, COP_ERROR_MEMORY, "out of memory for PoP's record");
    self->cell_rows = rows;
    self->cell_row_count += self->cells.count;
    cop_cells_describe(&self->cells, &self->plane.bounds, rows + first);
    CopPopPhase phase = {self->delta,       (double)first,
                         self->cells.count, steps->points - steps->count,
                         steps->count,      .bytes = working_bytes(self)};
    g_array_append_val(self->phases, phase);
    return TRUE;
}

void cop_pop_end_phase(CopPop *self)
{
    CopPopPhase *phase = cop_pop_phase(self);
    phase->distances += (double)self->distances;
    phase->bytes = working_bytes(self);
    self->distances = 0;
}

void cop_pop_record_merge(CopPop *self, gint32 cell, CopPopPoint point)
{
    const CopSteps *steps = &self->problem->steps;
    const CopKeyed *step = &steps->steps[steps->count - 1];
    CopPopPhase *phase = cop_pop_phase(self);
    double value = cop_bits_double(step->key);
    self->merges[steps->count - 1] = (CopPopMerge){
        step->first, step->second, cop_pop_averages(self->problem->linkage) ? value : sqrt(value),
        phase->first_cell + cell, point};
    self->cell_rows[(gint64)phase->first_cell + cell].merges++;
    phase->merges++;
}

/* `lengths` has a bit for each column that is a length. */
static gboolean store_array(const CopPop *self, CopResult *result, const char *name,
                            const void *rows, gint64 count, gsize size, guint lengths,
                            GError **error)
{
    gint64 columns = (gint64)(size / sizeof(double));
    double *copy = cop_alloc(count, size, error);
    if (copy == NULL)
        return FALSE;
    memcpy(copy, rows, (gsize)count * size);
    for (gint64 i = 0; self->exponent != 0 && i < count * columns; i++)
        copy[i] = (lengths >> i % columns & 1) != 0 ? ldexp(copy[i], self->exponent) : copy[i];
    g_autoptr(GBytes) values = g_bytes_new_take(copy, (gsize)count * size);
    cop_result_set_array(result, name, COP_TYPE_F64, count, columns, values);
    return TRUE;
}

static void summarise(const CopPop *self, JsonObject *summary)
{
    const CopPopPhase *phases = (const CopPopPhase *)self->phases->data;
    double distances = 0, bytes = 0;
    for (guint i = 0; i < self->phases->len; i++) {
        distances += phases[i].distances;
        bytes = fmax(bytes, phases[i].bytes);
    }
    json_object_set_int_member(summary, "cells", (gint64)phases[0].cells);
    if (isfinite(ldexp(phases[0].delta, self->exponent)))
        json_object_set_double_member(summary, "delta", ldexp(phases[0].delta, self->exponent));
    json_object_set_int_member(summary, "phases", self->phases->len);
    json_object_set_int_member(summary, "distances", (gint64)distances);
    json_object_set_int_member(summary, "working_bytes", (gint64)bytes);
}

gboolean cop_pop_store_record(const CopPop *self, CopResult *result, GError **error)
{
    const CopSteps *steps = &self->problem->steps;
    summarise(self, cop_result_get_summary(result));
    return store_array(self, result, "pop_points", self->row_places, steps->points,
                       sizeof(CopPopPoint), 0x3, error) &&
           store_array(self, result, "pop_phases", self->phases->data, self->phases->len,
                       sizeof(CopPopPhase), 0x1, error) &&
           store_array(self, result, "pop_cells", self->cell_rows, self->cell_row_count,
                       sizeof(CopPopCell), 0xF, error) &&
           store_array(self, result, "pop_merges", self->merges, steps->count, sizeof(CopPopMerge),
                       0x34, error);
}

void cop_pop_report(CopPop *self)
{
    const CopSteps *steps = &self->problem->steps;
    CopContext *context = self->problem->context;
    if (steps->count % MERGES_BETWEEN_REPORTS != 0 && steps->points - steps->count > 256)
        return;
    cop_context_progress(context, (double)steps->count / steps->points);
    gint64 began = g_get_monotonic_time();
    if (self->request->record == NULL || began < self->next_partial ||
        !cop_context_wants_partial(context))
        return;
    cop_pop_end_phase(self);
    g_autoptr(CopResult) partial = cop_result_new_partial(self->request->record);
    if (cop_pop_store_record(self, partial, NULL))
        cop_context_report_partial(context, partial);
    self->next_partial = began + (g_get_monotonic_time() - began) * PARTIAL_SHARE;
}
