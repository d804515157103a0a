/* Distances from a matrix product, blocked as in Goto and van de Geijn's GEMM, with the epilogue
 * fused. Included once for each precision, by precisions.h. */

#define WIDTH (PRODUCT_VECTORS * (gint64)LANES)
#define EACH_SUM                                                                                   \
    UNROLLED for (gint64 r = 0; r < PRODUCT_ROWS; r++)                                             \
        UNROLLED for (gint64 v = 0; v < PRODUCT_VECTORS; v++)

/* Tiny values become 0, so that no product is subnormal, which is slow. The floor allows for it. */
ALWAYS_INLINE void OWN(centre_values)(const CopPacking *packing, gint64 point, gint64 column,
                                      int count, CopType type, Real *restrict out)
{
    const gint64 start = point * packing->cloud->measure.dimensions + column;
    const float *floats = packing->cloud->values;
    const double *doubles = packing->cloud->values, *centre = packing->centre + column;
    const double scale = packing->scale;
    for (int k = 0; k < count; k++) {
        double value = type == COP_TYPE_F32 ? floats[start + k] : doubles[start + k];
        Real real = (Real)((value - centre[k]) * scale);
        out[k] = real > NEGLIGIBLE || real < -NEGLIGIBLE ? real : 0;
    }
}

static void OWN(pack_panel)(const CopPacking *packing, gint32 first, Real *restrict panel)
{
    enum {
        STEP = 128
    };
    for (gint32 done = 0; done < packing->depth; done += STEP) {
        int count = MIN(STEP, packing->depth - done);
        Real lines[LANES][STEP];
        for (int lane = 0; lane < LANES; lane++) {
            gint32 at = MIN(first + lane, packing->count - 1);
            gint64 point = packing->points != NULL ? packing->points[at] : packing->first + at;
            gint64 column = packing->column + done;
            if (packing->cloud->type == COP_TYPE_F32)
                OWN(centre_values)(packing, point, column, count, COP_TYPE_F32, lines[lane]);
            else
                OWN(centre_values)(packing, point, column, count, COP_TYPE_F64, lines[lane]);
        }
        for (gint64 k = 0; k < count; k++)
            for (int lane = 0; lane < LANES; lane++)
                panel[(done + k) * LANES + lane] = lines[lane][k];
    }
}

static void OWN(pack)(const CopPacking *packing, void *panels, gint64 stride, double *norms)
{
    for (gint32 first = 0; first < packing->count; first += LANES) {
        Real *panel = (Real *)panels + first / LANES * stride;
        OWN(pack_panel)(packing, first, panel);
        for (int lane = 0; lane < LANES; lane += DOUBLE_LANES) {
            Doubles squares = {0};
            for (gint64 k = 0; k < packing->depth; k++) {
                Doubles values = OWN(widen)(panel + k * LANES + lane);
                squares += values * values;
            }
            squares += load_doubles(norms + first + lane);
            memcpy(norms + first + lane, &squares, sizeof squares);
        }
    }
}

/* Stores the wanted lanes of a vector that lies on an edge or holds a doubt. */
static __attribute__((noinline)) void OWN(store_lanes)(const CopProductSlab *slab, gint32 row,
                                                       gint32 column, const Real *values,
                                                       guint doubts)
{
    const CopProductOutput *output = slab->output;
    int from = MAX(output->starts[row] - column, 0), end = MIN(slab->columns.count - column, LANES);
    if (from >= end)
        return;
    memcpy((Real *)output->values + (output->offsets[row] + column + from), values + from,
           (gsize)(end - from) * sizeof(Real));
    guint64 wanted = (1U << end) - (1U << from);
    output->doubts[row * output->words + column / 64] |= (doubts & wanted) << column % 64;
}

ALWAYS_INLINE void OWN(finish)(const CopProductSlab *slab, gint32 row, gint32 column,
                               const Real *sums)
{
    const CopProductRule *rule = slab->rule;
    const CopProductOutput *output = slab->output;
    const Real ratio = (Real)rule->ratio, floor = (Real)rule->floor;
    const Real factors[] = {(Real)rule->factors[0], (Real)rule->factors[1]};
    const gboolean takes_root = rule->takes_root;
    Real norms[WIDTH];
    for (int c = 0; c < WIDTH; c++)
        norms[c] = (Real)slab->columns.norms[slab->columns.first + column + c];

    for (int r = 0; r < MIN(PRODUCT_ROWS, slab->rows.count - row); r++) {
        Real norm = (Real)slab->rows.norms[slab->rows.first + row + r];
        gboolean inside =
            column >= output->starts[row + r] && column + WIDTH <= slab->columns.count;
        gint64 position = output->offsets[row + r] + column;
        UNROLLED
        for (gint64 v = 0; v < PRODUCT_VECTORS; v++) {
            Reals both = LOAD(norms + v * LANES) + norm,
                  squared = both + 2 * LOAD(sums + r * WIDTH + v * LANES);
            guint doubts = OWN(lanes_below)(squared, ratio * both + floor);
            Reals values = (takes_root ? ROOTS(squared) : squared) * factors[0] * factors[1];
            if (G_LIKELY(inside && doubts == 0)) {
                memcpy((Real *)output->values + (position + v * LANES), &values, sizeof values);
            } else {
                Real lanes[LANES];
                memcpy(lanes, &values, sizeof lanes);
                OWN(store_lanes)(slab, row + r, (gint32)(column + v * LANES), lanes, doubts);
            }
        }
    }
}

