#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/flat_map.h"

namespace plumbline {

struct SourcePath {
  /// As the artifact spells it.
  std::string text;
  /// Without `.`, `..` and doubled slashes. Paths are compared by this.
  std::string normal;
  /// `text` has backslash escapes, which `normal` has decoded.
  bool is_escaped = false;
};

struct Subprogram {
  /// The source name. Where an artifact has only linkage names, it is derived from that.
  std::string name;
  std::string linkage_name;
  /// Null where the artifact cannot say; `line` then means nothing.
  const SourcePath* file = nullptr;
  uint32_t line = 0;
  /// In LLVM IR, a mangled symbol stands where `name` should.
  bool has_mangled_name = false;
};

struct Frame {
  /// Null in a bare row, which names no function.
  const Subprogram* subprogram = nullptr;
  const SourcePath* file = nullptr;
  uint32_t line = 0;
  std::optional<uint32_t> column;
  /// The file of the frame's scope, if it is another. Assemblers write either.
  const SourcePath* scope_file = nullptr;

  bool operator==(const Frame&) const = default;
};

/// Frames, innermost first. A null `const Chain*` is the unknown location.
struct Chain {
  Frame frame;
  const Chain* caller = nullptr;

  bool operator==(const Chain&) const = default;
};

constexpr size_t kChainDepthLimit = 512;
/// Different chains, their callers' parts included. Shared call sites can multiply them.
constexpr size_t kChainLimit = 4'000'000;
/// The greatest length of a name or a path, which may be copied for each of its uses.
constexpr size_t kNameLimit = size_t{256} * 1024;

/// Counts the copies that a reader makes of names, as any number of places may refer to one.
class NameTally {
 public:
  /// Gives `name` back. Throws Error if it, or all so far, are past their limit.
  std::string_view count(std::string_view name);

 private:
  size_t bytes_ = 0;
};

size_t depth(const Chain* chain);
const Frame& outermost(const Chain& chain);
/// Equal for chains with the same positions, whatever their artifacts.
size_t hash_of_lines(const Chain* chain);
/// One step of it, from the innermost frame outwards, starting from 0.
constexpr size_t hash_with_line(size_t hash, uint32_t line) {
  return hash * 1000003 + line + 1;
}
std::vector<const Frame*> frames_of(const Chain* chain);

/// Owns an artifact's paths, subprograms and chains, one copy of each. So within an artifact,
/// equal things have equal addresses. Throws Error past the limits above.
class LocationPool {
 public:
  LocationPool() = default;
  LocationPool(LocationPool&&) = default;
  LocationPool& operator=(LocationPool&&) = default;

  const SourcePath* path(std::string_view text);
  /// `name` in `directory`, unless it is absolute.
  const SourcePath* path(std::string_view directory, std::string_view name);
  /// For a PTX string with escapes, such as `\303\266`, which ptxas copies undecoded.
  const SourcePath* escaped_path(std::string_view directory, std::string_view name);
  const Subprogram* subprogram(Subprogram subprogram);
  /// The name of an instruction or a symbol.
  const std::string* word(std::string_view text);

  const Chain* chain(const Frame& frame, const Chain* caller);

  /// By their text.
  const std::map<std::string, SourcePath, std::less<>>& paths() const { return paths_; }
  /// The normal path of every file that it has.
  std::vector<std::string> normal_paths() const;

 private:
  struct ChainHash {
    size_t operator()(const Chain& chain) const;
  };
  struct SubprogramOrder {
    bool operator()(const Subprogram& left, const Subprogram& right) const;
  };

  std::map<std::string, SourcePath, std::less<>> paths_;
  std::set<Subprogram, SubprogramOrder> subprograms_;
  std::set<std::string, std::less<>> words_;
  FlatSet<Chain, ChainHash, std::deque<Chain>> chains_;
  NameTally names_;
  /// Reports spell out the function and the file of each chain.
  size_t spelled_bytes_ = 0;
  /// A chain is mostly built from its outermost frame inwards, so this spares counting.
  const Chain* newest_ = nullptr;
  size_t newest_depth_ = 0;
};

std::string normal_path(std::string_view path);
std::string_view base_name(std::string_view path);

/// Whether one path is the other's last whole components, leading `..` aside. Both are normal.
bool share_trailing_components(std::string_view left, std::string_view right);

/// `halve` for `ns::halve<3>`, and `inner` for `outer.<locals>.inner`.
std::string_view plain_function_name(std::string_view name);

/// "clamp (helpers.py:4)", or just the name where the definition is not known.
std::string describe(const Subprogram& subprogram);

}  // namespace plumbline
