#pragma once
#include <cuda_runtime.h>
#include <rhipcc/groups.h>

#define _COOPERATIVE_GROUPS_H_
