; libdevice's functions that libclc lacks, made of others. The build fills in REAL and SUFFIX.

define void @__nv_sincosSUFFIX(REAL %x, ptr %sine, ptr %cosine) alwaysinline {
  %s = call REAL @__nv_sinSUFFIX(REAL %x)
  %c = call REAL @__nv_cosSUFFIX(REAL %x)
  store REAL %s, ptr %sine
  store REAL %c, ptr %cosine
  ret void
}

define void @__nv_sincospiSUFFIX(REAL %x, ptr %sine, ptr %cosine) alwaysinline {
  %s = call REAL @__nv_sinpiSUFFIX(REAL %x)
  %c = call REAL @__nv_cospiSUFFIX(REAL %x)
  store REAL %s, ptr %sine
  store REAL %c, ptr %cosine
  ret void
}

define REAL @__nv_normcdfSUFFIX(REAL %x) alwaysinline {
  %root = call REAL @__nv_sqrtSUFFIX(REAL 0.5)
  %negated = fneg REAL %x
  %scaled = fmul REAL %negated, %root
  %twice = call REAL @__nv_erfcSUFFIX(REAL %scaled)
  ; In the tail, an error d in erfc's argument t changes the result by a factor of 1 - 2td.
  %negated_root = fneg REAL %root
  %shortfall = call REAL @llvm.fma(REAL %negated_root, REAL %root, REAL 0.5)
  %root_error = fmul REAL %shortfall, %root
  %excess = call REAL @llvm.fma(REAL %x, REAL %root, REAL %scaled)
  %error = call REAL @llvm.fma(REAL %x, REAL %root_error, REAL %excess)
  %change = fmul REAL %error, %scaled
  %from_middle = fsub REAL %scaled, 16.0
  %distance = call REAL @llvm.fabs(REAL %from_middle)
  %in_tail = fcmp olt REAL %distance, 15.5
  %correction = select i1 %in_tail, REAL %change, REAL 0.0
  %factor = fadd REAL %correction, 0.5
  %r = fmul REAL %twice, %factor
  ret REAL %r
}

define REAL @__nv_norm3dSUFFIX(REAL %x, REAL %y, REAL %z) alwaysinline {
  %xy = call REAL @__nv_hypotSUFFIX(REAL %x, REAL %y)
  %r = call REAL @__nv_hypotSUFFIX(REAL %xy, REAL %z)
  ret REAL %r
}

define REAL @__nv_norm4dSUFFIX(REAL %x, REAL %y, REAL %z, REAL %w) alwaysinline {
  %xy = call REAL @__nv_hypotSUFFIX(REAL %x, REAL %y)
  %r = call REAL @__nv_norm3dSUFFIX(REAL %xy, REAL %z, REAL %w)
  ret REAL %r
}

define REAL @__nv_rcbrtSUFFIX(REAL %x) alwaysinline {
  %d = call REAL @__nv_cbrtSUFFIX(REAL %x)
  %r = fdiv REAL 1.0, %d
  ret REAL %r
}

; A factor that keeps the length of a long vector finite.
define internal REAL @shrinkSUFFIX(REAL %x, REAL %y, REAL %z, REAL %w) alwaysinline {
  %xx = fmul REAL %x, %x
  %xy = call REAL @llvm.fma(REAL %y, REAL %y, REAL %xx)
  %xyz = call REAL @llvm.fma(REAL %z, REAL %z, REAL %xy)
  %square = call REAL @llvm.fma(REAL %w, REAL %w, REAL %xyz)
  %long = fcmp ogt REAL %square, 1.0
  %r = select i1 %long, REAL 0.25, REAL 1.0
  ret REAL %r
}

define REAL @__nv_rhypotSUFFIX(REAL %x, REAL %y) alwaysinline {
  %factor = call REAL @shrinkSUFFIX(REAL %x, REAL %y, REAL 0.0, REAL 0.0)
  %sx = fmul REAL %x, %factor
  %sy = fmul REAL %y, %factor
  %d = call REAL @__nv_hypotSUFFIX(REAL %sx, REAL %sy)
  %r = fdiv REAL %factor, %d
  ret REAL %r
}

define REAL @__nv_rnorm3dSUFFIX(REAL %x, REAL %y, REAL %z) alwaysinline {
  %factor = call REAL @shrinkSUFFIX(REAL %x, REAL %y, REAL %z, REAL 0.0)
  %sx = fmul REAL %x, %factor
  %sy = fmul REAL %y, %factor
  %sz = fmul REAL %z, %factor
  %d = call REAL @__nv_norm3dSUFFIX(REAL %sx, REAL %sy, REAL %sz)
  %r = fdiv REAL %factor, %d
  ret REAL %r
}

define REAL @__nv_rnorm4dSUFFIX(REAL %x, REAL %y, REAL %z, REAL %w) alwaysinline {
  %factor = call REAL @shrinkSUFFIX(REAL %x, REAL %y, REAL %z, REAL %w)
  %sx = fmul REAL %x, %factor
  %sy = fmul REAL %y, %factor
  %sz = fmul REAL %z, %factor
  %sw = fmul REAL %w, %factor
  %d = call REAL @__nv_norm4dSUFFIX(REAL %sx, REAL %sy, REAL %sz, REAL %sw)
  %r = fdiv REAL %factor, %d
  ret REAL %r
}

define REAL @__nv_ldexpSUFFIX(REAL %x, i32 %n) alwaysinline {
  %r = call REAL @llvm.ldexp(REAL %x, i32 %n)
  ret REAL %r
}

define REAL @__nv_scalbnSUFFIX(REAL %x, i32 %n) alwaysinline {
  %r = call REAL @llvm.ldexp(REAL %x, i32 %n)
  ret REAL %r
}
