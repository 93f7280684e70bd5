#include "backends/cuda/cuda.h"

#include <map>
#include <set>
#include <span>

#include <fmt/core.h>

#include "backends/cuda/expressions.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

using loops::Action;
using loops::Expression;
using loops::Statement;
using loops::Statements;

constexpr size_t kLineWidth = 100;

constexpr std::string_view kHeading =
    "// Written by plumbc. One thread does the work of a block, so launch blocks of one thread.\n"
    "// Compile with -fmad=false for the rounding that the source asks for.\n\n";
constexpr std::string_view kEach =
    "\n#define PLUMBC_EACH(k, n) _Pragma(\"unroll 1\") for (u32 k = 0; k < n; ++k)\n\n";

std::string memory_at(const Expression& address, bool is_volatile) {
  if (is_volatile)
    return fmt::format("*const_cast<volatile {}>({})", cuda_type(address->type),
                       cuda_expression(address));
  if (address->op != loops::Op::kOffset) return '*' + cuda_expression(address);
  return fmt::format("{}[i64({})]", cuda_expression(address->operands[0]),
                     cuda_expression(address->operands[1]));
}

std::string atomic_call(const Statement& statement) {
  const std::map<std::string_view, std::string_view> names = {
      {"add", "Add"}, {"and", "And"},  {"cas", "CAS"},  {"max", "Max"},   {"min", "Min"},
      {"or", "Or"},   {"umax", "Max"}, {"umin", "Min"}, {"xchg", "Exch"}, {"xor", "Xor"}};
  const loops::Expressions& operands = statement.operands;
  std::string arguments = join(std::span(operands).subspan(1), ", ", cuda_expression);
  if (statement.text == "max" || statement.text == "min") {
    arguments =
        fmt::format("reinterpret_cast<{0}*>({1}), {0}({2})", cuda_type(operands[0]->type, true),
                    cuda_expression(operands[1]), cuda_expression(operands[2]));
  }
  return fmt::format("atomic{}({})", names.at(statement.text), arguments);
}

std::string loop_heading(const Statement& statement) {
  const loops::Expressions& range = statement.operands;
  if (range[2]->op == loops::Op::kNumber)
    return fmt::format("PLUMBC_EACH({}, {})", range[0]->name, range[2]->number);
  return fmt::format(
      "for ({0} {1} = {2}; {3}; {1} += {4})", cuda_type(range[0]->type), range[0]->name,
      cuda_expression(range[1]),
      cuda_expression(binary(loops::Op::kLess, range[0], range[2], statement.is_signed)),
      cuda_expression(range[3]));
}

/// Without its blocks.
std::string text_of(const Statement& statement) {
  const loops::Expressions& operands = statement.operands;
  const auto operand = [&](size_t index) { return cuda_expression(operands[index]); };
  switch (statement.action) {
    case Action::kAssign:
      return fmt::format("{} = {};", operand(0), operand(1));
    case Action::kLoad:
      return fmt::format("{} = {};", operand(0), memory_at(operands[1], statement.is_volatile));
    case Action::kStore:
      return fmt::format("{} = {};", memory_at(operands[0], statement.is_volatile), operand(1));
    case Action::kAtomic:
      return fmt::format("{} = {};", operand(0), atomic_call(statement));
    case Action::kFence:
      return "__threadfence_system();";
    case Action::kPrint:
    case Action::kFail: {
      const std::string call =
          fmt::format("printf({}{}{});", cuda_string(statement.text), operands.empty() ? "" : ", ",
                      join(operands, ", ", cuda_expression));
      return statement.action == Action::kPrint ? call
                                                : "{ " + call + " asm volatile(\"trap;\"); }";
    }
    case Action::kIf:
      return fmt::format("if ({})", operand(0));
    case Action::kFor:
      return loop_heading(statement);
    case Action::kLoop:
      return "while (true)";
    case Action::kBreak:
      return "break;";
    case Action::kContinue:
      return "continue;";
    case Action::kStop:
    case Action::kOpenBlock:
    case Action::kDeclare:
    case Action::kRecord:
    case Action::kRecordStop:
      fail("CUDA C++ cannot describe the variables of another language");
    case Action::kReturn:
      break;
  }
  return operands.empty() ? "return;" : fmt::format("return {};", operand(0));
}

