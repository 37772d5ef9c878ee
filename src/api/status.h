#pragma once

#include "gridbatch/gridbatch.h"
#include "result/record.h"

gridbatch_status gb_public_status(gb_status status);
