; The slot of each parameter is cleared before its argument is stored, as numba-cuda does it.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @later(i32 %amount) noinline !dbg !10 {
  %slot = alloca i32
  store i32 0, i32* %slot
  br label %body
body:
  store i32 %amount, i32* %slot
  call void @llvm.dbg.declare(metadata i32* %slot, metadata !11, metadata !DIExpression()), !dbg !12
  %clock = call i32 @llvm.nvvm.read.ptx.sreg.clock(), !dbg !13
  %loaded = load i32, i32* %slot, !dbg !13
  %sum = add i32 %loaded, %clock, !dbg !13
  store i32 0, i32* %slot, !dbg !13
  ret i32 %sum, !dbg !13
}

define void @cleared_parameter(i32* %out, i32 %count) !dbg !5 {
  %slot = alloca i32
  store i32 0, i32* %slot
  br label %body
body:
  call void @llvm.dbg.value(metadata i32* %out, metadata !8, metadata !DIExpression()), !dbg !21
  store i32 %count, i32* %slot
  call void @llvm.dbg.declare(metadata i32* %slot, metadata !9, metadata !DIExpression()), !dbg !21
  store volatile i32 1, i32* %out, !dbg !22
  %loaded = load i32, i32* %slot, !dbg !22
  %time = call i32 @later(i32 %loaded), !dbg !22
  store i32 %time, i32* %out, !dbg !22
  store i32 0, i32* %slot, !dbg !22
  ret void, !dbg !23
}

declare i32 @llvm.nvvm.read.ptx.sreg.clock()

declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!nvvmir.version = !{!3}
!nvvm.annotations = !{!4}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "cleared_parameter.cu", directory: "/src")
!2 = !{i32 1, !"Debug Info Version", i32 3}
!3 = !{i32 2, i32 0, i32 3, i32 1}
!4 = !{void (i32*, i32)* @cleared_parameter, !"kernel", i32 1}
!5 = distinct !DISubprogram(name: "cleared_parameter", scope: !1, file: !1, line: 1, type: !DISubroutineType(types: !{null, !7, !6}), scopeLine: 1, isDefinition: true, unit: !0)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64)
!8 = !DILocalVariable(name: "out", arg: 1, scope: !5, file: !1, line: 1, type: !7)
!9 = !DILocalVariable(name: "count", arg: 2, scope: !5, file: !1, line: 1, type: !6)
!10 = distinct !DISubprogram(name: "later", scope: !1, file: !1, line: 10, type: !DISubroutineType(types: !{!6, !6}), scopeLine: 10, isDefinition: true, unit: !0)
!11 = !DILocalVariable(name: "amount", arg: 1, scope: !10, file: !1, line: 10, type: !6)
!12 = !DILocation(line: 10, column: 1, scope: !10)
!13 = !DILocation(line: 11, column: 1, scope: !10)
!21 = !DILocation(line: 1, column: 1, scope: !5)
!22 = !DILocation(line: 2, column: 1, scope: !5)
!23 = !DILocation(line: 3, column: 1, scope: !5)
