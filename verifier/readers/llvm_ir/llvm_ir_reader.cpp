#include "readers/llvm_ir/llvm_ir_reader.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "readers/llvm_ir/debug_nodes.h"
#include "readers/llvm_ir/ir_code.h"
#include "readers/llvm_ir/ir_variables.h"
#include "readers/llvm_ir/module_metadata.h"
#include "readers/source_name.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

using llvm_ir::debug_attachment;
using llvm_ir::Node;
using llvm_ir::Scanner;
using llvm_ir::Token;
using llvm_ir::Tokens;

bool is_debug_record(const llvm_ir::Instruction& instruction) {
  return instruction.name().starts_with("llvm.dbg.") || instruction.opcode.starts_with("#dbg_");
}

/// The convention `ptx_kernel` has the number 71.
bool has_kernel_convention(Tokens before_name) {
  const auto is_spaced = [](const Token& one, const Token& next) {
    return one == "cc" && next == "71";
  };
  return contains(before_name, "ptx_kernel") || contains(before_name, "cc71") ||
         std::ranges::adjacent_find(before_name, is_spaced) != before_name.end();
}

std::vector<llvm_ir::IrCode::Parameter> parameters_in(Tokens list) {
  std::vector<llvm_ir::IrCode::Parameter> parameters;
  size_t unnamed = 0;
  for (const Tokens parameter : llvm_ir::split_at_commas(list)) {
    const bool is_named = parameter.size() > 1 && parameter.back().text.starts_with('%');
    const std::string name =
        is_named ? std::string(parameter.back().text) : fmt::format("%{}", unnamed);
    if (llvm_ir::parse_number(name.substr(1))) ++unnamed;
    const Tokens type = llvm_ir::find_outside_brackets(
        parameter, [](const Token& one) { return one == "ptr" || one == "*"; });
    parameters.push_back({name, !type.empty() && !contains(parameter, "byval")});
  }
  return parameters;
}

class ModuleReader {
 public:
  ModuleReader(const SharedBytes& text, Artifact& artifact)
      : text_(text), artifact_(artifact), nodes_(metadata_, artifact), types_(artifact.types) {}

  void read() {
    // Metadata comes last, so functions are read in a second pass.
    std::vector<Scanner> definitions;
    for (Scanner in(text_.view()); !in.peek().is_end();) {
      if (in.peek() == "define") definitions.push_back(in);
      skim(in);
    }
    artifact_.module = llvm_ir::read_module_metadata(metadata_);
    units_ = metadata_.listed("!llvm.dbg.cu");
    artifact_.compile_units = units_.size();
    for (const Node* unit : units_) {
      if (!unit->at("producer").empty()) add_once(artifact_.tools, {unit->string("producer")});
    }
    const std::set<std::string> kernels = llvm_ir::annotated_kernels(metadata_);
    llvm_ir::Globals globals(global_entities_, units_, metadata_, nodes_, types_);
    for (Scanner& in : definitions) {
      Function& function = artifact_.functions.emplace_back(read_function(in, globals));
      function.is_kernel = function.is_kernel || kernels.contains(function.symbol);
      artifact_.mode = std::max(artifact_.mode, function.debug.mode);
    }
    *globals_ = globals.take_rest();
    artifact_.shared_symbols = std::move(globals.shared);
  }

 private:
  void skim(Scanner& in) {
    const Token first = in.peek();
    if (!llvm_ir::starts_entity(first, in.peek_second())) {
      fail("line {}: \"{}\" starts nothing that LLVM IR has", first.line,
           abbreviate(first.text, 40));
    }
    llvm_ir::read_entity(in, statement_);
    if (first.text.starts_with('!')) metadata_.define(statement_);
    if (first.text.starts_with('@')) global_entities_.push_back(statement_);
    types_.note(statement_);
    for (int open = first == "define" ? 1 : 0; open > 0; open += in.take().bracket_step()) {
      if (in.peek().is_end() || (in.peek() == "define" && in.peek_second() != ":"))
        fail("truncated: the function on line {} has no end", first.line);
    }
  }

  Function read_function(Scanner& in, llvm_ir::Globals& globals) {
    std::vector<Token> heading;
    llvm_ir::read_entity(in, heading);
    const auto name =
        std::ranges::find_if(heading, [](const Token& one) { return one.text.starts_with('@'); });
    const Tokens before(heading.begin(), name);
    const Tokens parameters = llvm_ir::enclosed({name + 1, heading.end()});
    Function function{.symbol = llvm_ir::unquoted(name->text),
                      .is_kernel = has_kernel_convention(before),
                      .stage = Stage::kLlvmIr,
                      .begin = name->line};
    llvm_ir::FunctionVariables variables(metadata_, nodes_, types_, function.debug);
    if (const Node* subprogram = metadata_.node(debug_attachment(heading))) {
      add_subprogram(*subprogram, function);
      if (const Node* retained = metadata_.node(subprogram->at("retainedNodes"))) {
        for (const Node::Field& field : retained->fields) variables.retain(field.value);
      }
    }
    const auto code = std::make_shared<llvm_ir::IrCode>(text_);
    code->parameters = parameters_in(parameters);
    code->has_result = before.back() != "void";
    read_body(in, llvm_ir::InstructionReader(parameters), *code, function, variables);
    if (function.debug.mode == Mode::kFull) {
      for (auto& own : globals.take_those_of(function.debug.subprogram))
        variables.add_static(std::move(own));
    }
    variables.complete(function.end);
    for (Instruction& instruction : function.instructions)
      instruction.op = code->instructions[instruction.index].name();
    function.complete(code);
    DebugGraph& debug = function.debug;
    if (debug.subprogram == nullptr && std::ranges::any_of(debug.rows, &Row::chain))
      debug.mode = Mode::kLine;
    return function;
  }

