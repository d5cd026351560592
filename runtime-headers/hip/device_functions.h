// The device functions of HIP, apart from math.
#pragma once
#include <hip/hip_runtime_api.h>
#include <rhipcc/amd/atomics.h>
#include <rhipcc/amd/execution.h>
#include <rhipcc/amd/warp.h>
#include <rhipcc/casts.h>
#include <rhipcc/integer.h>
#include <string.h>

template <class T> __RHIP_DEVICE T __ldg(const T *address) { return *address; }