bool has_block(const Statement& statement) {
  return statement.action == Action::kIf || statement.action == Action::kFor ||
         statement.action == Action::kLoop;
}

/// Empty if it needs braces, or has code of several locations.
std::string as_one_line(const Statement& statement) {
  if (!has_block(statement)) return text_of(statement);
  if (statement.body.size() != 1 || !statement.otherwise.empty() ||
      statement.body[0].chain != statement.chain)
    return "";
  const std::string body = as_one_line(statement.body[0]);
  return body.empty() ? "" : text_of(statement) + ' ' + body;
}

void collect_counters(const Statements& statements, std::set<std::string>& counters) {
  for (const Statement& statement : statements) {
    if (statement.action == Action::kFor) counters.insert(statement.operands[0]->name);
    collect_counters(statement.body, counters);
    collect_counters(statement.otherwise, counters);
  }
}

class CudaFunctionPrinter {
 public:
  explicit CudaFunctionPrinter(const loops::Function& function) : function_(function) {}

  /// C++ has a slot of its own for a result.
  std::string print() && {
    const std::string start = function_.slot ? "static __device__ " + cuda_type(*function_.slot)
                                             : "extern \"C\" __global__ void __launch_bounds__(1)";
    const auto declaration = [](const loops::Parameter& one) {
      return cuda_type(one.variable->type) + ' ' + one.variable->name;
    };
    line(nullptr, 0,
         fmt::format("{} {}({}) {{", start, function_.symbol,
                     join(function_.parameters, ", ", declaration)));
    declare_variables();
    print(function_.body, 1);
    line(nullptr, 0, "}");
    return std::move(text_);
  }

 private:
  /// The line after a `#line` counts as the next of the source, so every line needs its own. What
  /// nobody wrote is on the function's definition, since there can be no line 0.
  void line(const Chain* chain, size_t depth, std::string_view code) {
    if (chain == nullptr) chain = function_.location;
    if (chain != nullptr) {
      const Frame& frame = chain->frame;
      text_ += fmt::format("#line {}{}\n", frame.line,
                           frame.file != file_ ? ' ' + cuda_string(frame.file->text) : "");
      file_ = frame.file;
    }
    text_ += fmt::format("{:{}}{}\n", "", 2 * depth, code);
  }

  void declare_variables() {
    std::set<std::string> counters;
    collect_counters(function_.body, counters);
    std::map<loops::Type, std::vector<std::string>> by_type;
    for (const Expression& variable : function_.variables) {
      if (counters.contains(variable->name)) continue;
      by_type[variable->type].push_back(
          (variable->type.is_pointer ? "*" : "") + variable->name +
          (variable->number > 1 ? fmt::format("[{}]", variable->number) : ""));
    }
    for (const auto& [type, names] : by_type)
      line(nullptr, 1,
           fmt::format("[[maybe_unused]] {} {};", cuda_type(type.pointee()), join(names, ", ")));
  }

  void print(const Statements& statements, size_t depth) {
    for (const Statement& statement : statements) {
      const std::string whole = as_one_line(statement);
      if (!whole.empty() && (!has_block(statement) || 2 * depth + whole.size() <= kLineWidth)) {
        line(statement.chain, depth, whole);
        continue;
      }
      line(statement.chain, depth, text_of(statement) + " {");
      print(statement.body, depth + 1);
      if (!statement.otherwise.empty()) line(statement.chain, depth, "} else {");
      print(statement.otherwise, depth + 1);
      line(statement.chain, depth, "}");
    }
  }

  const loops::Function& function_;
  const SourcePath* file_ = nullptr;
  std::string text_;
};

}  // namespace

std::string print_cuda(const loops::Module& module) {
  // All that has no source comes first, while lines still count as this file's own.
  std::string text = fmt::format("{}{}{}", kHeading, kCudaPreamble, kEach);
  for (const loops::Global& global : module.globals) {
    text +=
        fmt::format("static __device__ {} plumbc_global{}[] = {{{}}};\n\n", cuda_type(global.type),
                    &global - module.globals.data(), join(global.values, ", ", cuda_expression));
  }
  for (const loops::Function& helper : module.helpers)
    text += CudaFunctionPrinter(helper).print() + '\n';
  return text + CudaFunctionPrinter(module.kernel).print();
}

}  // namespace plumbline::compiler
