// What every file sees before its first line, as under clang.
#pragma once
#include <rhipcc/base.h>
#ifndef __CUDA__
#include <hip/hip_version.h>
#endif
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <errno.h>
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <new>
#include <string>
#ifdef __CUDA__
#include <cuda.h>
#include <cuda_runtime.h>
#include <type_traits>
#include <utility>
#else
#include <rhipcc/min_max.h>
#endif
