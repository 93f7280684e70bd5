; A local holds a constant, and later what is loaded.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @constant_then_load(i32* %out) !dbg !5 {
  call void @llvm.dbg.value(metadata i32* %out, metadata !8, metadata !DIExpression()), !dbg !21
  call void @llvm.dbg.value(metadata i32 0, metadata !9, metadata !DIExpression()), !dbg !22
  store volatile i32 1, i32* %out, !dbg !22
  %loaded = load volatile i32, i32* %out, !dbg !23
  call void @llvm.dbg.value(metadata i32 %loaded, metadata !9, metadata !DIExpression()), !dbg !23
  store volatile i32 %loaded, i32* %out, !dbg !24
  ret void, !dbg !25
}

declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!nvvmir.version = !{!3}
!nvvm.annotations = !{!4}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "constant_then_load.cu", directory: "/src")
!2 = !{i32 1, !"Debug Info Version", i32 3}
!3 = !{i32 2, i32 0, i32 3, i32 1}
!4 = !{void (i32*)* @constant_then_load, !"kernel", i32 1}
!5 = distinct !DISubprogram(name: "constant_then_load", scope: !1, file: !1, line: 1, type: !DISubroutineType(types: !{null, !7}), scopeLine: 1, isDefinition: true, unit: !0)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64)
!8 = !DILocalVariable(name: "out", arg: 1, scope: !5, file: !1, line: 1, type: !7)
!9 = !DILocalVariable(name: "total", scope: !5, file: !1, line: 2, type: !6)
!21 = !DILocation(line: 1, column: 1, scope: !5)
!22 = !DILocation(line: 2, column: 1, scope: !5)
!23 = !DILocation(line: 3, column: 1, scope: !5)
!24 = !DILocation(line: 4, column: 1, scope: !5)
!25 = !DILocation(line: 5, column: 1, scope: !5)
