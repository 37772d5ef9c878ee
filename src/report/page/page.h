/* The HTML page around a run's data, each half ending in a NUL. Embed.cmake defines them. */
#pragma once

extern const unsigned char gb_page_before[], gb_page_after[];
/* The same for a bench or a comparison. */
extern const unsigned char gb_study_before[], gb_study_after[];
