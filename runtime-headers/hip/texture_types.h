#pragma once
#include <hip/hip_texture_types.h>
