/* The kinds of islands maps. Each may draw on the border, which is then turned to sea. */
#pragma once

#include "problem/builtin/generator.h"

/* generate_shapes.c */
void gb_draw_rings(gb_canvas *canvas);
void gb_draw_chipped_rings(gb_canvas *canvas);
void gb_draw_broken_rings(gb_canvas *canvas);
void gb_draw_spiral(gb_canvas *canvas);
void gb_draw_diamonds(gb_canvas *canvas);
void gb_draw_noisy_checker(gb_canvas *canvas);
void gb_draw_comb(gb_canvas *canvas);
void gb_draw_lattice(gb_canvas *canvas);
void gb_draw_atolls(gb_canvas *canvas);

void gb_draw_maze(gb_canvas *canvas);
void gb_draw_terrain(gb_canvas *canvas);
