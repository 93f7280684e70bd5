#include "readers/cubin/register_map.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <unordered_map>

#include "support/byte_cursor.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline::cubin {
namespace {

/// A word, a name of one byte, a place and two offsets.
constexpr size_t kSmallestEntry = 17;

/// By the codes of `.nv_debug_info_reg_type`. 0 for one that is not known.
uint64_t width_of_type(char code) {
  switch (code) {
    case 16:
      return 1;
    case 1:
      return 2;
    case 2:
    case 14:
      return 4;
    case 3:
    case 15:
      return 8;
    default:
      return 0;
  }
}

/// The types of each function's entries, in the order of the map.
class RegisterTypes {
 public:
  explicit RegisterTypes(std::string_view section) : in_(section) {}

  /// Empty if they are not those of this function.
  std::string_view next(std::string_view function) {
    if (in_.at_end()) return "";
    const bool is_same = in_.c_string() == function;
    const std::string_view types = in_.take(in_.fixed<uint32_t>());
    return is_same ? types : "";
  }

 private:
  ByteCursor in_;
};

template <typename Visit>
void for_each_register(Function& function, const Visit& visit) {
  for (Variable& variable : function.debug.variables) {
    for (Location& location : variable.locations) {
      Storage& storage = location.storage;
      if (storage.kind == Storage::Kind::kRegister || storage.kind == Storage::Kind::kIndirect)
        visit(storage);
    }
  }
}

/// Most entries are of registers that no variable names, so a filter comes before the search.
class WantedRegisters {
 public:
  explicit WantedRegisters(Function* function) {
    if (function == nullptr) return;
    for_each_register(*function, [&](const Storage& storage) {
      filter_.set(bit_of(storage.name));
      names_.push_back(storage.name);
    });
    std::ranges::sort(names_);
  }

  bool has(std::string_view name) const {
    return filter_.test(bit_of(name)) && std::ranges::binary_search(names_, name);
  }

 private:
  static constexpr size_t kFilterBits = 16;

  static size_t bit_of(std::string_view name) {
    uint64_t hash = 0;
    for (const char byte : name) hash = hash * 11 + static_cast<uint8_t>(byte);
    return hash % (size_t{1} << kFilterBits);
  }

  std::bitset<size_t{1} << kFilterBits> filter_;
  std::vector<std::string_view> names_;
};

/// `function` may be null.
void read_entries(ByteCursor& in, std::string_view types, Function* function) {
  const auto count = in.fixed<uint32_t>();
  if (count > in.remaining() / kSmallestEntry) fail("{} entries do not fit", count);
  const WantedRegisters wanted(function);
  for (uint32_t index = 0; index < count; ++index) {
    const uint32_t word = in.fixed<uint32_t>() & 3U;
    const std::string_view name = in.c_string();
    const auto [place, first, last] = in.fixed<std::array<uint32_t, 3>>();
    if (!wanted.has(name)) continue;
    // The offsets count from the function's start, and both are inside.
    MappedRegister& mapped = function->debug.register_map[std::string(name)];
    mapped.places.push_back(
        {{function->begin + first, function->begin + last + kInstructionSize}, word, place});
    if (index < types.size()) mapped.width = std::max(mapped.width, width_of_type(types[index]));
  }
  if (function == nullptr) return;
  for_each_register(*function, [&](Storage& storage) {
    const auto mapped = function->debug.register_map.find(storage.name);
    if (mapped != function->debug.register_map.end() && mapped->second.width != 0)
      storage.capacity = mapped->second.width;
    storage.is_declared = storage.name.starts_with('%');
  });
}

}  // namespace

void add_register_maps(const ElfImage& image, Artifact& artifact) {
  std::unordered_map<std::string_view, Function*> waiting;
  for (Function& function : artifact.functions) {
    if (!function.debug.variables.empty()) waiting.emplace(function.symbol, &function);
  }
  if (waiting.empty()) return;
  try {
    RegisterTypes types(image.bytes_of(".nv_debug_info_reg_type"));
    for (ByteCursor in(image.bytes_of(".nv_debug_info_reg_sass")); !in.at_end();) {
      const std::string_view name = in.c_string();
      const auto found = waiting.extract(name);
      read_entries(in, types.next(name), found ? found.mapped() : nullptr);
    }
  } catch (const Error& error) {
    return artifact.irregularities.push_back(
        {Irregularity::Kind::kRegisterMap,
         fmt::format("the register map cannot be read: {}", error.what())});
  }
  for (Function& function : artifact.functions) {
    bool needs_map = false;
    if (waiting.contains(function.symbol))
      for_each_register(function, [&](const Storage& /*storage*/) { needs_map = true; });
    if (!needs_map) continue;
    artifact.irregularities.push_back(
        {Irregularity::Kind::kRegisterMap,
         fmt::format("the register map lacks {}, which has variables in registers",
                     abbreviate(function.symbol, 200))});
  }
}

}  // namespace plumbline::cubin
