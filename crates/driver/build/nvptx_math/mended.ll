; Functions whose results libclc gets wrong for some arguments. `_Z3powdd` and its kin are libclc's own.

; It takes single-precision denormals for zero, so where one may arise the work is done in double precision.
define internal float @wide_remquo(float %x, float %y, ptr %quotient) noinline {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %wide = call double @_Z6remquoddPi(double %a, double %b, ptr %quotient)
  %r = fptrunc double %wide to float
  ret float %r
}

define float @__nv_remquof(float %x, float %y, ptr %quotient) alwaysinline {
  %size = call float @llvm.fabs.f32(float %y)
  %tiny = fcmp olt float %size, 0x39B0000000000000
  %denormal = call i1 @llvm.is.fpclass.f32(float %x, i32 u0x90)
  %either = or i1 %tiny, %denormal
  br i1 %either, label %rare, label %usual
rare:
  %wide = call float @wide_remquo(float %x, float %y, ptr %quotient)
  ret float %wide
usual:
  %r = call float @_Z6remquoffPi(float %x, float %y, ptr %quotient)
  ret float %r
}

define float @__nv_remainderf(float %x, float %y) alwaysinline {
  %quotient = alloca i32
  %r = call float @__nv_remquof(float %x, float %y, ptr %quotient)
  ret float %r
}

define internal float @wide_fmod(float %x, float %y) noinline {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %wide = call double @_Z4fmoddd(double %a, double %b)
  %r = fptrunc double %wide to float
  ret float %r
}

define float @__nv_fmodf(float %x, float %y) alwaysinline {
  %size = call float @llvm.fabs.f32(float %y)
  %tiny = fcmp olt float %size, 0x39B0000000000000
  br i1 %tiny, label %rare, label %usual
rare:
  %wide = call float @wide_fmod(float %x, float %y)
  ret float %wide
usual:
  %r = call float @_Z4fmodff(float %x, float %y)
  ret float %r
}

define internal float @wide_erfc(float %x) noinline {
  %a = fpext float %x to double
  %wide = call double @_Z4erfcd(double %a)
  %r = fptrunc double %wide to float
  ret float %r
}

define float @__nv_erfcf(float %x) alwaysinline {
  %from_middle = fsub float %x, 9.625
  %distance = call float @llvm.fabs.f32(float %from_middle)
  %tiny = fcmp olt float %distance, 0.625
  br i1 %tiny, label %rare, label %usual
rare:
  %wide = call float @wide_erfc(float %x)
  ret float %wide
usual:
  %r = call float @_Z4erfcf(float %x)
  ret float %r
}

; Its reflection overflows just below zero, where the function is -ln|x| on both sides.
define float @__nv_lgammaf(float %x) alwaysinline {
  %size = call float @llvm.fabs.f32(float %x)
  %tiny = fcmp olt float %size, 0x3E10000000000000
  %argument = select i1 %tiny, float %size, float %x
  %r = call float @_Z6lgammaf(float %argument)
  ret float %r
}

; It is exp(lgamma(x)), which is accurate only near 1. So x steps there, by gamma(x + 1) = x * gamma(x).
define double @__nv_tgamma(double %x) {
entry:
  ; Past these bounds only the sign of the result is left to find.
  %huge = fcmp ogt double %x, 172.0
  %capped = select i1 %huge, double 172.0, double %x
  %parity = call double @_Z4fmoddd(double %x, double 2.0)
  %stand_in = fsub double %parity, 200.0
  %vanishes = fcmp olt double %x, -200.0
  %start = select i1 %vanishes, double %stand_in, double %capped
  ; The product starts high for a negative x, so that it is never denormal before the result is.
  %negative = fcmp olt double %x, -1.0
  %lift = select i1 %negative, double 0x4FF0000000000000, double 1.0
  br label %test
test:
  %y = phi double [ %start, %entry ], [ %lower, %down ], [ %higher, %up ]
  %product = phi double [ %lift, %entry ], [ %times, %down ], [ %over, %up ]
  %above = fcmp ogt double %y, 2.0
  br i1 %above, label %down, label %test_below
down:
  %lower = fsub double %y, 1.0
  %times = fmul double %product, %lower
  br label %test
test_below:
  %less = fcmp olt double %y, 1.0
  %no_pole = fcmp one double %y, -1.0
  %below = and i1 %less, %no_pole
  br i1 %below, label %up, label %near
up:
  %over = fdiv double %product, %y
  %higher = fadd double %y, 1.0
  br label %test
near:
  %gamma = call double @_Z6tgammad(double %y)
  %lifted = fmul double %product, %gamma
  %r = fdiv double %lifted, %lift
  ret double %r
}

define float @__nv_tgammaf(float %x) alwaysinline {
  %a = fpext float %x to double
  %wide = call double @__nv_tgamma(double %a)
  %r = fptrunc double %wide to float
  ret float %r
}

; It overflows inside for a huge exponent. From 2^64 on all are even, and give 0, 1 or infinity as an infinite one does.
define double @__nv_pow(double %x, double %y) alwaysinline {
  %size = call double @llvm.fabs.f64(double %y)
  %huge = fcmp oge double %size, 0x43F0000000000000
  %infinite = fmul double %y, 0x7FF0000000000000
  %exponent = select i1 %huge, double %infinite, double %y
  %r = call double @_Z3powdd(double %x, double %exponent)
  ret double %r
}
