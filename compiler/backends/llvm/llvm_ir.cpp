#include "backends/llvm/llvm_ir.h"

#include <fmt/core.h>

#include "backends/llvm/instructions.h"
#include "loops/writer.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

using loops::Action;
using loops::Statement;

constexpr std::string_view kTarget =
    "target datalayout = \"e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-"
    "f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64\"\n"
    "target triple = \"nvptx64-nvidia-cuda\"\n\n";

class LlvmFunctionPrinter {
 public:
  LlvmFunctionPrinter(LlvmModule& module, const loops::Function& function)
      : module_(module), function_(function), code_(module) {}

  std::string print() {
    std::vector<Operand> arguments;
    if (function_.slot) arguments.push_back(slot(*function_.slot));
    for (size_t index = 0; index < function_.parameters.size(); ++index)
      arguments.push_back(receive(index));
    for (const loops::Home& home : function_.homes)
      homes_.push_back(code_.allocate(home, fmt::format("home{}", homes_.size())));
    print(function_.body);
    code_.locate(function_.location);
    if (!code_.has_ended()) code_.end_block("ret void");

    const bool is_plain_kernel =
        function_.is_kernel && module_.options.dialect == LlvmDialect::kPlain;
    std::string_view kind = is_plain_kernel ? "ptx_kernel " : "";
    std::string attributes;
    if (&function_ != &module_.module.kernel) {
      // It has no locations, so once inlined it has those of its calls.
      kind = "internal ";
      attributes = " alwaysinline";
    } else if (module_.metadata.has_debug_info()) {
      attributes = " !dbg " + module_.metadata.kernel_subprogram();
    }
    return fmt::format("define {}void {}({}){} {{\nentry:\n{}}}\n\n", kind,
                       module_.symbol(function_), join(arguments, ", ", &Operand::text), attributes,
                       code_.text());
  }

 private:
  struct Loop {
    std::string next;
    std::string end;
  };

  Operand slot(loops::Type type) const { return {module_.type(type.pointer()), "%retptr"}; }

  /// The copy has no location: that is how a debugger knows that it belongs to the prologue.
  Operand receive(size_t index) {
    const loops::Expression& variable = function_.parameters[index].variable;
    Operand argument{module_.type(variable->type), fmt::format("%{}.given", variable->name)};
    // A kernel that only returns would otherwise look as if it had no debug information.
    code_.locate(function_.body.size() > 1 ? nullptr : function_.location);
    const Operand home = code_.address_of(variable);
    code_.store(argument, home);
    if (function_.location != nullptr && module_.metadata.has_variables()) {
      code_.locate(function_.location);
      declare(home, module_.metadata.parameter(index));
    }
    return argument;
  }

  void declare(const Operand& home, const std::string& variable) {
    code_.call(
        "void", "llvm.dbg.declare",
        {{"metadata", home.text()}, {"metadata", variable}, {"metadata", "!DIExpression()"}});
  }

  void declare_all(const Statement& statement) {
    if (statement.action == Action::kOpenBlock)
      module_.metadata.open_block(*statement.chain, !statement.declared.empty());
    for (const size_t index : statement.declared) {
      const loops::DescribedVariable& variable = function_.described[index];
      code_.locate(variable.chain);
      declare(homes_[variable.home], module_.metadata.variable(variable));
    }
  }

  void print(const loops::Statements& statements) {
    for (const Statement& statement : statements) {
      code_.locate(statement.chain);
      print(statement);
    }
  }

  void print(const Statement& statement) {
    const loops::Expressions& operands = statement.operands;
    switch (statement.action) {
      case Action::kAssign:
        return assign(operands[0], code_.value_of(operands[1]), statement.is_volatile);
      case Action::kLoad:
      case Action::kStore:
        return access(statement);
      case Action::kAtomic:
        return atomic(statement);
      case Action::kFence:
        if (!module_.is_for_host()) code_.call("void", "llvm.nvvm.membar.sys", {});
        return;
      case Action::kPrint:
      case Action::kFail:
        return say(statement);
      case Action::kIf:
        return branch(statement);
      case Action::kFor:
      case Action::kLoop:
        return loop(statement);
      case Action::kBreak:
        return code_.end_block("br label %" + loops_.back().end);
      case Action::kContinue:
        return code_.end_block("br label %" + loops_.back().next);
      case Action::kReturn:
        if (!operands.empty()) code_.store(code_.value_of(operands[0]), slot(operands[0]->type));
        return code_.end_block("ret void");
      case Action::kStop:
        if (module_.is_for_host()) return code_.add(R"(call void asm sideeffect "nop", ""())");
        // PTX has no such instruction, but in full mode a jump to the next one is kept.
        return code_.begin_block(code_.new_label());
      case Action::kOpenBlock:
      case Action::kDeclare:
        return declare_all(statement);
      case Action::kRecord:
      case Action::kRecordStop:
        code_.call("void",
                   statement.action == Action::kRecord ? "plumbc_record" : "plumbc_record_stop",
                   {code_.value_of(operands[0]), code_.value_of(operands[1])});
        return;
    }
  }

