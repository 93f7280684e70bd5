#include "readers/cubin/register_map.h"

#include <algorithm>
#include <array>
#include <bit>

#include "support/byte_cursor.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/text.h"

namespace plumbline::cubin {
namespace {

/// The place and the two offsets after a name.
using EntryTail = std::array<uint32_t, 3>;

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

/// Takes a name with its NUL. A large cubin has 200,000, so eight bytes are tested at once.
[[gnu::always_inline]] inline RegisterKey take_register(ByteCursor& in) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  const auto bytes = ByteCursor(in).fixed<uint64_t>();
  const uint64_t zeros = (bytes - kOnes) & ~bytes & (kOnes << 7U);
  if (zeros == 0) return in.c_string().size() == sizeof bytes ? bytes : 0;
  const int length = std::countr_zero(zeros) / 8;
  in.take(length + 1);
  return bytes & ((uint64_t{1} << (length * 8)) - 1);
}

/// The width of each register that a variable names. Most entries are of others.
class WantedRegisters {
 public:
  explicit WantedRegisters(size_t most) : slots_(std::bit_ceil(most * 8 + 2)) {}

  struct Slot {
    RegisterKey key = 0;
    uint64_t width = 0;
  };

  /// The slot that holds this key, or else the empty slot where it belongs.
  Slot& slot_of(RegisterKey key) {
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    size_t index = key * kGoldenRatio >> (std::countl_zero(slots_.size()) + 1);
    while (slots_[index].key != key && slots_[index].key != 0)
      index = (index + 1) & (slots_.size() - 1);
    return slots_[index];
  }

 private:
  std::vector<Slot> slots_;
};

std::vector<Storage*> registers_of(Function& function) {
  std::vector<Storage*> registers;
  for (Variable& variable : function.debug.variables) {
    for (Location& location : variable.locations) {
      if (location.storage.names_register()) registers.push_back(&location.storage);
    }
  }
  return registers;
}

void add_places(ByteCursor in, std::string_view types, std::span<Storage* const> registers,
                Function& function) {
  WantedRegisters wanted(registers.size());
  for (const Storage* storage : registers) {
    const RegisterKey key = key_of_register(storage->name);
    wanted.slot_of(key).key = key;
  }
  std::vector<RegisterPlace>& places = function.debug.register_map;
  places.reserve(registers.size());
  for (size_t index = 0; !in.at_end(); ++index) {
    const auto word = static_cast<uint8_t>(in.fixed<uint32_t>() & 3U);
    WantedRegisters::Slot& slot = wanted.slot_of(take_register(in));
    const auto [place, first, last] = in.fixed<EntryTail>();
    if (slot.key == 0) continue;
    // The offsets count from the function's start, and both are inside.
    places.emplace_back() = {
        slot.key, {function.begin + first, function.begin + last + kInstructionSize}, place, word};
    if (index < types.size()) slot.width = std::max(slot.width, width_of_type(types[index]));
  }
  std::ranges::stable_sort(places, {}, [](const RegisterPlace& one) {
    return std::tie(one.key, one.range.begin, one.word, one.place);
  });
  for (Storage* storage : registers) {
    if (const uint64_t width = wanted.slot_of(key_of_register(storage->name)).width; width != 0)
      storage->capacity = width;
    storage->is_declared = storage->name.starts_with('%');
  }
}

RegisterMap::Functions entries_by_function(const ElfImage& image) {
  RegisterMap::Functions functions;
  const std::string_view section = image.bytes_of(".nv_debug_info_reg_sass");
  for (ByteCursor in(section); !in.at_end();) {
    const std::string_view name = in.c_string();
    auto count = in.fixed<uint32_t>();
    const size_t first = in.offset();
    for (; count > 0; --count) {
      in.fixed<uint32_t>();
      take_register(in);
      in.fixed<EntryTail>();
    }
    functions.try_emplace(name, RegisterMap::Entries{section.substr(first, in.offset() - first)});
  }
  for (ByteCursor in(image.bytes_of(".nv_debug_info_reg_type")); !in.at_end();) {
    const auto found = functions.find(in.c_string());
    const std::string_view types = in.take(in.fixed<uint32_t>());
    if (found != functions.end() && found->second.types.empty()) found->second.types = types;
  }
  return functions;
}

}  // namespace

RegisterMap::RegisterMap(const ElfImage& image) {
  try {
    functions_ = entries_by_function(image);
  } catch (const Error& error) {
    damage_ = error.what();
  }
}

void RegisterMap::add_to(Artifact& artifact, size_t jobs) const {
  const auto object = [&](std::string detail) {
    artifact.irregularities.push_back({Irregularity::Kind::kRegisterMap, std::move(detail)});
  };
  if (!damage_.empty()) return object(fmt::format("the register map cannot be read: {}", damage_));
  for_each_in_order(artifact.functions.size(), jobs, [&](size_t index) -> Finish {
    Function& function = artifact.functions[index];
    const std::vector<Storage*> registers = registers_of(function);
    if (registers.empty()) return {};
    if (const auto found = functions_.find(function.symbol); found != functions_.end()) {
      add_places(ByteCursor(found->second.bytes), found->second.types, registers, function);
      return {};
    }
    return [&] {
      object(fmt::format("the register map lacks {}, which has variables in registers",
                         abbreviate(function.symbol, 200)));
    };
  });
}

}  // namespace plumbline::cubin
