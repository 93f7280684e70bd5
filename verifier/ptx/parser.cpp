#include "ptx/parser.h"

#include <unordered_map>
#include <utility>

#include "ptx/cursor.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline::ptx {
namespace {

constexpr std::string_view kInFunction = "a function";
/// More than these would only fill a report.
constexpr size_t kUnknownDirectivesKept = 100;

Space space_of(std::string_view mnemonic) {
  for (size_t dot = 0; (dot = mnemonic.find('.', dot + 1)) != std::string_view::npos;) {
    const std::string_view word = mnemonic.substr(dot, mnemonic.find_first_of(".:", dot + 1) - dot);
    const DirectiveSpec* known = find_directive(word);
    if (known != nullptr && known->space != Space::kGeneric) return known->space;
  }
  return Space::kGeneric;
}

Linkage linkage_named(std::string_view directive) {
  if (directive == ".extern") return Linkage::kExternal;
  return directive == ".visible" || directive == ".weak" || directive == ".common"
             ? Linkage::kExported
             : Linkage::kOwn;
}

class Parser {
 public:
  Parser(Cursor in, Module& module) : in_(in), module_(module) {}

  void read_module() {
    while (!in_.peek().is_end()) {
      const Token token = in_.peek();
      if (token.is_dotted()) {
        read_directive(nullptr);
      } else if (token == "{" || token == "}") {
        fail("line {}: a brace outside any function", token.line);
      } else if (!in_.accept(";")) {
        reject_outside_functions();
      }
    }
    if (module_.target.empty()) fail("the PTX has no .target");
    if (in_.has_seen_line_marker()) module_.embeds_whole = false;
  }

  void read_fragment(Function& function) {
    while (!in_.peek().is_end()) {
      if (depth_ > 0 || !in_.accept("}")) read_statement(function);
    }
  }

 private:
  [[noreturn]] void reject_outside_functions() {
    const Token token = in_.take();
    const std::string word = abbreviate(token.text, 40);
    if (!in_.accept(":")) fail("line {}: \"{}\" starts nothing that PTX has", token.line, word);
    const std::string_view next = in_.accept(".section") ? in_.compound_word("a .section") : "";
    fail("line {}: the label \"{}\" is outside every function and .section{}", token.line, word,
         remedy_for(next));
  }

  /// `function` is null outside any.
  void read_directive(Function* function) {
    const DirectiveSpec* directive = find_directive(in_.peek().text);
    if (directive == nullptr) return skip_unknown_directive();
    const Linkage linkage = std::exchange(linkage_, linkage_named(directive->name));
    if (directive->form == Form::kDeclaration) {
      return read_declarations(in_, {.block = block_, .linkage = linkage},
                               function != nullptr ? function->declarations : module_.declarations);
    }
    const Token word = in_.take();
    switch (directive->form) {
      case Form::kVersion:
        module_.version = in_.take().text;
        return;
      case Form::kTarget:
        return read_target();
      case Form::kFile:
        module_.files.push_back(read_file_directive(in_));
        return note_line_of(word);
      case Form::kLoc:
      case Form::kLocIntermediate:
        read_location(word, directive->form, function);
        return note_line_of(word);
      case Form::kSection:
        return read_section(in_, module_);
      case Form::kSourceSection:
        return read_source_section(in_, module_);
      case Form::kFunction:
        if (function == nullptr) return read_function(word);
        if (word == ".entry") fail("truncated: the function {} has no end", function->symbol);
        [[fallthrough]];
      case Form::kStatement:
        return read_plain_statement(word, function);
      default:
        while (in_.peek().is_number() || in_.peek() == ",") in_.take();
    }
  }

  /// Many directives have no semicolon, so its line ends it too.
  void skip_unknown_directive() {
    const Token word = in_.take();
    if (module_.unknown_directives.size() < kUnknownDirectivesKept)
      add_once(module_.unknown_directives, word.text);
    while (!in_.peek().is_end() && in_.peek().line == word.line && in_.peek() != "}" &&
           !in_.accept(";"))
      in_.skip_brackets("a directive");
  }

  void note_line_of(const Token& directive) {
    const bool is_alone = in_.last_line() == directive.line &&
                          (in_.peek().is_end() || in_.peek().line > directive.line);
    module_.embeds_whole = module_.embeds_whole && is_alone;
  }

  void read_plain_statement(const Token& directive, Function* function) {
    const std::string_view text = in_.take_statement();
    if (directive == ".branchtargets" && function != nullptr && !function->labels.empty())
      function->labels.back().targets = text;
  }

  void read_target() {
    do {
      const std::string_view option = in_.take().text;
      if (option.starts_with("sm_") || option.starts_with("compute_"))
        module_.target = "sm" + std::string(option.substr(option.find('_')));
      module_.targets_debug = module_.targets_debug || option == "debug";
    } while (in_.accept(","));
  }

  /// LLVM puts the directives between the lines of the text.
  uint32_t lines_into_assembly(const Token& word) {
    if (word.assembly == 0) return 0;
    const uint32_t first = word.assembly + 1 + directives_in_assembly_[word.assembly];
    return word.line - std::min(word.line, first);
  }

