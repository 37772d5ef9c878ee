#pragma once

#include "base/random.h"
#include "grid/plane.h"

/* Replaces a small grid with outlines inside one another: boxes, boxes without some corners,
 * diamonds, and dots at the heart. Random cells almost never enclose anything on a grid this small,
 * and that is where programs that follow regions go wrong. */
void gb_draw_nested_figures(gb_plane *cells, gb_random *random);
