#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/chain.h"
#include "model/stage.h"
#include "model/variable.h"
#include "support/interval_index.h"

/// A function's debug information, in one form for every format.
namespace plumbline {

/// One location, and the instructions that follow each other under it.
struct Row {
  /// Null for the unknown location.
  const Chain* chain = nullptr;
  /// Indices into Function::instructions.
  uint32_t first = 0;
  uint32_t end = 0;
  /// It was written for code before the first of those, in another function.
  bool is_inherited = false;
  /// The chain's last frame is inlined into a caller that is not known, and so has no frame.
  bool has_unknown_caller = false;
  /// A call site is the callee of another, where most producers nest in the caller.
  bool nests_in_callee = false;
};

/// An inlined call or a lexical block, in full mode.
struct Scope {
  /// An index into DebugGraph::scopes. Nothing for a scope of the function itself.
  std::optional<uint32_t> parent;
  /// Null for a lexical block.
  const Subprogram* callee = nullptr;
  /// The call's position, then its callers'.
  const Chain* call_path = nullptr;
  /// Places, as instructions have them. NVIDIA's tools write one range, the hull of the scope's
  /// code, so it may cover other code too.
  std::vector<Range> ranges;

  bool is_inlined_call() const { return callee != nullptr; }
  Range hull() const;
};

/// What a compile unit says of itself.
struct Unit {
  std::string producer;
  /// As DWARF names it, less `DW_LANG_`.
  std::string language;
  /// LLVM IR says so, and its producer means it.
  bool is_optimised = false;

  /// Triton describes the temporaries of its lowering, under the names of the source's tensors.
  bool has_locals_of_lowering() const { return producer == "triton"; }
  /// Triton adds two pointers to scratch memory to each kernel.
  size_t hidden_parameters() const { return has_locals_of_lowering() ? 2 : 0; }
  /// NVRTC has the same front end.
  bool is_of_nvcc() const { return producer.starts_with("lgenfe"); }
  bool is_of_rustc() const { return producer.find("rustc version") != std::string::npos; }
  bool is_of_clang() const { return producer.find("clang version") != std::string::npos; }
  /// The unit's variables are those of C++, even where `#line` points to another language.
  bool is_of_cpp_compiler() const { return is_of_nvcc() || is_of_clang(); }
};

/// What the debug information declares. Types have their plain names.
struct Signature {
  /// Empty for void.
  std::string return_type;
  std::vector<std::string> parameter_types;
};

/// How a bytecode function's own location is written.
enum class LocationForm : uint8_t { kUnknown, kInSubprogram, kInLexicalBlock, kCallSite };

/// Finds the inlined calls at a place.
class CallIndex {
 public:
  CallIndex() = default;
  explicit CallIndex(const std::vector<Scope>& scopes);

  /// Indices into the scopes, rising.
  std::vector<size_t> overlapping(Range wanted) const;

 private:
  IntervalIndex ranges_;
  /// The scope of each range.
  std::vector<size_t> owners_;
};

struct DebugGraph {
  /// A routine that an assembler appends to a kernel is kNone, though it inherits the last row.
  Mode mode = Mode::kNone;
  const Subprogram* subprogram = nullptr;
  /// In bytecode, the function's own. In PTX, its first, which ptxas gives to the prologue.
  const Chain* location = nullptr;
  LocationForm location_form = LocationForm::kUnknown;
  /// The line where the body opens, if the producer sets it apart from the definition's.
  uint32_t scope_line = 0;

  /// In the order of the code.
  std::vector<Row> rows;
  /// A row has only its innermost frame, and the scopes have the calls, as in full-mode PTX and
  /// cubins. Otherwise each row has its whole chain.
  bool has_bare_rows = false;
  /// Each before those inside it.
  std::vector<Scope> scopes;
  CallIndex call_index;

  std::optional<Signature> signature;
  /// In the order of their descriptions, with those of its inlined calls.
  std::vector<Variable> variables;
  /// These two are shared with other functions, and null outside full mode.
  std::shared_ptr<const std::vector<Variable>> globals;
  std::shared_ptr<const Unit> unit;
  /// In a cubin: where each register is kept that a variable names. By rising key.
  std::vector<RegisterPlace> register_map;

  /// The inlined calls that complete bare rows. None where the rows have whole chains.
  std::vector<std::reference_wrapper<const Scope>> inlined_calls() const;
  bool has_inlined_calls() const;
  /// The function's own, by their places.
  std::vector<const Variable*> parameters() const;
};

}  // namespace plumbline
