#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "loops/module.h"

namespace plumbline::compiler::loops {

/// Appends statements to a function. Each takes the current location, so none can be forgotten.
class Writer {
 public:
  using Body = std::function<void()>;

  Writer(Module& module, Function& function)
      : module_(module), function_(function), block_(&function.body) {}

  Module& module() { return module_; }
  Function& function() { return function_; }
  /// Counts memory of the function's own against its limit.
  void reserve(size_t bytes);

  const Chain* location() const { return location_; }
  void locate(const Chain* chain) { location_ = chain; }

  /// An array is one that has been released, if there is such a one.
  Expression variable(Type type, size_t count = 1);
  void release(const Expression& variable);
  Expression parameter(Type type, std::string source_name = "");
  /// A new variable that holds `value`, unless that is a plain number.
  Expression let(const Expression& value);
  /// A new variable that holds `value`, and may be assigned again.
  Expression initialised(const Expression& value);

  void add(Statement statement);
  /// With `body` and `otherwise` as its blocks.
  void add(Statement statement, const Body& body, const Body& otherwise = {});
  void assign(const Expression& variable, const Expression& value);
  void when(const Expression& condition, const Body& body, const Body& otherwise = {});
  /// Counts from 0. There is no loop for a count of 1.
  void repeat(size_t count, const std::function<void(const Expression&)>& body);

  /// Calls the helper of this name, which `define` writes on first use and gives its result.
  Expression call(const std::string& name, const Expressions& arguments,
                  const std::function<Expression(Writer&, const Expressions&)>& define);

 private:
  Expression new_variable(char prefix, Type type, size_t count);

  Module& module_;
  Function& function_;
  Statements* block_;
  const Chain* location_ = nullptr;
  std::multimap<std::pair<Type, size_t>, Expression> released_;
  size_t bytes_ = 0;
};

/// The variable itself, if it has one element.
Expression element(const Expression& variable, const Expression& index);

}  // namespace plumbline::compiler::loops