ALWAYS_INLINE const Real *OWN(row_of)(const CopProductSlab *slab, gint32 row)
{
    guint32 at = slab->rows.first + MIN(row, slab->rows.count - 1);
    return (const Real *)slab->rows.panels + at / LANES * slab->stride + at % LANES;
}

/* The micro-kernel: out = earlier - the products, where `earlier` may be NULL. Each slab's sums
 * start from 0, which keeps their rounding error small. Inlined, it would lose registers to its
 * caller. */
static __attribute__((noinline)) void OWN(multiply_block)(const Real *const *rows,
                                                          const Real *panels, gint64 stride,
                                                          gint64 depth, const Real *earlier,
                                                          Real *out)
{
    Reals sums[PRODUCT_ROWS][PRODUCT_VECTORS];
    EACH_SUM
        sums[r][v] = (Reals){0};
    gint64 k = 0;
    do {
        Reals others[PRODUCT_VECTORS];
        UNROLLED
        for (gint64 v = 0; v < PRODUCT_VECTORS; v++) {
            others[v] = LOAD(panels + v * stride + k);
            KEEP_IN_REGISTER(others[v]);
        }
        EACH_SUM
            sums[r][v] = SUBTRACT_PRODUCT(sums[r][v], rows[r][k] - (Reals){0}, others[v]);
    } while ((k += LANES) < depth * LANES);

    if (earlier != NULL) {
        EACH_SUM
            sums[r][v] += LOAD(earlier + r * WIDTH + v * LANES);
    }
    EACH_SUM {
        Reals sum = sums[r][v];
        memcpy(out + r * WIDTH + v * LANES, &sum, sizeof sum);
    }
}

/* Asks for what a block will touch when its products are done. */
ALWAYS_INLINE void OWN(prefetch_block)(const CopProductSlab *slab, gint32 row, gint32 column,
                                       const Real *carried)
{
    const int line = 64 / sizeof(Real);
    for (int at = 0; !(slab->is_first && slab->is_last) && at < PRODUCT_ROWS * WIDTH; at += line)
        __builtin_prefetch(carried + at, 1);
    for (int r = 0; slab->is_last && r < MIN(PRODUCT_ROWS, slab->rows.count - row); r++) {
        gint64 position = MAX(slab->output->offsets[row + r] + column, 0);
        for (int at = line - 1; at < WIDTH + line - 1; at += line)
            __builtin_prefetch((Real *)slab->output->values + position + at, 1);
    }
}

/* A few rows stay in the first cache and pass by the columns, which stay in the second. Meanwhile
 * the next rows are fetched, a share with each block. */
static void OWN(multiply_rows)(const CopProductSlab *slab, gint32 row, gint32 left, gint32 right,
                               Real *carried)
{
    _Alignas(64) Real totals[PRODUCT_ROWS * WIDTH];
    const Real *rows[PRODUCT_ROWS];
    for (int r = 0; r < PRODUCT_ROWS; r++)
        rows[r] = OWN(row_of)(slab, row + r);
    const gint64 line = 64 / sizeof(Real), blocks = (right - left + WIDTH - 1) / WIDTH;
    const gint64 ahead = MAX(PRODUCT_ROWS / LANES, 1) * slab->stride;
    const gint64 lines = slab->depth < 64 ? 0 : MIN(ahead / line / blocks + 1, 48);
    const Real *next = OWN(row_of)(slab, row + 2 * PRODUCT_ROWS - MIN(PRODUCT_ROWS, LANES));

    for (gint32 column = left; column < right; column += WIDTH, carried += PRODUCT_ROWS * WIDTH) {
        if (column + WIDTH <= slab->output->starts[row])
            continue;
        OWN(prefetch_block)(slab, row, column, carried);
        for (gint64 i = 0; i < lines; i++, next += line)
            __builtin_prefetch(next, 0, 2);
        const Real *panels = (const Real *)slab->columns.panels +
                             (slab->columns.first + column) / LANES * slab->stride;
        OWN(multiply_block)
        (rows, panels, slab->stride, slab->depth, slab->is_first ? NULL : carried,
         slab->is_last ? totals : carried);
        if (slab->is_last)
            OWN(finish)(slab, row, column, totals);
    }
}

static void OWN(multiply)(const CopProductSlab *slab)
{
    Real *carried = slab->sums;
    for (gint32 left = 0; left < slab->columns.count; left += slab->cached_columns) {
        gint32 right = MIN(left + slab->cached_columns, slab->columns.count);
        for (gint32 row = 0; row < slab->rows.count; row += PRODUCT_ROWS) {
            OWN(multiply_rows)(slab, row, left, right, carried);
            carried += (gint64)(right - left + WIDTH - 1) / WIDTH * WIDTH * PRODUCT_ROWS;
        }
    }
}

#undef WIDTH
#undef EACH_SUM
