; A struct with two bit-fields, of which the second starts at bit 3.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @bit_fields(i32* %out) !dbg !5 {
  %flags = alloca { i32 }
  call void @llvm.dbg.value(metadata i32* %out, metadata !8, metadata !DIExpression()), !dbg !21
  call void @llvm.dbg.declare(metadata { i32 }* %flags, metadata !9, metadata !DIExpression()), !dbg !22
  %word = bitcast { i32 }* %flags to i32*, !dbg !22
  store volatile i32 4065, i32* %word, !dbg !22
  store volatile i32 1, i32* %out, !dbg !23
  ret void, !dbg !23
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!nvvmir.version = !{!3}
!nvvm.annotations = !{!4}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "bit_fields.cu", directory: "/src")
!2 = !{i32 1, !"Debug Info Version", i32 3}
!3 = !{i32 2, i32 0, i32 3, i32 1}
!4 = !{void (i32*)* @bit_fields, !"kernel", i32 1}
!5 = distinct !DISubprogram(name: "bit_fields", scope: !1, file: !1, line: 1, type: !DISubroutineType(types: !{null, !7}), scopeLine: 1, isDefinition: true, unit: !0)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64)
!8 = !DILocalVariable(name: "out", arg: 1, scope: !5, file: !1, line: 1, type: !7)
!9 = !DILocalVariable(name: "flags", scope: !5, file: !1, line: 2, type: !10)
!10 = !DICompositeType(tag: DW_TAG_structure_type, name: "Flags", size: 32, elements: !{!11, !12})
!11 = !DIDerivedType(tag: DW_TAG_member, name: "low", baseType: !6, size: 3, flags: DIFlagBitField, extraData: i64 0)
!12 = !DIDerivedType(tag: DW_TAG_member, name: "high", baseType: !6, size: 9, offset: 3, flags: DIFlagBitField, extraData: i64 0)
!21 = !DILocation(line: 1, column: 1, scope: !5)
!22 = !DILocation(line: 2, column: 1, scope: !5)
!23 = !DILocation(line: 3, column: 1, scope: !5)
