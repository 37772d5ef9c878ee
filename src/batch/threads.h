#pragma once

/* An OpenMP runtime ends the process when the system refuses it a thread. This tries first, and
 * returns `wanted` or a smaller number, which counts the calling thread. */
unsigned gb_affordable_threads(unsigned wanted);
