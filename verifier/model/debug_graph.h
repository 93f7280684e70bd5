#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/chain.h"
#include "model/stage.h"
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

/// An inlined call or a lexical block, where a format keeps those apart from its rows.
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

struct Variable {
  /// Empty for a parameter without one.
  std::string name;
  /// Of a parameter, without typedefs and qualifiers.
  std::string type;
  /// A parameter's place, from 1; 0 for a local.
  uint32_t argument = 0;
  /// The same number for the variables of one scope.
  uint64_t scope = 0;
  /// The function whose source declares it.
  const Subprogram* owner = nullptr;
};

/// What the debug information declares. Types are named as in Variable.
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
  std::vector<Variable> variables;

  std::vector<std::reference_wrapper<const Scope>> inlined_calls() const;
  bool has_inlined_calls() const;
  /// The function's own, by their places.
  std::vector<const Variable*> parameters() const;
};

}  // namespace plumbline
