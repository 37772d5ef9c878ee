#pragma once

#include "report/document.h"
#include "terminal/style.h"

/* Prints the blocks that the document has so far. */
void cli_print_document(const cli_view *view, const gb_document *document);
