; One statement on line 5 becomes assembly of three lines.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @reads_clock(i32 addrspace(1)* %out) !dbg !6 {
  %now = call i32 asm sideeffect "mov.u32 $0, %clock;\0Aadd.u32 $0, $0, 1;\0Ashl.b32 $0, $0, 2;", "=r"(), !dbg !9
  store i32 %now, i32 addrspace(1)* %out, !dbg !10
  ret void, !dbg !10
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!nvvmir.version = !{!3}
!nvvm.annotations = !{!4}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: DebugDirectivesOnly)
!1 = !DIFile(filename: "clock.py", directory: "/src")
!2 = !{i32 1, !"Debug Info Version", i32 3}
!3 = !{i32 2, i32 0, i32 3, i32 1}
!4 = !{void (i32 addrspace(1)*)* @reads_clock, !"kernel", i32 1}
!6 = distinct !DISubprogram(name: "reads_clock", scope: !1, file: !1, line: 4, type: !7, scopeLine: 4, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DISubroutineType(types: !8)
!8 = !{null}
!9 = !DILocation(line: 5, column: 11, scope: !6)
!10 = !DILocation(line: 9, column: 5, scope: !6)
