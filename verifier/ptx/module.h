#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/table.h"

/// PTX as it is written. It points into the text.
namespace plumbline::ptx {

/// An opcode with its modifiers. A module has one of each.
struct Mnemonic {
  /// Without spaces: `st.global.f32`.
  std::string_view text;
  /// Null if it is not known.
  const OpcodeSpec* opcode = nullptr;
  /// The first that it names.
  Space space = Space::kGeneric;

  bool is(Role role) const { return opcode != nullptr && opcode->role == role; }
};

struct Instruction {
  const Mnemonic* mnemonic = nullptr;
  /// The predicate after `@`. Empty if it always runs.
  std::string_view guard;
  /// Few uses need them, so they stay text until parse_operands.
  std::string_view operands;
  /// The line of the PTX text that has the mnemonic.
  uint32_t text_line = 0;
  /// The line of the PTX text that has the closing semicolon.
  uint32_t last_line = 0;
  /// How many of the function's `.loc` directives stand before it.
  uint32_t locs_before = 0;
  /// An index into Function::blocks.
  uint32_t block = 0;
  /// As in Token.
  uint32_t assembly = 0;
  /// As in Loc, if it has a line of the assembly to itself and no guard. Else 0.
  uint32_t lines_into_assembly = 0;
  bool is_guard_negated = false;
};

enum class Linkage : uint8_t {
  kOwn,
  /// `.visible`, `.weak` or `.common`.
  kExported,
  kExternal,
};

/// A register, a variable or a parameter.
struct Declaration {
  Space space = Space::kGeneric;
  /// With its dot: `.b32`.
  std::string_view type;
  std::string_view name;
  /// The 4 of `.v4`.
  uint32_t lanes = 1;
  /// 0 for the type's own.
  uint32_t alignment = 0;
  /// The 9 of `%r<9>`, which declares `%r0` to `%r8`.
  std::optional<uint32_t> count;
  /// The extents of an array; 0 where one is left open.
  std::vector<uint64_t> dimensions;
  /// The text after `=`.
  std::string_view initializer;
  /// An index into Function::blocks.
  uint32_t block = 0;
  Linkage linkage = Linkage::kOwn;

  /// In bytes, with its lanes. A predicate counts as one, and a type that is not known as none.
  uint64_t element_size() const;
  /// The size of the whole array; 0 where that is left open.
  uint64_t size() const;
};

/// A pair of braces, which is the scope of the names inside. The first is the body.
struct Block {
  uint32_t parent = 0;
};

struct Label {
  std::string_view name;
  uint32_t text_line = 0;
  uint32_t block = 0;
  /// The index of the instruction after it.
  uint32_t instruction = 0;
  /// The text after `.branchtargets`, if it names such a list.
  std::string_view targets;
};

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
  /// From `.loc_intermediate`: a place in one of the module's listings.
  std::optional<Position> intermediate;
  /// Inside inline assembly: how many lines of that text stand before it.
  uint32_t lines_into_assembly = 0;
};

struct Function {
  std::string_view symbol;
  bool is_entry = false;
  uint32_t first_line = 0;
  uint32_t last_line = 0;
  std::vector<Declaration> results;
  std::vector<Declaration> parameters;
  std::vector<Declaration> declarations;
  std::vector<Block> blocks = {{}};
  std::vector<Label> labels;
  std::vector<Loc> locs;
  std::vector<Instruction> instructions;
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
  Module() = default;
  // A copy would point to the original's mnemonics.
  Module(Module&&) = default;
  Module& operator=(Module&&) = default;

  std::string_view version;
  /// "sm_90a", also for `compute_90a`.
  std::string target;
  bool targets_debug = false;
  std::vector<File> files;
  std::vector<Declaration> declarations;
  /// The functions with a body.
  std::vector<Function> functions;
  /// The symbols of those without.
  std::vector<std::string_view> prototypes;
  std::map<std::string, Mnemonic, std::less<>> mnemonics;

  std::map<std::string_view, Section> sections;
  /// The offset of each label in a section.
  std::map<std::string_view, size_t> data_labels;
  /// The text of tileiras's input, by its file's number.
  std::map<uint32_t, std::string_view> listings;

  /// The first use of each.
  std::vector<Feature> features;
  std::vector<std::string_view> unknown_directives;
  /// ptxas embeds PTX less each line that starts with a `.loc` or a `.file`, and obeys line
  /// markers. False if such a line has other code too, or there is a marker.
  bool embeds_whole = true;
};

}  // namespace plumbline::ptx
