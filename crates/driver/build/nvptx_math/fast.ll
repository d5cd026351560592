; The commonest functions, on the GPU's own approximations or without tables. libclc is written for any GPU, and its
; versions of these divide, take exact roots and look up tables.

define float @__nv_rsqrtf(float %x) alwaysinline {
  %r = call float @llvm.nvvm.rsqrt.approx.f(float %x)
  ret float %r
}

define double @__nv_rsqrt(double %x) alwaysinline {
  %r = call double @llvm.nvvm.rsqrt.approx.d(double %x)
  ret double %r
}

define float @__nv_exp2f(float %x) alwaysinline {
  %r = call float @llvm.nvvm.ex2.approx.f32(float %x)
  ret float %r
}

; 2 to the power of x * (high + low). The whole part stays a normal exponent, and the rest carries any overflow or NaN.
define internal float @power(float %x, float %high, float %low) alwaysinline {
  %product = fmul float %x, %high
  %above = call float @llvm.maxnum.f32(float %product, float -126.0)
  %within = call float @llvm.minnum.f32(float %above, float 127.0)
  ; Adding 1.5 * 2^23 leaves the nearest integer in the lowest bits, and 127 more makes it an exponent field.
  %shifted = fadd float %within, 12583039.0
  %negated = fsub float 12583039.0, %shifted
  %coarse = call float @llvm.fma.f32(float %x, float %high, float %negated)
  %rest = call float @llvm.fma.f32(float %x, float %low, float %coarse)
  %fraction = call float @llvm.nvvm.ex2.approx.ftz.f32(float %rest)
  %bits = bitcast float %shifted to i32
  %field = shl i32 %bits, 23
  %scale = bitcast i32 %field to float
  %r = fmul float %fraction, %scale
  ret float %r
}

define float @__nv_expf(float %x) alwaysinline {
  %r = call float @power(float %x, float 0x3FF7154760000000, float 0x3E54AE0C00000000)
  ret float %r
}

define float @__nv_exp10f(float %x) alwaysinline {
  %r = call float @power(float %x, float 0x400A934F00000000, float 0x3E72F346E0000000)
  ret float %r
}

; exponent * %of_two + ln(fraction) * %of_e, for a fraction between the roots of 1/2 and 2.
define internal float @logarithm(float %x, float %of_two, float %of_e) alwaysinline {
  %tiny = fcmp olt float %x, 0x3810000000000000
  %raised = fmul float %x, 8388608.0
  %normal = select i1 %tiny, float %raised, float %x
  %bias = select i1 %tiny, float -23.0, float 0.0
  %bits = bitcast float %normal to i32
  %offset = sub i32 %bits, u0x3F3504F3
  %scale = and i32 %offset, u0xFF800000
  %scale.real = sitofp i32 %scale to float
  %exponent = call float @llvm.fma.f32(float %scale.real, float 0x3E80000000000000, float %bias)
  %fraction.bits = sub i32 %bits, %scale
  %fraction = bitcast i32 %fraction.bits to float
  %f = fsub float %fraction, 1.0
  ; ln(1 + f) = f + f^2 * p(f)
  %p7 = call float @llvm.fma.f32(float 0xBFB3A60960000000, float %f, float 0x3FC0499660000000)
  %p6 = call float @llvm.fma.f32(float %p7, float %f, float 0xBFC0CDBEA0000000)
  %p5 = call float @llvm.fma.f32(float %p6, float %f, float 0x3FC22E9360000000)
  %p4 = call float @llvm.fma.f32(float %p5, float %f, float 0xBFC54833C0000000)
  %p3 = call float @llvm.fma.f32(float %p4, float %f, float 0x3FC99A01C0000000)
  %p2 = call float @llvm.fma.f32(float %p3, float %f, float 0xBFD00020E0000000)
  %p1 = call float @llvm.fma.f32(float %p2, float %f, float 0x3FD5555540000000)
  %p0 = call float @llvm.fma.f32(float %p1, float %f, float 0xBFDFFFFFE0000000)
  %bend = fmul float %p0, %f
  %natural = call float @llvm.fma.f32(float %bend, float %f, float %f)
  %small = fmul float %natural, %of_e
  %finite = call float @llvm.fma.f32(float %exponent, float %of_two, float %small)
  ; The instruction knows the results for zero, negative numbers, infinity and NaN.
  %special = call float @llvm.nvvm.lg2.approx.ftz.f(float %normal)
  %size = call float @llvm.fabs.f32(float %special)
  %ordinary = fcmp olt float %size, 0x7FF0000000000000
  %r = select i1 %ordinary, float %finite, float %special
  ret float %r
}

define float @__nv_logf(float %x) alwaysinline {
  %r = call float @logarithm(float %x, float 0x3FE62E4300000000, float 1.0)
  ret float %r
}

define float @__nv_log2f(float %x) alwaysinline {
  %r = call float @logarithm(float %x, float 1.0, float 0x3FF7154760000000)
  ret float %r
}

define float @__nv_log10f(float %x) alwaysinline {
  %r = call float @logarithm(float %x, float 0x3FD3441360000000, float 0x3FDBCB7B20000000)
  ret float %r
}

; x + x^3 * p(x^2) below 5/8, where 1 - 2 / (e^2x + 1) would cancel.
define float @__nv_tanhf(float %x) alwaysinline {
  %size = call float @llvm.fabs.f32(float %x)
  %square = fmul float %x, %x
  %p3 = call float @llvm.fma.f32(float 0xBF78FC7E20000000, float %square, float 0x3F9580E820000000)
  %p2 = call float @llvm.fma.f32(float %p3, float %square, float 0xBFAB926980000000)
  %p1 = call float @llvm.fma.f32(float %p2, float %square, float 0x3FC110E220000000)
  %p0 = call float @llvm.fma.f32(float %p1, float %square, float 0xBFD5555520000000)
  %bend = fmul float %p0, %square
  %near = call float @llvm.fma.f32(float %bend, float %size, float %size)
  %exponent = fmul float %size, 0x4007154760000000
  %power = call float @llvm.nvvm.ex2.approx.ftz.f32(float %exponent)
  %sum = fadd float %power, 1.0
  %inverse = call float @llvm.nvvm.rcp.approx.ftz.f(float %sum)
  %far = call float @llvm.fma.f32(float %inverse, float -2.0, float 1.0)
  %is_near = fcmp olt float %size, 0.625
  %magnitude = select i1 %is_near, float %near, float %far
  %r = call float @llvm.copysign.f32(float %magnitude, float %x)
  ret float %r
}
