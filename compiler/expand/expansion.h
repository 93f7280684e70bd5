#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "expand/flow/join.h"
#include "expand/names/importer.h"
#include "expand/names/scope.h"
#include "expand/operations/builder.h"
#include "expand/values/class.h"

/// Expansion runs Python at compile time, and inserts operations for what only the run can know.
/// Every call is inlined. Each of its functions throws Rejection.
namespace plumbline::compiler {

struct Loop {
  /// The block that an unrolled loop is in. Null for one that runs on the GPU.
  const tileir::Block* unrolled_in = nullptr;
  /// For an unrolled loop.
  bool has_continued = false;
  bool has_broken = false;

  /// The variables that the body assigns, and what each is at the top of the body.
  const Names* assigned = nullptr;
  std::map<std::string_view, Value> carried;
  /// The variables that come round with another type, and why.
  std::map<std::string_view, std::string> changed;
  /// The next value of the counter, for a `for` that became a `loop`.
  ValueIds counter;
  /// The columns are `assigned`, whether the function returns, and what it returns.
  std::vector<Exit> exits;
  /// How many context managers were open where it began.
  size_t managers = 0;
};

struct OpenManager;

/// A call under way.
struct Activation {
  Scope* scope = nullptr;
  /// Plain Python, as in a module or `static_eval`: loops are unrolled and lists are allowed.
  bool is_static = false;
  bool is_kernel = false;
  std::vector<Loop*> loops;
  /// The context managers of the `with` statements that it is in, outermost first.
  std::vector<const OpenManager*> managers;
  std::vector<Exit> returns;
};

/// What a name of one call has been so far.
struct TrackedName {
  /// Indices into Program::variables, one for each type.
  std::vector<size_t> variables;
  /// A statement assigns it, as opposed to the call.
  bool is_assigned = false;
  /// It has had a value that a debugger cannot show.
  bool has_hidden_value = false;
};

/// The state that all parts of expansion share.
class Expansion {
 public:
  Expansion(Builder& kernel_builder, Importer& modules)
      : builder(kernel_builder), frames(kernel_builder.frames()), importer(modules) {}

  Builder& builder;
  Frames& frames;
  Importer& importer;
  Activation* active = nullptr;

  // These own what values point to.
  std::deque<Closure> closures;
  std::map<std::tuple<const Node*, const Scope*, Names>, Closure> frozen_closures;
  std::deque<Class> classes;
  /// What host code has assigned to the attributes of functions.
  std::map<std::pair<const Closure*, std::string>, Value> function_attributes;

  /// By call and name, while variables are described.
  std::map<std::pair<uint32_t, std::string_view>, TrackedName> tracked_names;

  Scope& new_scope(Scope* outer, SourceModule* module, const Names* locals = nullptr);
  const Names& names_bound_by(const Node& node);
  /// Nothing unless the active scope itself has it.
  std::optional<Value> variable(std::string_view name) const;
  void require_static(const Node& node) const;

  /// Counts against the limits that keep expansion finite.
  void step(size_t count = 1);
  /// For a tuple or the like that was just made or walked.
  void step_over(const Value& value);
  /// Runs `work` as one step, a level deeper.
  template <typename Work>
  auto nested(const Work& work) {
    ++depth_;
    step();
    auto result = work();
    --depth_;
    return result;
  }

  template <typename Work>
  auto activate(Activation& activation, const Work& work) {
    Activation* const outer = std::exchange(active, &activation);
    auto result = work();
    active = outer;
    return result;
  }
  /// Runs `work` as plain Python.
  template <typename Work>
  auto statically(const Work& work) {
    const bool was_static = std::exchange(active->is_static, true);
    auto result = work();
    active->is_static = was_static;
    return result;
  }

 private:
  std::deque<Scope> scopes_;
  std::map<const Node*, Names> bound_names_;
  size_t steps_ = 0;
  size_t depth_ = 0;
};

}  // namespace plumbline::compiler
