#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "expand/program.h"
#include "syntax/diagnostic.h"
#include "syntax/tree.h"

namespace plumbline::compiler {

/// Where expansion is: a frame for each call under way, with the node that it has reached.
/// No frame is undone by an exception, so an error at any depth still finds its position.
class Frames {
 public:
  explicit Frames(Locations& locations) : locations_(locations) {}

  /// Runs `work` with the innermost frame at `span`.
  template <typename Work>
  auto at(const Span& span, const Work& work) {
    const Span before = std::exchange(stack_.back().span, span);
    auto result = work();
    stack_.back().span = before;
    return result;
  }

  /// Runs `work` as if expansion were back at `origin`, if that is known.
  template <typename Work>
  auto at(const Origin& origin, const Work& work) {
    const Origin before = std::exchange(revisited_, origin.is_known() ? origin : revisited_);
    auto result = work();
    revisited_ = before;
    return result;
  }

  /// The frame begins on the function's definition. A call from host code is host code.
  void enter_function(const SourceFile& file, const Node& definition);
  void enter_kernel(const SourceFile& file, const Node& definition);
  /// For a statement of a module, which runs before any kernel and has no origin.
  void enter_host(const SourceFile& file, const Span& span);
  void leave() { stack_.pop_back(); }

  const Span& span() const { return stack_.back().span; }
  bool is_on_host() const { return stack_.back().call == Origin::kNoCall; }
  /// Unknown on the host.
  Origin origin() const;
  /// Where the innermost call was made. Unknown for the kernel.
  Origin caller() const { return locations_.calls.at(stack_.back().call).caller; }
  /// The number of `origin()`.
  tileir::DebugId location();

  /// At the innermost frame, with a note for each caller.
  Diagnostic diagnostic(std::string message) const;

 private:
  struct Frame {
    const SourceFile* file = nullptr;
    /// Null for a statement of a module.
    const Node* definition = nullptr;
    Span span;
    uint32_t call = Origin::kNoCall;
  };

  void enter(const SourceFile& file, const Node& definition, bool is_inlined, Origin caller);

  Locations& locations_;
  std::vector<Frame> stack_;
  Origin revisited_;
  std::map<Origin, tileir::DebugId> numbers_;
};

}  // namespace plumbline::compiler
