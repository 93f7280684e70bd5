// `.file`, `.loc`, `.section`, and the listing that tileiras appends.
#include <algorithm>
#include <utility>

#include "ptx/cursor.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline::ptx {
namespace {

constexpr std::string_view kInSection = "a .section";

void note_feature(std::string_view name, uint32_t since, const Cursor& in, Module& module) {
  if (std::ranges::count(module.features, name, &Feature::name) == 0)
    module.features.push_back({name, since, in.peek().line});
}

Reference read_reference(Cursor& in, Module& module) {
  const bool is_negative = in.accept("-");
  if (is_negative) note_feature("a negative number in a .section", 75, in, module);
  if (const std::optional<uint64_t> value = parse_integer(in.peek().text)) {
    in.take();
    return {.offset = is_negative ? -*value : *value};
  }
  const std::string_view label = in.compound_word("a directive");
  return {label, in.accept("+") ? in.number() : 0};
}

void read_field(Cursor& in, size_t size, Section& section, Module& module) {
  Patch field{section.bytes.size(), size, read_reference(in, module)};
  if (!field.value.label.empty() && in.accept("-")) {
    note_feature("a difference of labels", 75, in, module);
    field.subtracted_label = in.compound_word(kInSection);
  }
  if (!field.value.label.empty()) section.patches.push_back(field);
  section.bytes.append(reinterpret_cast<const char*>(&field.value.offset), size);
}

/// 0 for any word but `.b8` to `.b64`.
size_t field_size(const Token& word) {
  if (word == ".b8") return 1;
  if (word == ".b16") return 2;
  if (word == ".b32") return 4;
  return word == ".b64" ? 8 : 0;
}

}  // namespace

File read_file_directive(Cursor& in) {
  File file{.text_line = in.last_line(), .number = in.number(), .name = in.string()};
  if (in.peek().is_string()) file.directory = std::exchange(file.name, in.string());
  while (in.accept(",")) in.take();  // The time and the size.
  return file;
}

Position read_position(Cursor& in) {
  return {in.number(), in.number(), in.number()};
}

Loc read_loc(Cursor& in, Module& module) {
  Loc loc{.text_line = in.last_line(), .position = read_position(in)};
  if (!in.accept(",")) return loc;
  note_feature("inlined_at", 72, in, module);
  in.expect("function_name", "a .loc");
  loc.function_name = read_reference(in, module);
  in.expect(",", "a .loc");
  in.expect("inlined_at", "a .loc");
  loc.inlined_at = read_position(in);
  return loc;
}

std::string_view remedy_for(std::string_view section) {
  return section == ".debug_aranges"
             ? "; LLVM writes .debug_aranges in a form that ptxas refuses too, so give rustc "
               "-Zno-generate-arange-section"
             : "";
}

void read_section(Cursor& in, Module& module) {
  const std::string_view name = in.compound_word(kInSection);
  Section& section = module.sections[name];
  in.expect("{", kInSection);
  for (Token token = in.require(kInSection); token != "}"; token = in.require(kInSection)) {
    const size_t size = field_size(token);
    if (size == 0) {
      note_feature("a label in a .section", 72, in, module);
      if (in.require(kInSection) != ":") {
        fail("line {}: \"{}\" in the section {} is neither a label nor one of .b8 to .b64{}",
             token.line, abbreviate(token.text, 40), abbreviate(name, 40), remedy_for(name));
      }
      module.data_labels[token.text] = section.bytes.size();
      continue;
    }
    if (size == 2) note_feature(".b16 in a .section", 60, in, module);
    do {
      read_field(in, size, section, module);
    } while (in.accept(","));
  }
}

void read_source_section(Cursor& in, Module& module) {
  uint32_t file = 0;
  int open = 0;
  do {
    if (in.peek() == ".source_begin") module.listings[file] = in.take_lines_until(".source_end");
    const Token token = in.require("the listing of the input");
    if (token == ".sourceFileName" && in.accept(":")) file = in.number();
    open += token.bracket_step();
  } while (open > 0);
}

}  // namespace plumbline::ptx
