#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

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

size_t depth(const Chain* chain);
const Frame& outermost(const Chain& chain);
std::vector<const Frame*> frames_of(const Chain* chain);

/// Owns an artifact's paths, subprograms and chains, one copy of each. So within an artifact,
/// equal things have equal addresses.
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
  /// Throws Error past kChainDepthLimit.
  const Chain* chain(const Frame& frame, const Chain* caller);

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
  std::unordered_set<Chain, ChainHash> chains_;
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
