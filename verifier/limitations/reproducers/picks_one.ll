; `pick = first > 2 ? high : low`, with each operand in a variable of its own.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @picks_one(i32* %out) !dbg !5 {
  %low.slot = alloca i32
  %high.slot = alloca i32
  call void @llvm.dbg.value(metadata i32* %out, metadata !8, metadata !DIExpression()), !dbg !21
  call void @llvm.dbg.declare(metadata i32* %low.slot, metadata !9, metadata !DIExpression()), !dbg !22
  call void @llvm.dbg.declare(metadata i32* %high.slot, metadata !10, metadata !DIExpression()), !dbg !23
  %low = load volatile i32, i32* %out, !dbg !22
  store i32 %low, i32* %low.slot, !dbg !22
  %high = load volatile i32, i32* %out, !dbg !23
  store i32 %high, i32* %high.slot, !dbg !23
  %first = load volatile i32, i32* %out, !dbg !24
  %is_large = icmp sgt i32 %first, 2, !dbg !24
  br i1 %is_large, label %large, label %small, !dbg !24
large:
  %one = load i32, i32* %high.slot, !dbg !24
  br label %join, !dbg !24
small:
  %other = load i32, i32* %low.slot, !dbg !24
  br label %join, !dbg !24
join:
  %pick = phi i32 [ %one, %large ], [ %other, %small ], !dbg !24
  store volatile i32 %pick, i32* %out, !dbg !25
  ret void, !dbg !26
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!nvvmir.version = !{!3}
!nvvm.annotations = !{!4}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "picks_one.cu", directory: "/src")
!2 = !{i32 1, !"Debug Info Version", i32 3}
!3 = !{i32 2, i32 0, i32 3, i32 1}
!4 = !{void (i32*)* @picks_one, !"kernel", i32 1}
!5 = distinct !DISubprogram(name: "picks_one", scope: !1, file: !1, line: 1, type: !DISubroutineType(types: !{null, !7}), scopeLine: 1, isDefinition: true, unit: !0)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64)
!8 = !DILocalVariable(name: "out", arg: 1, scope: !5, file: !1, line: 1, type: !7)
!9 = !DILocalVariable(name: "low", scope: !5, file: !1, line: 2, type: !6)
!10 = !DILocalVariable(name: "high", scope: !5, file: !1, line: 3, type: !6)
!21 = !DILocation(line: 1, column: 1, scope: !5)
!22 = !DILocation(line: 2, column: 1, scope: !5)
!23 = !DILocation(line: 3, column: 1, scope: !5)
!24 = !DILocation(line: 4, column: 1, scope: !5)
!25 = !DILocation(line: 5, column: 1, scope: !5)
!26 = !DILocation(line: 6, column: 1, scope: !5)