  void read_location(const Token& word, Form form, Function* function) {
    const uint32_t lines = lines_into_assembly(word);
    if (word.assembly != 0) ++directives_in_assembly_[word.assembly];
    if (form == Form::kLoc) {
      Loc loc = read_loc(in_, module_);
      loc.lines_into_assembly = lines;
      if (function != nullptr) function->locs.push_back(loc);
      return;
    }
    const Position intermediate = read_position(in_);
    if (function == nullptr || function->locs.empty()) return;
    std::vector<Loc>& locs = function->locs;
    const bool is_in_use =
        !function->instructions.empty() && function->instructions.back().locs_before == locs.size();
    if (is_in_use) locs.push_back(locs.back());
    locs.back().intermediate = intermediate;
  }

  std::vector<Declaration> read_parameters() {
    std::vector<Declaration> parameters;
    if (!in_.accept("(") || in_.accept(")")) return parameters;
    do {
      parameters.push_back(read_declaration(in_));
    } while (in_.accept(","));
    in_.expect(")", "a list of parameters");
    return parameters;
  }

  void read_function(const Token& keyword) {
    Function function{.is_entry = keyword == ".entry", .first_line = keyword.line};
    if (in_.accept(".attribute")) in_.skip_brackets(kInFunction);
    function.results = read_parameters();
    const Token name = in_.require(kInFunction);
    if (!name.is_name()) fail("line {}: the function has no name", keyword.line);
    function.symbol = name.text;
    function.parameters = read_parameters();
    for (Token token = in_.require(kInFunction); token != "{"; token = in_.require(kInFunction)) {
      if (token == ".pragma") in_.take_statement();
      if (token == ";") return module_.prototypes.push_back(function.symbol);
    }
    while (depth_ > 0 || !in_.accept("}")) {
      if (in_.peek().is_end()) fail("truncated: the function {} has no end", function.symbol);
      read_statement(function);
    }
    function.last_line = in_.last_line();
    function.instructions.shrink_to_fit();
    module_.functions.push_back(std::move(function));
  }

  void read_statement(Function& function) {
    const bool starts_line = in_.peek().line > in_.last_line();
    const Token next = in_.peek();
    if (next.is_dotted()) return read_directive(&function);
    in_.take();
    if (next == "{") {
      if (++depth_ > kBlockDepthLimit)
        fail("line {}: blocks nest deeper than the limit of {}", next.line, kBlockDepthLimit);
      function.blocks.push_back({block_});
      block_ = static_cast<uint32_t>(function.blocks.size() - 1);
    } else if (next == "}") {
      --depth_;
      block_ = function.blocks[block_].parent;
    } else if (in_.accept(":")) {
      function.labels.push_back(
          {next.text, next.line, block_, static_cast<uint32_t>(function.instructions.size())});
    } else if (next != ";") {
      Instruction& read = function.instructions.emplace_back(read_instruction(next, function));
      if (starts_line && read.guard.empty() && read.last_line == next.line)
        read.lines_into_assembly = lines_into_assembly(next);
    }
  }

  Instruction read_instruction(Token first, const Function& function) {
    Instruction instruction{.locs_before = static_cast<uint32_t>(function.locs.size()),
                            .block = block_,
                            .assembly = first.assembly};
    if (first == "@") {
      instruction.is_guard_negated = in_.accept("!");
      instruction.guard = in_.take().text;
      first = in_.require("an instruction");
    }
    instruction.text_line = first.line;
    std::string_view written = first.text;
    while (in_.peek().is_dotted()) written = {written.begin(), in_.take().text.end()};
    instruction.mnemonic = mnemonic_of(written);
    instruction.operands = in_.take_statement();
    instruction.last_line = in_.last_line();
    return instruction;
  }

  const Mnemonic* mnemonic_of(std::string_view written) {
    const Mnemonic*& known = spellings_[written];
    if (known != nullptr) return known;
    std::string text;
    for (Lexer words(written); !words.peek().is_end();) text += words.take().text;
    auto& [kept, mnemonic] = *module_.mnemonics.try_emplace(std::move(text)).first;
    mnemonic = {kept, find_opcode(kept), space_of(kept)};
    return known = &mnemonic;
  }

  Cursor in_;
  Module& module_;
  std::map<uint32_t, uint32_t> directives_in_assembly_;
  std::unordered_map<std::string_view, const Mnemonic*> spellings_;
  /// The block in hand, and how many are open inside the body.
  uint32_t block_ = 0;
  size_t depth_ = 0;
  /// What the last directive says of the next.
  Linkage linkage_ = Linkage::kOwn;
};

}  // namespace

bool starts_as_module(std::string_view text) {
  try {
    return Lexer(text).peek() == ".version";
  } catch (const Error&) {
    return false;
  }
}

Module parse_module(std::string_view text) {
  Module module;
  Parser(Cursor(text), module).read_module();
  return module;
}

Module parse_embedded(std::string_view text) {
  Module module;
  Parser(Cursor(text, '\0'), module).read_module();
  return module;
}

Module parse_fragment(std::string_view text) {
  Module module;
  Function& function = module.functions.emplace_back();
  try {
    Parser(Cursor(text), module).read_fragment(function);
  } catch (const Error&) {
    return module;  // The assembler may still take it, joined to the text around.
  }
  return module;
}

}  // namespace plumbline::ptx
