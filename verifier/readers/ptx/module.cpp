#include "readers/ptx/module.h"

#include <algorithm>
#include <cstring>

#include "support/error.h"

namespace plumbline::ptx {
namespace {

using text::Token;

class Parser {
 public:
  explicit Parser(std::string_view text) : in_(text, text::Dialect::kPtx) {}

  Module parse() && {
    while (!in_.peek().is_end()) {
      if (read_debug_directive(nullptr)) continue;
      const Token token = in_.take();
      if (token == ".version") {
        module_.version = in_.take().text;
      } else if (token == ".target") {
        read_target();
      } else if (token == ".entry" || token == ".func") {
        read_function(token);
      } else if (token == ".nv_intermediate_source_section") {
        skip_listing();
      } else if (token == "=") {
        skip_statement();
      } else if (token == "{" || token == "}") {
        fail("line {}: a brace outside any function", token.line);
      }
    }
    if (module_.target.empty()) fail("the PTX has no .target");
    return std::move(module_);
  }

 private:
  /// tileiras appends its input, for the operation map.
  void skip_listing() {
    int open = 0;
    do {
      if (in_.peek() == ".source_begin") in_.skip_text_until("\n.source_end");
      const Token token = in_.take();
      if (token.is_end()) fail("the listing of the input has no end");
      open += token.bracket_step();
    } while (open > 0);
  }

  void note(std::string_view feature, uint32_t since) {
    if (std::ranges::count(module_.features, feature, &Feature::name) == 0) {
      module_.features.push_back({feature, since, in_.peek().line});
    }
  }

  Token take(std::string_view inside) {
    if (in_.peek().is_end()) fail("truncated: {} has no end", inside);
    return in_.take();
  }

  void expect(std::string_view wanted) {
    if (!in_.accept(wanted)) fail("line {}: expected \"{}\"", in_.peek().line, wanted);
  }

  uint32_t number() {
    const Token token = in_.take();
    const std::optional<uint64_t> value = text::parse_number(token.text);
    if (!value || *value > UINT32_MAX) fail("line {}: expected a number of 32 bits", token.line);
    return static_cast<uint32_t>(*value);
  }

  std::string_view string() {
    const Token token = in_.take();
    if (!token.is_string()) fail("line {}: expected a file name in quotes", token.line);
    return token.text.substr(1, token.text.size() - 2);
  }

  Position position() { return {number(), number(), number()}; }

  Reference reference() {
    const bool is_negative = in_.accept("-");
    if (is_negative) note("a negative number in a .section", 75);
    const std::string_view word = take("a directive").text;
    if (const std::optional<uint64_t> value = text::parse_number(word)) {
      return {.offset = is_negative ? -*value : *value};
    }
    return {word, in_.accept("+") ? number() : 0};
  }

  void skip_statement() {
    while (take("a declaration") != ";") continue;
  }

  void read_target() {
    do {
      const Token option = in_.take();
      if (option.text.starts_with("sm_")) module_.target = option.text;
      module_.targets_debug = module_.targets_debug || option == "debug";
    } while (in_.accept(","));
  }

  /// `function` is null outside any.
  bool read_debug_directive(Definition* function) {
    const uint32_t line = in_.peek().line;
    if (in_.accept(".file")) {
      read_file(line);
    } else if (in_.accept(".section")) {
      read_section();
    } else if (in_.accept(".loc")) {
      const Loc loc = read_loc(line);
      if (function != nullptr) function->locs.push_back(loc);
    } else {
      return false;
    }
    return true;
  }

  void read_file(uint32_t line) {
    File file{.text_line = line, .number = number(), .name = string()};
    if (in_.peek().is_string()) file.directory = std::exchange(file.name, string());
    while (in_.accept(",")) in_.take();  // The time and the size.
    module_.files.push_back(file);
  }

  Loc read_loc(uint32_t line) {
    Loc loc{.text_line = line, .position = position()};
    if (!in_.accept(",")) return loc;
    note("inlined_at", 72);
    expect("function_name");
    loc.function_name = reference();
    expect(",");
    expect("inlined_at");
    loc.inlined_at = position();
    return loc;
  }

  void read_field(size_t size, Section& section) {
    Patch field{section.bytes.size(), size, reference()};
    if (!field.value.label.empty() && in_.accept("-")) {
      note("a difference of labels", 75);
      field.subtracted_label = in_.take().text;
    }
    if (!field.value.label.empty()) section.patches.push_back(field);
    section.bytes.append(reinterpret_cast<const char*>(&field.value.offset), size);
  }

  void read_section() {
    static const std::map<std::string_view, size_t> sizes = {
        {".b8", 1}, {".b16", 2}, {".b32", 4}, {".b64", 8}};
    Section& section = module_.sections[in_.take().text];
    expect("{");
    for (Token token = take("a .section"); token != "}"; token = take("a .section")) {
      const auto size = sizes.find(token.text);
      if (size == sizes.end()) {
        note("a label in a .section", 72);
        expect(":");
        module_.data_labels[token.text] = section.bytes.size();
        continue;
      }
      if (size->second == 2) note(".b16 in a .section", 60);
      do {
        read_field(size->second, section);
      } while (in_.accept(","));
    }
  }

  void read_function(const Token& keyword) {
    Definition function{.is_entry = keyword == ".entry", .first_line = keyword.line};
    int open = 0;
    for (Token token = take("a function"); token != "{"; token = take("a function")) {
      // `.pragma "...";` may stand between the parameters and the body.
      if (token == ".pragma") skip_statement();
      if (token == ";") return;
      const bool is_word = token.bracket_step() == 0 && !token.text.starts_with('.');
      if (open == 0 && is_word && function.symbol.empty()) function.symbol = token.text;
      open += token.bracket_step();
    }
    if (function.symbol.empty()) fail("line {}: the function has no name", keyword.line);
    read_body(function);
    module_.definitions.push_back(std::move(function));
  }

  bool read_label() {
    text::Scanner ahead = in_;
    const Token label = ahead.take();
    if (!ahead.accept(":")) return false;
    module_.code_labels[label.text] = label.line;
    in_ = ahead;
    return true;
  }

  void read_body(Definition& function) {
    for (int open = 1; open > 0;) {
      const Token next = in_.peek();
      function.last_line = next.line;
      if (next.is_end()) fail("truncated: the function {} has no end", function.symbol);
      if (next == "{" || next == "}" || next == ";") {
        open += in_.take().bracket_step();
      } else if (next.text.starts_with('.')) {
        if (!read_debug_directive(&function)) skip_statement();
      } else if (!read_label()) {
        function.statements.push_back({read_instruction(in_), next.line,
                                       static_cast<uint32_t>(function.locs.size()),
                                       next.is_in_assembly});
      }
    }
  }

  text::Scanner in_;
  Module module_;
};

}  // namespace

Module parse_module(std::string_view text) {
  return Parser(text).parse();
}

}  // namespace plumbline::ptx
