// Properties of the NVIDIA GPU being compiled for.
#pragma once

#define __RHIP_CUDA_WARPS
#define __RHIP_WARP_SIZE 32

// A single-precision builtin, in the form that obeys -fgpu-flush-denormals-to-zero.
#ifdef __RHIPCC_FLUSH_DENORMALS__
#define __RHIP_FLOAT_BUILTIN(name) __nvvm_##name##_ftz_f
#define __RHIP_FLOAT_CONVERSION(name) __nvvm_##name##_ftz
#else
#define __RHIP_FLOAT_BUILTIN(name) __nvvm_##name##_f
#define __RHIP_FLOAT_CONVERSION(name) __nvvm_##name
#endif
