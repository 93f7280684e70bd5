#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "readers/ptx/instruction.h"

/// A PTX file as it is written. It points into the text.
namespace plumbline::ptx {

struct Position {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;

  auto operator<=>(const Position&) const = default;
};

/// A label or a section, plus an offset; or just a number.
struct Reference {
  std::string_view label;
  uint64_t offset = 0;
};

struct Loc {
  uint32_t text_line = 0;
  Position position;
  std::optional<Position> inlined_at;
  Reference function_name;
};

struct Statement {
  Instruction instruction;
  uint32_t text_line = 0;
  /// How many of the function's `.loc` directives stand before it.
  uint32_t locs_before = 0;
  bool is_in_assembly = false;
};

struct Definition {
  std::string_view symbol;
  bool is_entry = false;
  uint32_t first_line = 0;
  uint32_t last_line = 0;
  std::vector<Loc> locs;
  std::vector<Statement> statements;
};

struct File {
  uint32_t text_line = 0;
  uint32_t number = 0;
  /// Without quotes, with escapes.
  std::string_view directory;
  std::string_view name;
};

/// A field of a debug section that depends on a label.
struct Patch {
  size_t offset = 0;
  size_t size = 0;
  Reference value;
  std::string_view subtracted_label;
};

struct Section {
  std::string bytes;
  std::vector<Patch> patches;
};

/// Something that older versions of PTX do not have.
struct Feature {
  std::string_view name;
  /// 72 for 7.2.
  uint32_t since = 0;
  uint32_t text_line = 0;
};

struct Module {
  std::string_view version;
  std::string_view target;
  bool targets_debug = false;
  std::vector<File> files;
  std::vector<Definition> definitions;
  std::map<std::string_view, Section> sections;
  /// The line of a label in code, and the offset of one in a section.
  std::map<std::string_view, uint32_t> code_labels;
  std::map<std::string_view, size_t> data_labels;
  /// The first use of each.
  std::vector<Feature> features;
};

/// Errors name the line.
Module parse_module(std::string_view text);

}  // namespace plumbline::ptx
