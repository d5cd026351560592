; libdevice's functions that libclc lacks, made of those that it has. The build fills in REAL and SUFFIX.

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
  %r = fmul REAL %twice, 0.5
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

define REAL @__nv_rhypotSUFFIX(REAL %x, REAL %y) alwaysinline {
  %d = call REAL @__nv_hypotSUFFIX(REAL %x, REAL %y)
  %r = fdiv REAL 1.0, %d
  ret REAL %r
}

define REAL @__nv_rnorm3dSUFFIX(REAL %x, REAL %y, REAL %z) alwaysinline {
  %d = call REAL @__nv_norm3dSUFFIX(REAL %x, REAL %y, REAL %z)
  %r = fdiv REAL 1.0, %d
  ret REAL %r
}

define REAL @__nv_rnorm4dSUFFIX(REAL %x, REAL %y, REAL %z, REAL %w) alwaysinline {
  %d = call REAL @__nv_norm4dSUFFIX(REAL %x, REAL %y, REAL %z, REAL %w)
  %r = fdiv REAL 1.0, %d
  ret REAL %r
}
