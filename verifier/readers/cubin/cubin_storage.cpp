#include "readers/cubin/cubin_storage.h"

#include <algorithm>

#include "support/byte_cursor.h"
#include "support/error.h"

namespace plumbline::cubin {
namespace {

constexpr std::string_view kInfoSection = ".nv.info";
constexpr uint8_t kSizedFormat = 4;
constexpr uint8_t kParameterBank = 0x0a;
constexpr uint8_t kFrameSize = 0x11;

}  // namespace

StorageIndex::StorageIndex(const ElfImage& image) : image_(image) {
  for (const ElfSection& section : image.sections()) {
    if (!section.name.starts_with(kInfoSection)) continue;
    within(section.name, [&] {
      for (ByteCursor in(section.bytes); !in.at_end();) {
        const uint8_t format = in.byte();
        const uint8_t attribute = in.byte();
        const auto size = in.fixed<uint16_t>();
        if (format != kSizedFormat) continue;
        ByteCursor value(in.take(size));
        if (attribute != kFrameSize && attribute != kParameterBank) continue;
        const auto symbol = value.fixed<uint32_t>();
        if (attribute == kFrameSize) {
          frame_sizes_[symbol] = value.fixed<uint32_t>();
        } else if (section.name.size() > kInfoSection.size()) {
          parameters_[section.name.substr(kInfoSection.size() + 1)] = value.fixed<Parameters>();
        }
      }
    });
  }
  for (const DataSymbol& symbol : image.data()) {
    if (space_of(symbol) == AddressClass::kShared) shared_.emplace(symbol.name, &symbol);
  }
}

std::optional<uint64_t> StorageIndex::frame_size(const FunctionSymbol& function) const {
  const auto found = frame_sizes_.find(function.index);
  return found != frame_sizes_.end() ? std::optional<uint64_t>(found->second) : std::nullopt;
}

uint64_t StorageIndex::parameters_offset(std::string_view kernel) const {
  const auto found = parameters_.find(kernel);
  return found != parameters_.end() ? found->second.offset : 0;
}

AddressClass StorageIndex::space_of(const DataSymbol& symbol) const {
  const uint64_t home = section_of(symbol.address);
  const std::string_view name = home < image_.sections().size() ? image_.sections()[home].name : "";
  if (name.starts_with(".nv.shared")) return AddressClass::kShared;
  if (name.starts_with(".nv.constant")) return AddressClass::kConstant;
  return name.starts_with(".nv.global") ? AddressClass::kGlobal : AddressClass::kNone;
}

const DataSymbol* StorageIndex::symbol_at(uint64_t address, std::string_view linkage_name) const {
  if (section_of(address) == 0) {
    const auto [first, end] = shared_.equal_range(linkage_name);
    const auto same = std::find_if(
        first, end, [&](const auto& one) { return offset_of(one.second->address) == address; });
    if (first == end) return nullptr;
    return (same != end ? same : first)->second;
  }
  const std::vector<DataSymbol>& data = image_.data();
  const auto [first, after] = std::ranges::equal_range(data, address, {}, &DataSymbol::address);
  // Symbols of no size, and those of shared memory before linking, may have one address.
  if (const auto named = std::ranges::find(first, after, linkage_name, &DataSymbol::name);
      named != after)
    return &*named;
  const bool is_inside =
      after != data.begin() && address - std::prev(after)->address < std::prev(after)->size;
  return is_inside && after - first <= 1 ? &*std::prev(after) : nullptr;
}

void StorageIndex::find_storage(const FunctionSymbol* function, AddressClass address_class,
                                std::string_view linkage_name, Storage& storage) {
  const auto address = static_cast<uint64_t>(storage.offset);
  if (storage.kind == Storage::Kind::kFrame && function != nullptr) {
    // The depot of the PTX lies above the arguments of calls. Each of its variables starts from it.
    const uint64_t depot =
        depots_.try_emplace(function, storage.capacity.value_or(0)).first->second;
    storage.space = AddressClass::kLocal;
    storage.offset = static_cast<int64_t>(address + depot);
    storage.capacity = depot;
    storage.is_declared = depot <= frame_size(*function).value_or(depot);
  }
  if (storage.kind != Storage::Kind::kSymbol) return;
  const auto bank = function != nullptr ? parameters_.find(function->name) : parameters_.end();
  if (address_class == AddressClass::kParameter && section_of(address) == 0 &&
      bank != parameters_.end()) {
    storage = {.kind = Storage::Kind::kParameter,
               .space = AddressClass::kParameter,
               .offset = storage.offset - bank->second.offset,
               .capacity = bank->second.size};
    return;
  }
  storage.offset = static_cast<int64_t>(offset_of(address));
  const DataSymbol* symbol = symbol_at(address, linkage_name);
  if (symbol == nullptr) return;
  storage.name = symbol->name;
  storage.space = space_of(*symbol);
  storage.offset -= static_cast<int64_t>(offset_of(symbol->address));
  if (symbol->size != 0) storage.capacity = symbol->size;
}

}  // namespace plumbline::cubin
