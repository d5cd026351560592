// The device functions of HIP, apart from math.
#pragma once
#include <hip/hip_runtime_api.h>
#include <rhipcc/device.h>
