// Of this host library, kernels see only the number types that it brings in.
#pragma once
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
