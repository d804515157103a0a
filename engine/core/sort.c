#include "core/sort.h"

#include "core/memory.h"
#include <stdlib.h>
#include <string.h>

#define MOST_DIGIT_BITS 11
#define FEW_ITEMS 24
#define ITEMS_WORTH_THREADS 16384

typedef struct {
    CopTieBreak tie_break;
    void *data;
} Order;

static int compare_payloads(const void *a, const void *b, void *data)
{
    const CopKeyed *x = a, *y = b;
    if (x->first != y->first)
        return x->first < y->first ? -1 : 1;
    return (x->second > y->second) - (x->second < y->second);
}

static inline gboolean precedes(const CopKeyed *a, const CopKeyed *b, const Order *order)
{
    return a->key != b->key ? a->key < b->key : order->tie_break(a, b, order->data) < 0;
}

static void insertion_sort(CopKeyed *items, gint64 count, const Order *order)
{
    for (gint64 i = 1; i < count; i++) {
        CopKeyed item = items[i];
        gint64 j = i;
        for (; j > 0 && precedes(&item, &items[j - 1], order); j--)
            items[j] = items[j - 1];
        items[j] = item;
    }
}

/* Each level takes at least four bits off the range of the keys, which bounds the depth. */
static void sort_range(CopKeyed *items, CopKeyed *spare, gint64 count, const Order *order,
                       int threads)
{
    if (count <= FEW_ITEMS) {
        insertion_sort(items, count, order);
        return;
    }
    guint64 least = G_MAXUINT64, most = 0;
    for (gint64 i = 0; i < count; i++) {
        least = MIN(least, items[i].key);
        most = MAX(most, items[i].key);
    }
    if (least == most) {
        qsort_r(items, (gsize)count, sizeof *items, order->tie_break, order->data);
        return;
    }

    int digit_bits = MIN(MOST_DIGIT_BITS, 64 - __builtin_clzll((guint64)count));
    int shift = MAX(0, 64 - __builtin_clzll(most - least) - digit_bits);
    int buckets = (int)((most - least) >> shift) + 1;
    gint64 start[(1 << MOST_DIGIT_BITS) + 1];
    memset(start, 0, (gsize)(buckets + 1) * sizeof *start);
    for (gint64 i = 0; i < count; i++)
        start[(items[i].key - least) >> shift]++;
    for (int b = 1; b <= buckets; b++)
        start[b] += start[b - 1];
    for (gint64 i = count - 1; i >= 0; i--)
        spare[--start[(items[i].key - least) >> shift]] = items[i];
    memcpy(items, spare, (gsize)count * sizeof *items);

    if (threads > 1 && count >= ITEMS_WORTH_THREADS) {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (int b = 0; b < buckets; b++)
            sort_range(items + start[b], spare + start[b], start[b + 1] - start[b], order, 1);
        return;
    }
    for (int b = 0; b < buckets; b++)
        if (start[b + 1] - start[b] > FEW_ITEMS)
            sort_range(items + start[b], spare + start[b], start[b + 1] - start[b], order, 1);
    insertion_sort(items, count, order);
}

gboolean cop_sort(CopKeyed *items, gint64 count, CopTieBreak tie_break, void *data, int threads,
                  GError **error)
{
    Order order = {tie_break != NULL ? tie_break : compare_payloads, data};
    g_autofree CopKeyed *spare = NULL;
    if (count > FEW_ITEMS && (spare = cop_new(CopKeyed, count, error)) == NULL)
        return FALSE;
    sort_range(items, spare, count, &order, threads);
    return TRUE;
}

void cop_sort_in(CopKeyed *items, CopKeyed *spare, gint64 count)
{
    sort_range(items, spare, count, &(Order){compare_payloads, NULL}, 1);
}
