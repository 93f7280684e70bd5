#include "readers/llvm_ir/llvm_ir_reader.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "readers/llvm_ir/debug_nodes.h"
#include "readers/llvm_ir/instructions.h"
#include "readers/llvm_ir/module_metadata.h"
#include "readers/source_name.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

using llvm_ir::Node;
using llvm_ir::Token;
using llvm_ir::Tokens;
using text::Scanner;

constexpr auto kKeywords =
    std::to_array<std::string_view>({"source_filename", "target", "define", "declare", "attributes",
                                     "module", "uselistorder", "uselistorder_bb", "^"});

/// The text of the node after `!dbg`; empty if there is none.
std::string_view debug_attachment(Tokens statement) {
  const Tokens rest =
      llvm_ir::find_outside_brackets(statement, [](const Token& one) { return one == "!dbg"; });
  if (rest.size() < 2) return "";
  const bool is_inline = rest.size() > 2 && rest[2] == "(";
  return text::text_between(rest[1],
                            rest[is_inline ? llvm_ir::enclosed(rest.subspan(2)).size() + 3 : 1]);
}

bool is_debug_record(const Site& site) {
  return site.op.starts_with("llvm.dbg.") || site.op.starts_with("#dbg_");
}

class ModuleReader {
 public:
  explicit ModuleReader(Artifact& artifact)
      : artifact_(artifact), nodes_(metadata_, artifact.locations) {}

  void read(std::string_view text) {
    // Metadata comes last, so functions are read in a second pass.
    std::vector<Scanner> definitions;
    for (Scanner in(text, text::Dialect::kLlvmIr); !in.peek().is_end();) {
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
    for (Scanner& in : definitions) {
      Function& function = artifact_.functions.emplace_back(read_function(in));
      function.is_kernel = function.is_kernel || kernels.contains(function.symbol);
      artifact_.mode = std::max(artifact_.mode, function.mode);
    }
  }

 private:
  void skim(Scanner& in) {
    llvm_ir::read_statement(in, statement_);
    const Token first = statement_.front();
    if (first.text.starts_with('!')) {
      metadata_.define(statement_);
    } else if (first == "define") {
      while (statement_.front() != "}") {
        if (in.peek().is_end() || in.peek() == "define") {
          fail("truncated: the function on line {} has no end", first.line);
        }
        llvm_ir::read_statement(in, statement_);
      }
    } else if (!contains(kKeywords, first.text) &&
               !contains(std::string_view("@%$"), first.text[0])) {
      fail("line {}: \"{}\" starts nothing that LLVM IR has", first.line,
           abbreviate(first.text, 40));
    }
  }

  Function read_function(Scanner& in) {
    std::vector<Token> heading;
    llvm_ir::read_statement(in, heading);
    const auto name =
        std::ranges::find_if(heading, [](const Token& one) { return one.text.starts_with('@'); });
    const Tokens before(heading.begin(), name);
    const Tokens parameters = llvm_ir::enclosed({name + 1, heading.end()});
    Function function{.symbol = llvm_ir::unquoted(name->text),
                      .is_kernel = contains(before, "ptx_kernel"),
                      .stage = Stage::kLlvmIr,
                      .returns_value = before.back() != "void",
                      .argument_count = llvm_ir::split_at_commas(parameters).size(),
                      .begin = name->line};
    variables_.clear();
    if (const Node* subprogram = metadata_.node(debug_attachment(heading))) {
      add_subprogram(*subprogram, function);
    }
    llvm_ir::InstructionReader instructions(parameters, artifact_.locations);
    for (llvm_ir::read_statement(in, statement_); statement_.front() != "}";
         llvm_ir::read_statement(in, statement_)) {
      add_site(instructions, function);
    }
    function.end = statement_.front().line + 1;
    if (function.subprogram == nullptr && std::ranges::any_of(function.sites, &Site::chain)) {
      function.mode = Mode::kLine;
    }
    return function;
  }

  void add_subprogram(const Node& node, Function& function) {
    function.subprogram = nodes_.subprogram(node);
    function.scope_line = node.number("scopeLine");
    function.signature = nodes_.signature(node);
    const Node* unit = metadata_.node(node.at("unit"));
    function.mode = unit != nullptr ? llvm_ir::mode_of_unit(*unit) : Mode::kLine;
    if (!contains(units_, unit) && unlisted_units_.insert(unit).second) {
      artifact_.irregularities.push_back({Irregularity::Kind::kUnlistedUnit,
                                          fmt::format("!llvm.dbg.cu does not list the unit of {}",
                                                      describe(*function.subprogram))});
    }
    if (const auto [owner, is_new] = owners_.emplace(&node, function.symbol); !is_new) {
      artifact_.irregularities.push_back(
          {Irregularity::Kind::kSharedSubprogram,
           fmt::format("{} and {} share the subprogram {}", owner->second, function.symbol,
                       describe(*function.subprogram))});
    }
    if (const Node* retained = metadata_.node(node.at("retainedNodes"))) {
      for (const Node::Field& field : retained->fields) add_variable(field.value, function);
    }
  }

  void add_variable(std::string_view value, Function& function) {
    const Node* node = metadata_.node(value);
    if (node != nullptr && node->kind == "DILocalVariable" && variables_.insert(node).second) {
      function.variables.push_back(nodes_.variable(*node));
    }
  }

  void add_site(llvm_ir::InstructionReader& instructions, Function& function) {
    Tokens rest = statement_;
    if (rest.size() > 1 && rest[1] == ":") rest = rest.subspan(2);
    const bool has_result = rest.size() > 1 && rest[1] == "=";
    const std::string_view result = has_result ? rest.front().text : "";
    rest = rest.subspan(has_result ? 2 : 0);
    if (!rest.empty() && rest.front().text.ends_with("tail")) rest = rest.subspan(1);
    if (rest.empty()) return;
    Site site = instructions.read(result, rest);
    if (is_debug_record(site)) {
      for (const Token& token : rest) {
        if (text::parse_number(token.text.substr(1))) add_variable(token.text, function);
      }
      return;
    }
    if (const Node* location = metadata_.node(debug_attachment(rest))) {
      site.chain = nodes_.chain(*location);
    }
    site.begin = rest.front().line;
    site.end = site.begin + 1;
    function.sites.push_back(site);
  }

  Artifact& artifact_;
  llvm_ir::Metadata metadata_;
  llvm_ir::DebugNodes nodes_;
  std::vector<Token> statement_;
  std::vector<const Node*> units_;
  std::set<const Node*> unlisted_units_;
  /// The function of each subprogram.
  std::map<const Node*, std::string> owners_;
  /// Those of the function in hand.
  std::set<const Node*> variables_;
};

}  // namespace

bool is_llvm_ir(std::string_view text) {
  const std::string_view first = text::first_word(text, text::Dialect::kLlvmIr);
  const bool is_name = first.size() > 1 && contains(std::string_view("@%$!"), first[0]);
  return contains(kKeywords, first) || (is_name && text.find("define ") != std::string_view::npos);
}

Artifact read_llvm_ir(std::string_view text) {
  Artifact artifact{.stage = Stage::kLlvmIr};
  ModuleReader(artifact).read(text);
  return artifact;
}

}  // namespace plumbline
