#pragma once

#include <string_view>

#include "model/artifact.h"
#include "readers/text/scanner.h"

/// What a PTX instruction does, whether it stands in a file, in inline assembly or in a cubin.
namespace plumbline::ptx {

struct Instruction {
  /// With its modifiers: `st.global.f32`.
  std::string_view mnemonic;
  /// An access has a kind only if it may reach global memory.
  SiteKind kind = SiteKind::kOther;
  bool is_generic = false;
  /// Empty but for a direct call.
  std::string_view callee;
};

/// Takes one instruction, from its guard to its semicolon.
Instruction read_instruction(text::Scanner& in);

/// The instruction with the most effect in a piece of inline assembly.
Instruction summarise_assembly(std::string_view assembly);

/// kAssert or kPrint for the run-time functions behind those, else kCall.
SiteKind kind_of_call(std::string_view callee);

bool is_float_arithmetic(std::string_view mnemonic);

}  // namespace plumbline::ptx