  void assign(const loops::Expression& variable, const Operand& value, bool is_volatile = false) {
    code_.store(value, code_.address_of(variable), is_volatile);
  }

  /// Said to be global, so that even unoptimised code tells its writes from those to the stack.
  Operand global_address(const loops::Expression& pointer) {
    Operand generic = code_.value_of(pointer);
    if (module_.is_for_host()) return generic;
    const std::string type =
        module_.pointer_to(module_.type(pointer->type.pointee()), module_.global_space());
    return code_.add(type, fmt::format("addrspacecast {} to {}", generic.text(), type));
  }

  void access(const Statement& statement) {
    const loops::Expressions& operands = statement.operands;
    const std::string_view manner = statement.is_volatile ? "volatile " : "";
    if (statement.action == Action::kStore) {
      const Operand value = code_.value_of(operands[1]);
      return code_.add(
          fmt::format("store {}{}, {}", manner, value.text(), global_address(operands[0]).text()));
    }
    const std::string type = module_.type(operands[0]->type);
    assign(operands[0], code_.add(type, fmt::format("load {}{}, {}", manner, type,
                                                    global_address(operands[1]).text())));
  }

  void atomic(const Statement& statement) {
    const loops::Expressions& operands = statement.operands;
    const Operand address = global_address(operands[1]);
    const Operand value = code_.value_of(operands[2]);
    if (statement.text != "cas") {
      return assign(operands[0], code_.add(value.type, fmt::format("atomicrmw {} {}, {} monotonic",
                                                                   statement.text, address.text(),
                                                                   value.text())));
    }
    const Operand outcome =
        code_.add(fmt::format("{{{}, i1}}", value.type),
                  fmt::format("cmpxchg {}, {}, {} monotonic monotonic", address.text(),
                              value.text(), code_.value_of(operands[3]).text()));
    assign(operands[0], code_.add(value.type, fmt::format("extractvalue {}, 0", outcome.text())));
  }

  void say(const Statement& statement) {
    const bool fails = statement.action == Action::kFail;
    const std::string bytes = module_.pointer_to("i8");
    const size_t number =
        module_.texts.try_emplace(statement.text, module_.texts.size()).first->second;
    std::vector<Operand> arguments = {code_.add(
        bytes, fmt::format("bitcast {} @plumbc_text{} to {}",
                           module_.pointer_to(fmt::format("[{} x i8]", statement.text.size() + 1)),
                           number, bytes))};
    if (module_.is_for_host()) {
      for (const loops::Expression& operand : statement.operands)
        arguments.push_back(code_.value_of(operand));
      const std::string_view function = fails ? "plumbc_fail" : "printf";
      module_.declarations.insert(fmt::format("declare i32 @{}({}, ...)", function, bytes));
      code_.add("i32", fmt::format("call i32 ({}, ...) @{}({})", bytes, function,
                                   join(arguments, ", ", &Operand::text)));
    } else {
      arguments.push_back(packed(statement.operands));
      code_.call("i32", "vprintf", arguments);
      if (fails) code_.call("void", "llvm.trap", {});
    }
    if (fails) code_.end_block("unreachable");
  }

  /// A GPU's printf takes its arguments in memory.
  Operand packed(const loops::Expressions& values) {
    const std::string bytes = module_.pointer_to("i8");
    if (values.empty()) return {bytes, "null"};
    const loops::Expression buffer({.op = loops::Op::kVariable,
                                    .type = loops::kI64,
                                    .number = values.size(),
                                    .name = fmt::format("arguments{}", values.size())});
    for (size_t index = 0; index < values.size(); ++index)
      assign(element(buffer, number(loops::kI32, index)),
             code_.value_of(bitcast(values[index], loops::kI64)));
    return code_.add(
        bytes,
        fmt::format("bitcast {} to {}",
                    code_.address_of(element(buffer, number(loops::kI32, 0))).text(), bytes));
  }

