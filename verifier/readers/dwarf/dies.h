#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/artifact.h"

/// The DIEs of DWARF 2 to 5 that describe code and variables, as two independent libraries read
/// them.
namespace plumbline::dwarf {

/// A DIE that may have code, with its attributes as written.
struct CodeDie {
  enum class Tag : uint8_t { kSubprogram, kInlinedCall, kLexicalBlock };

  uint64_t offset = 0;
  Tag tag = Tag::kSubprogram;
  /// The index of the nearest CodeDie around this one.
  std::optional<size_t> parent;
  /// The offset of the unit's line program, whose files the file numbers count.
  uint64_t line_program = 0;
  std::string name;
  std::string linkage_name;
  /// The offset of the abstract origin or the specification.
  std::optional<uint64_t> origin;
  std::optional<uint64_t> decl_file;
  std::optional<uint64_t> call_file;
  // Zero where absent.
  uint64_t low_pc = 0;
  uint64_t high_pc = 0;
  uint64_t decl_line = 0;
  uint64_t call_line = 0;
  uint64_t call_column = 0;
  /// From version 4, `high_pc` may be this instead of an address.
  uint64_t length = 0;

  bool operator==(const CodeDie&) const = default;
  /// The field above for a DWARF attribute that holds a number or an address, or null.
  uint64_t* number_field(unsigned attribute, bool is_address);
};

/// Nothing for a DWARF tag that has no code.
std::optional<CodeDie::Tag> code_tag_of(unsigned tag);

struct VariableDie {
  bool is_parameter = false;
  /// As in CodeDie.
  std::optional<size_t> parent;
  std::optional<uint64_t> line_program;
  std::optional<uint64_t> decl_file;
  std::string linkage_name;
  /// What the DIE and its origin say. Its ranges are still addresses.
  Variable variable;
};

struct Dies {
  /// By rising offset.
  std::vector<CodeDie> code;

  // Only LLVM reads the next four.
  /// By rising offset, less those of abstract subprograms that have no location.
  std::vector<VariableDie> variables;
  /// The return type of each subprogram that has code, by its offset.
  std::map<uint64_t, const DebugType*> return_types;
  /// By the offset of each.
  std::map<uint64_t, std::shared_ptr<const Unit>> unit_facts;
  /// The ranges of each DIE that has a list of ranges, by its offset.
  std::map<uint64_t, std::vector<Range>> range_lists;

  size_t units = 0;
  /// How many of those with code have the line program of an earlier one with code.
  size_t units_sharing_lines = 0;
  /// The number of DIEs of every tag.
  size_t total = 0;
  /// In all the lists.
  size_t ranges = 0;

  /// Addresses, from a list or from a pair.
  std::vector<Range> ranges_of(const CodeDie& die) const;
  /// Where its code starts; 0 if it has none.
  uint64_t entry_of(const CodeDie& die) const;
};

constexpr size_t kDieDepthLimit = 2048;
constexpr size_t kRangeLimit = 4'000'000;

/// The section of a name, or nothing, with addresses as readers/dwarf/address.h has them.
using SectionFinder = std::function<std::string_view(std::string_view name)>;

/// `types` gets those of the variables.
Dies read_dies_with_llvm(const SectionFinder& section, TypeTable& types);
/// `bytes` are an ELF executable that needs no relocation.
Dies read_dies_with_libdwarf(std::string_view bytes);

/// The first difference, if there is one.
std::optional<std::string> first_difference(const Dies& llvm, const Dies& libdwarf);

}  // namespace plumbline::dwarf
