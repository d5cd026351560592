; At its peak the kernel holds 9 words in each lane: four of data, two addresses of two, and the lane's number. The
; uniform arguments cost nothing. Once the addresses are recomputed, it holds 7.
; RUN: opt -S -passes='remat<flow-threshold=50;pressure-limit=9>,dce' %s | FileCheck %s --check-prefix=MOVED
; RUN: opt -S -passes='remat<flow-threshold=50;pressure-limit=10>,dce' %s | FileCheck %s --check-prefix=LEFT
; RUN: opt -S -passes='function(remat<flow-threshold=50;pressure-limit=0;only-if-lower>,dce),globaldce' %s \
; RUN:   | FileCheck %s --check-prefixes=MOVED,UNDONE
; RUN: not opt -S -passes='remat<flow-threshold=101>' %s 2>&1 | grep 'not a parameter of remat'
; RUN: not opt -S -passes='cgscc(remat)' %s 2>&1 | grep "cannot run inside 'cgscc'"

; LEFT-NOT: cloned
; MOVED-LABEL: @kernel(
; MOVED: loop:
; MOVED: %cloned_from = getelementptr
define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out, i1 %again) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr <4 x float>, ptr addrspace(1) %in, i32 %lane
  %to = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %lane
  br label %loop

loop:
  %data = load volatile <4 x float>, ptr addrspace(1) %from
  store volatile <4 x float> %data, ptr addrspace(1) %to
  br i1 %again, label %loop, label %done

done:
  store i32 %lane, ptr addrspace(1) %out
  ret void
}

; Moving the comparison would keep both of its operands for longer.
; UNDONE-LABEL: @no_gain(
; UNDONE-NOT: cloned
define i32 @no_gain(i32 %a, i32 %b, ptr %source) {
  %less = icmp slt i32 %a, %b
  %loaded = load i32, ptr %source
  %choice = select i1 %less, i32 %loaded, i32 0
  ret i32 %choice
}