  void branch_on(const loops::Expression& condition, const std::string& taken,
                 const std::string& other) {
    code_.end_block(
        fmt::format("br {}, label %{}, label %{}", code_.value_of(condition).text(), taken, other));
    code_.begin_block(taken);
  }

  void branch(const Statement& statement) {
    const std::string end = code_.new_label();
    const std::string other = statement.otherwise.empty() ? end : code_.new_label();
    branch_on(statement.operands[0], code_.new_label(), other);
    print(statement.body);
    if (other != end) {
      if (!code_.has_ended()) code_.end_block("br label %" + end);
      code_.begin_block(other);
      print(statement.otherwise);
    }
    code_.begin_block(end);
  }

  void loop(const Statement& statement) {
    const loops::Expressions& range = statement.operands;
    const std::string head = code_.new_label();
    const Loop labels{code_.new_label(), code_.new_label()};
    if (!range.empty()) assign(range[0], code_.value_of(range[1]));
    code_.begin_block(head);
    if (!range.empty())
      branch_on(binary(loops::Op::kLess, range[0], range[2], statement.is_signed),
                code_.new_label(), labels.end);
    loops_.push_back(labels);
    print(statement.body);
    loops_.pop_back();
    code_.locate(statement.chain);
    code_.begin_block(labels.next);
    if (!range.empty()) assign(range[0], code_.value_of(range[0] + range[3]));
    code_.end_block(
        fmt::format("br label %{}, !llvm.loop {}", head, module_.metadata.rolled_loop()));
    code_.begin_block(labels.end);
  }

  LlvmModule& module_;
  const loops::Function& function_;
  Instructions code_;
  std::vector<Operand> homes_;
  std::vector<Loop> loops_;
};

std::string globals_of(LlvmModule& module) {
  std::string text;
  for (const loops::Global& global : module.module.globals) {
    text += fmt::format("@plumbc_global{} = internal{} global [{} x {}] [{}], align 16\n",
                        &global - module.module.globals.data(), module.global_space(),
                        global.values.size(), module.type(global.type),
                        join(global.values, ", ", [&](const loops::Expression& value) {
                          return Instructions(module).value_of(value).text();
                        }));
  }
  for (const auto& [format, number] : module.texts)
    text += fmt::format("@plumbc_text{} = private constant [{} x i8] c{}\n", number,
                        format.size() + 1, llvm_string(format + '\0'));
  return text.empty() ? text : text + '\n';
}

/// libNVVM learns from these which function is a kernel, and which version of its IR this is.
std::string annotations_of(LlvmModule& module) {
  const loops::Function& kernel = module.module.kernel;
  const std::string type =
      fmt::format("void ({})", join(kernel.parameters, ", ", [&](const loops::Parameter& one) {
                    return module.type(one.variable->type);
                  }));
  const std::string annotation =
      module.metadata.add(fmt::format(R"(!{{{} {}, !"kernel", i32 1, !"maxntidx", i32 1}})",
                                      module.pointer_to(type), module.symbol(kernel)));
  const std::string version = module.metadata.add(
      module.metadata.has_debug_info() ? "!{i32 2, i32 0, i32 3, i32 1}" : "!{i32 2, i32 0}");
  // Nothing calls a kernel, so a link with LTO would drop it.
  const std::string used = fmt::format(
      R"(@llvm.used = appending global [1 x {0}] [{0} bitcast ({1} {2} to {0})], section "llvm.metadata")",
      module.pointer_to("i8"), module.pointer_to(type), module.symbol(kernel));
  return fmt::format("{}\n\n!nvvm.annotations = !{{{}}}\n!nvvmir.version = !{{{}}}\n", used,
                     annotation, version);
}

}  // namespace

std::string print_llvm(const loops::Module& module, const LlvmOptions& options) {
  LlvmModule printed{module, options, Metadata(module.kernel, options)};
  std::string functions = LlvmFunctionPrinter(printed, module.kernel).print();
  for (const loops::Function& helper : module.helpers)
    functions += LlvmFunctionPrinter(printed, helper).print();
  const bool is_for_nvvm =
      options.dialect == LlvmDialect::kNvvm || options.dialect == LlvmDialect::kOlderNvvm;
  const std::string annotations = is_for_nvvm ? annotations_of(printed) : "";
  return fmt::format("{}{}{}{}\n\n{}{}", printed.is_for_host() ? "" : kTarget, globals_of(printed),
                     functions, join(printed.declarations, "\n"), annotations,
                     printed.metadata.text());
}

}  // namespace plumbline::compiler
