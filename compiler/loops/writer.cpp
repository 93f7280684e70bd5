#include "loops/writer.h"

#include "support/text.h"

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "support/files.h"

namespace plumbline::compiler::loops {
namespace {

/// They are on the stack, which a process can grow this far.
constexpr size_t kVariableLimit = 100 * kMebibyte;

}  // namespace

Expression element(const Expression& variable, const Expression& index) {
  if (variable->number == 1) return variable;
  Node node = *variable;
  node.operands = {index};
  return Expression(std::move(node));
}

void Writer::reserve(size_t bytes) {
  bytes_ += bytes;
  if (bytes_ > kVariableLimit)
    fail("the kernel's tiles take more than the limit of {} MiB", kVariableLimit / kMebibyte);
}

Expression Writer::new_variable(char prefix, Type type, size_t count) {
  reserve(count * type.bytes());
  return function_.variables.emplace_back(
      Node{.op = Op::kVariable,
           .type = type,
           .number = count,
           .name = prefix + std::to_string(function_.variables.size())});
}

Expression Writer::variable(Type type, size_t count) {
  const auto free = released_.find({type, count});
  if (free != released_.end()) return released_.extract(free).mapped();
  return new_variable(count == 1 ? 'v' : 't', type, count);
}

void Writer::release(const Expression& variable) {
  if (variable->number > 1)
    released_.emplace(std::pair(variable->type, variable->number), variable);
}

Expression Writer::parameter(Type type, std::string source_name) {
  // The number keeps it apart from keywords, macros and other parameters.
  std::string name = fmt::format("p{}", function_.parameters.size());
  if (!source_name.empty() && is_ascii(source_name)) name += '_' + source_name;
  const Expression variable({.op = Op::kVariable, .type = type, .number = 1, .name = name});
  return function_.parameters.emplace_back(Parameter{variable, std::move(source_name)}).variable;
}

Expression Writer::let(const Expression& value) {
  return value->op == Op::kNumber ? value : initialised(value);
}

Expression Writer::initialised(const Expression& value) {
  Expression holder = variable(value->type);
  assign(holder, value);
  return holder;
}

void Writer::add(Statement statement) {
  statement.chain = location_;
  block_->push_back(std::move(statement));
}

void Writer::add(Statement statement, const Body& body, const Body& otherwise) {
  Statements* const outer = std::exchange(block_, &statement.body);
  const Chain* const own = location_;
  body();
  block_ = &statement.otherwise;
  location_ = own;
  if (otherwise) otherwise();
  block_ = outer;
  location_ = own;
  add(std::move(statement));
}

void Writer::assign(const Expression& variable, const Expression& value) {
  if (variable->type != value->type) fail("its result has another type than it declares");
  add({Action::kAssign, {variable, value}});
}

void Writer::when(const Expression& condition, const Body& body, const Body& otherwise) {
  if (condition->type != kBool) fail("its condition is not a boolean");
  if (condition->op == Op::kNumber && condition->number == 1) return body();
  add({Action::kIf, {condition}}, body, otherwise);
}

void Writer::repeat(size_t count, const std::function<void(const Expression&)>& body) {
  if (count == 1) return body(number(kI32, 0));
  const Expression counter = new_variable('k', kI32, 1);
  add({Action::kFor, {counter, number(kI32, 0), number(kI32, count), number(kI32, 1)}},
      [&] { body(counter); });
}

Expression Writer::call(const std::string& name, const Expressions& arguments,
                        const std::function<Expression(Writer&, const Expressions&)>& define) {
  const std::string symbol = "plumbc_" + name;
  auto helper = std::ranges::find(module_.helpers, symbol, &Function::symbol);
  if (helper == module_.helpers.end()) {
    Function function{symbol};
    Writer writer(module_, function);
    Expressions parameters;
    for (const Expression& argument : arguments)
      parameters.push_back(writer.parameter(argument->type));
    const Expression result = define(writer, parameters);
    function.slot = result->type;
    writer.add({Action::kReturn, {result}});
    helper = module_.helpers.insert(module_.helpers.end(), std::move(function));
  }
  return Expression({.op = Op::kCall,
                     .type = helper->slot.value_or(kBool),
                     .operands = arguments,
                     .name = symbol});
}

}  // namespace plumbline::compiler::loops
