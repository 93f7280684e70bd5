// Registers, variables and parameters.
#include "ptx/cursor.h"
#include "support/text.h"

namespace plumbline::ptx {
namespace {

constexpr std::string_view kInDeclaration = "a declaration";

/// The text up to the first of `closers` that no bracket encloses.
std::string_view take_until(Cursor& in, std::string_view closers) {
  const char* start = in.peek().text.begin();
  const char* end = start;
  const auto is_closer = [&](const Token& token) {
    return token.text.size() == 1 && contains(closers, token.text.front());
  };
  for (int open = 0; open > 0 || !is_closer(in.peek());) {
    const Token token = in.require(kInDeclaration);
    open += token.bracket_step();
    end = token.text.end();
  }
  return {start, end};
}

void read_qualifiers(Cursor& in, Declaration& declaration) {
  // After `.ptr`, the space and the alignment are those of what a parameter points to.
  bool is_of_pointee = false;
  while (in.peek().is_dotted()) {
    const Token word = in.take();
    const DirectiveSpec* known = find_directive(word.text);
    const std::optional<uint32_t> lanes =
        word.text.starts_with(".v") ? number_in<uint32_t>(word.text.substr(2)) : std::nullopt;
    if (word == ".align") {
      const uint32_t alignment = in.number();
      if (!is_of_pointee) declaration.alignment = alignment;
    } else if (word == ".attribute") {
      in.skip_brackets(kInDeclaration);
    } else if (word == ".ptr") {
      is_of_pointee = true;
    } else if (lanes) {
      declaration.lanes = *lanes;
    } else if (known != nullptr) {
      if (declaration.space == Space::kGeneric) declaration.space = known->space;
    } else if (declaration.type.empty()) {
      declaration.type = word.text;
    }
  }
}

Declaration with_declarator(Cursor& in, Declaration declaration) {
  if (in.peek().is_name()) declaration.name = in.take().text;
  if (in.accept("<")) {
    declaration.count = in.number();
    in.expect(">", kInDeclaration);
  }
  while (in.accept("[")) {
    declaration.dimensions.push_back(parse_integer(take_until(in, "]")).value_or(0));
    in.take();
  }
  const bool has_initializer = in.accept("=");
  const std::string_view rest = take_until(in, ",;)");
  if (has_initializer) declaration.initializer = rest;
  return declaration;
}

}  // namespace

uint64_t Declaration::element_size() const {
  if (type == ".pred") return 1;
  // As in `.b32`, `.bf16` and `.f16x2`.
  const std::string_view numbers =
      type.substr(std::min(type.find_first_of("123456789"), type.size()));
  const uint64_t bits = number_in<uint32_t>(numbers.substr(0, numbers.find('x'))).value_or(0);
  return bits / 8 * lanes * (numbers.ends_with("x2") ? 2 : 1);
}

uint64_t Declaration::size() const {
  uint64_t bytes = element_size();
  for (const uint64_t dimension : dimensions) bytes *= dimension;
  return bytes;
}

Declaration read_declaration(Cursor& in) {
  Declaration declaration;
  read_qualifiers(in, declaration);
  return with_declarator(in, declaration);
}

void read_declarations(Cursor& in, Declaration shared, std::vector<Declaration>& declarations) {
  read_qualifiers(in, shared);
  do {
    declarations.push_back(with_declarator(in, shared));
  } while (in.accept(","));
  in.expect(";", kInDeclaration);
}

}  // namespace plumbline::ptx
