/* A drop-down list of texts that can be searched when it is long, and stays narrow. Its tooltip is
 * also its accessible name.
 *
 * Signal: "chosen", when the user picks another. */
#pragma once

#include <adwaita.h>

#define COP_TYPE_CHOICE (cop_choice_get_type())
G_DECLARE_FINAL_TYPE(CopChoice, cop_choice, COP, CHOICE, AdwBin)

/* Returns the text of an item, to be freed with g_free(). */
typedef char *(*CopItemFunc)(guint index, gpointer data);

/* Texts are made only as they are needed. It frees `data` once it has other items. */
void cop_choice_set_items(CopChoice *self, guint count, CopItemFunc get_text, gpointer data,
                          GDestroyNotify free_data);

/* Takes over `texts`. */
void cop_choice_set_texts(CopChoice *self, GPtrArray *texts);

guint cop_choice_get(CopChoice *self);
void cop_choice_set(CopChoice *self, guint index);
