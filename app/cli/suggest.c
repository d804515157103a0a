#include "suggest.h"

#include <string.h>

enum {
    LONGEST_WORD = 48,
    SHORTEST_ABBREVIATION = 3,
};

/* Insertions, deletions, substitutions and swaps of neighbours. */
static int count_edits(const char *from, int from_length, const char *to, int to_length)
{
    int edits[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};

    for (int i = 0; i <= from_length; i++) {
        for (int j = 0; j <= to_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            int least = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
            least = MIN(least, edits[i - 1][j - 1] + (from[i - 1] != to[j - 1]));
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                least = MIN(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = least;
        }
    }
    return edits[from_length][to_length];
}

static const char *skip_dashes(const char *text)
{
    return text + strspn(text, "-");
}

int cli_find_nearest(const char *typed, const GPtrArray *candidates)
{
    g_autofree char *word = g_ascii_strdown(skip_dashes(typed), -1);
    int length = (int)strnlen(word, LONGEST_WORD);
    int nearest = -1;
    int fewest = (length + 1) / 3 + 1;

    for (guint i = 0; i < candidates->len; i++) {
        const char *candidate = skip_dashes(candidates->pdata[i]);
        int edits = count_edits(word, length, candidate, (int)strnlen(candidate, LONGEST_WORD));

        if (length >= SHORTEST_ABBREVIATION && g_str_has_prefix(candidate, word))
            edits = MIN(edits, 1);
        if (edits < fewest) {
            fewest = edits;
            nearest = (int)i;
        }
    }
    return nearest;
}
