; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s
; RUN: opt -mtriple=amdgcn-amd-amdhsa %s -o %t.bc && llc -mcpu gfx942 -O3 %t.bc && FileCheck %s < %t.s
; RUN: llc -mtriple=amdgcn -mcpu=gfx942 -stop-after finalize-isel -o - %s | FileCheck %s -check-prefix=MIR
; RUN: llc -mtriple=amdgcn -mcpu=gfx942 -filetype=obj < %s > %t.o && head -c 4 %t.o | grep -q ELF
; RUN: %clang --offload-arch=gfx942 -fgpu-rdc -S -mllvm -global-isel %s -o - | FileCheck %s
; RUN: opt -S -passes=instcombine %s | FileCheck %s -check-prefix=FOLDED

; RUN: not llc -mtriple=amdgcn -mcpu=gfx940 < %s 2>&1 | grep "no GPU named 'gfx940'"
; RUN: not llc -mtriple=amdgcn -mattr=+bogus < %s 2>&1 | grep "'+bogus' is not"
; RUN: not llc -mtriple=amdgcn -bogus < %s 2>&1 | grep "Unknown command line argument '-bogus'"
; RUN: not llc -mtriple=amdgcn -amdgpu-atomic-optimizer-strategy=bogus < %s 2>&1 | grep "named 'bogus'"
; RUN: not llc -mtriple=amdgcn -stop-after=bogus < %s 2>&1 | grep 'error: "bogus" pass is not registered'
; RUN: not llc -mtriple=x86_64 < %s 2>&1 | grep 'only amdgcn'
; RUN: not llc < %s 2>&1 | grep 'names no target'
; RUN: not opt -S -passes=bogus %s 2>&1 | grep "unknown pass name 'bogus'"
; RUN: echo 'define bogus' | not opt -S 2>&1 | grep '<stdin>:1:8'

; CHECK-LABEL: twice:
; CHECK: v_{{add_u32|lshlrev_b32}}_e32 v0,
; MIR: name: twice
; MIR: SI_RETURN
; FOLDED: shl i32 %x, 1
define i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}
