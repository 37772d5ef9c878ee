#include "ledger/list.h"
