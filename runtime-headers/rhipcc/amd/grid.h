// Synchronising a cooperative launch.
#pragma once
#include <rhipcc/amd/libraries.h>

#define __RHIP_GRID_IS_VALID __ockl_grid_is_valid
#define __RHIP_GRID_SYNC __ockl_grid_sync
