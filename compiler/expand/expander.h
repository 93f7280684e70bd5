#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "expand/binding.h"
#include "expand/builder.h"
#include "expand/importer.h"
#include "expand/join.h"

namespace plumbline::compiler {

/// The variables of one call, or of one comprehension.
struct Scope {
  SourceModule* module = nullptr;
  /// Null outside any function. A closure sees its variables as they are when it is called.
  Scope* outer = nullptr;
  /// The names that are its own even before they have a value. May be null.
  const Names* locals = nullptr;
  std::map<std::string_view, Value> variables;
};

struct Closure {
  /// A kFunctionDef or a kLambda.
  const Node* definition = nullptr;
  Scope* scope = nullptr;
  /// By parameter. A function at the top of a module has none: they are evaluated when needed.
  Values defaults;
  bool is_top_level = false;

  // In a kFrozenClosure, of the call that returned it.
  Names captured;
  const Names* outer_locals = nullptr;
};

/// Runs Python at compile time, and inserts operations for what only the run can know. Every call
/// is inlined. Each group of members has a file of its own. All throw Rejection.
class Expander {
 public:
  Expander(Builder& builder, Importer& importer)
      : builder_(builder), frames_(builder.frames()), importer_(importer) {}

  /// Nothing if the module does not bind the name.
  std::optional<Value> global(SourceModule& module, std::string_view name);
  /// Evaluates an expression of `file` as host code that sees `outer`.
  Value evaluate_on_host(const SourceFile& file, Scope& outer, const Node& expression);
  /// In the kernel's frame. `given` has what `match_arguments` gave for its parameters.
  void expand_kernel(const Closure& kernel, std::vector<std::optional<Value>> given);

 private:
  struct Loop {
    /// The block that an unrolled loop is in. Null for one that runs on the GPU.
    const tileir::Block* unrolled_in = nullptr;
    /// For an unrolled loop.
    bool has_continued = false;
    bool has_broken = false;

    /// The variables that the body assigns, and what each is at the top of the body.
    const Names* assigned = nullptr;
    std::map<std::string_view, Value> carried;
    /// Those that come round with another type, and why.
    std::map<std::string_view, std::string> changed;
    /// The next value of the counter, for a `for` that became a `loop`.
    ValueIds counter;
    /// The columns are `assigned`, whether the function returns, and what it returns.
    std::vector<Exit> exits;
  };

  /// A call under way.
  struct Activation {
    Scope* scope = nullptr;
    /// Plain Python, as in a module or `static_eval`: loops are unrolled and lists are allowed.
    bool is_static = false;
    bool is_kernel = false;
    std::vector<Loop*> loops;
    std::vector<Exit> returns;
  };

  /// Gives nothing if it left by `break`, `continue` or `return`.
  using Arm = std::function<std::optional<Value>()>;

  // expander.cpp
  Scope& new_scope(Scope* outer, SourceModule* module, const Names* locals = nullptr);
  const Names& names_bound_by(const Node& node);
  Value look_up(std::string_view name);
  std::optional<Value> variable(std::string_view name) const;
  /// Counts against the limits that keep expansion finite.
  void step(size_t count = 1);
  /// For a tuple or the like that was just made or walked.
  void step_over(const Value& value);
  void require_static(const Node& node) const;
  template <typename Work>
  auto activate(Activation& activation, const Work& work) {
    Activation* const outer = std::exchange(active_, &activation);
    auto result = work();
    active_ = outer;
    return result;
  }

  // globals.cpp
  std::optional<Value> global_from(SourceModule& module, std::string_view name,
                                   std::span<const Binding* const> bindings);
  bool is_in_force(SourceModule& module, const Binding& binding);
  Value on_host_before(SourceModule& module, const Node& node, const std::function<Value()>& work);
  Value evaluate_binding(SourceModule& module, const Node& statement, std::string_view name);
  std::optional<Value> star_import(SourceModule& module, const Node& statement,
                                   std::string_view name);
  Value import_name(const Node& statement, const Node& alias);
  Value member(const Value& object, std::string_view name);

  // expressions.cpp
  Value evaluate(const Node& node);
  Value evaluate_unchecked(const Node& node);
  Value evaluate_or_none(const Node* node) { return node != nullptr ? evaluate(*node) : Value(); }
  Value evaluate_static(const Node& node);
  Value condition(const Node& node);
  Values evaluate_items(Nodes nodes);
  Value evaluate_logical(const Node& node, size_t first);
  Value evaluate_comparison(const Node& node, const Value& left, size_t next);
  Value choose(const Value& truth, const std::function<Value()>& if_true,
               const std::function<Value()>& if_false);
  Value evaluate_field(const Node& node);
  Value evaluate_display(const Node& node);
  void comprehend(const Node& item, Nodes clauses, Values& items);
  Values evaluate_comprehension(const Node& node);

  // closures.cpp
  Value make_closure(const Node& definition);
  Value result_of_call(const Value& value);
  Value freeze(const Value& value, std::vector<const Closure*>& under_way);
  const Closure& thaw(const Group& frozen);

  // calls.cpp
  Arguments evaluate_arguments(Nodes nodes);
  Value evaluate_call(const Node& node);
  Value call(const Value& callee, Arguments arguments);
  Value call_closure(const Closure& closure, Arguments arguments);
  Scope& scope_of_call(const Closure& closure, std::vector<std::optional<Value>> given);
  Value run_function(const Node& definition);

  // statements.cpp. `execute` is false if control does not reach the next statement.
  bool execute(const Node& node);
  bool execute_statement(const Node& node);
  void assign(const Node& target, const Value& value);
  void unpack(const Node& target, const Value& value);
  void execute_assignment(const Node& node);
  void define_function(const Node& node);
  void execute_assertion(const Node& node);
  void leave_function(const Value& result);

  // branches.cpp
  bool execute_if(const Node& node);
  std::optional<Value> branch(const Value& truth, const Names& assigned, const Arm& if_true,
                              const Arm& if_false);
  Exit exit_here(const Names& names) const;
  void restore(const Names& names, const std::vector<std::optional<Value>>& values);

  // loops.cpp
  bool execute_for(const Node& node);
  bool execute_while(const Node& node);
  bool unroll(const Node& body, const std::function<bool()>& begin_iteration);
  bool run_loop(const Node& node, const std::vector<Tile>& bounds);
  tileir::Region expand_loop_body(const Node& node, const std::vector<Tile>& bounds, Loop& loop);
  bool begin_iteration(const Node& node, const std::vector<Tile>& bounds, const Tile& counter);
  bool join_loop_exits(Draft& draft, const Loop& loop);
  void jump(bool is_break);
  void continue_loop(Loop& loop);

  Builder& builder_;
  Frames& frames_;
  Importer& importer_;
  Activation* active_ = nullptr;
  std::deque<Scope> scopes_;
  std::deque<Closure> closures_;
  std::map<std::tuple<const Node*, const Scope*, Names>, Closure> frozen_;
  std::map<const Node*, Names> bound_names_;
  size_t steps_ = 0;
  size_t depth_ = 0;
};

std::vector<Parameter> parameters_of(const Node& definition);

}  // namespace plumbline::compiler