  void read_body(Scanner& in, llvm_ir::InstructionReader reader, llvm_ir::IrCode& code,
                 Function& function, llvm_ir::FunctionVariables& variables) {
    uint32_t block = 0;
    while (in.peek().bracket_step() >= 0 && !in.peek().is_end()) {
      llvm_ir::read_statement(in, statement_);
      Tokens rest = statement_;
      if (rest.size() == 2 && rest[1] == ":") {
        code.blocks.emplace(rest[0].text, block);
        continue;
      }
      const bool has_result = rest.size() > 1 && rest[1] == "=";
      const std::string_view result = has_result ? rest.front().text : "";
      rest = rest.subspan(has_result ? 2 : 0);
      if (!rest.empty() && rest.front().text.ends_with("tail")) rest = rest.subspan(1);
      if (rest.empty() || rest.front() == "uselistorder") continue;
      llvm_ir::Instruction instruction = reader.read(result, rest);
      if (is_debug_record(instruction)) {
        variables.add_record(instruction.name(), rest);
        continue;
      }
      const Node* location = metadata_.node(debug_attachment(rest));
      add_instruction(instruction.kind, rest.front().line, location, function);
      variables.add_instruction(result, rest, location);
      instruction.block = block;
      code.instructions.push_back(std::move(instruction));
      if (code.is_terminator(function.instructions.back().index)) ++block;
    }
    function.end = in.peek().line + 1;
  }

  void add_subprogram(const Node& node, Function& function) {
    function.debug.subprogram = nodes_.subprogram(node);
    function.debug.scope_line = node.number("scopeLine");
    function.debug.signature = nodes_.signature(node);
    const Node* unit = metadata_.node(node.at("unit"));
    function.debug.mode = unit != nullptr ? llvm_ir::mode_of_unit(*unit) : Mode::kLine;
    if (unit != nullptr && function.debug.mode == Mode::kFull) {
      function.debug.unit = nodes_.unit(*unit);
      function.debug.globals = globals_;
    }
    if (!contains(units_, unit) && unlisted_units_.insert(unit).second) {
      artifact_.irregularities.push_back({Irregularity::Kind::kUnlistedUnit,
                                          fmt::format("!llvm.dbg.cu does not list the unit of {}",
                                                      describe(*function.debug.subprogram))});
    }
    if (const auto [owner, is_new] = owners_.emplace(&node, function.symbol); !is_new) {
      artifact_.irregularities.push_back(
          {Irregularity::Kind::kSharedSubprogram,
           fmt::format("{} and {} share the subprogram {}", owner->second, function.symbol,
                       describe(*function.debug.subprogram))});
    }
  }

  void add_instruction(InstructionKind kind, uint64_t line, const Node* location,
                       Function& function) {
    const Row row{location != nullptr ? nodes_.chain(*location) : nullptr};
    const bool keeps_row =
        !function.instructions.empty() && function.instructions.back().chain == row.chain;
    function.add({.kind = kind, .begin = line, .end = line + 1},
                 keeps_row ? std::nullopt : std::optional(row));
  }

  const SharedBytes& text_;
  Artifact& artifact_;
  llvm_ir::Metadata metadata_;
  llvm_ir::DebugNodes nodes_;
  llvm_ir::CodeTypes types_;
  std::vector<Token> statement_;
  std::vector<const Node*> units_;
  std::set<const Node*> unlisted_units_;
  /// The function of each subprogram.
  std::map<const Node*, std::string> owners_;
  std::vector<std::vector<Token>> global_entities_;
  std::shared_ptr<std::vector<Variable>> globals_ = std::make_shared<std::vector<Variable>>();
};

}  // namespace

bool is_llvm_ir(std::string_view text) {
  try {
    const Scanner in(text);
    const bool is_name = in.peek_second() == "=" && in.peek() != "source_filename";
    return llvm_ir::starts_entity(in.peek(), in.peek_second()) &&
           (!is_name || text.find("define") != std::string_view::npos);
  } catch (const Error&) {
    return false;
  }
}

Artifact read_llvm_ir(const SharedBytes& text) {
  Artifact artifact{.stage = Stage::kLlvmIr};
  ModuleReader(text, artifact).read();
  return artifact;
}

}  // namespace plumbline
