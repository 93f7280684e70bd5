#include "readers/ptx/ptx_symbols.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "readers/dwarf/address.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr uint64_t kFirstSymbolSection = 2;

}  // namespace

AddressClass address_class_of(ptx::Space space) {
  switch (space) {
    case ptx::Space::kConst:
      return AddressClass::kConstant;
    case ptx::Space::kGlobal:
      return AddressClass::kGlobal;
    case ptx::Space::kLocal:
      return AddressClass::kLocal;
    case ptx::Space::kParam:
      return AddressClass::kParameter;
    case ptx::Space::kShared:
      return AddressClass::kShared;
    default:
      return AddressClass::kNone;
  }
}

PtxSymbols::PtxSymbols(const ptx::Module& module) : module_(module) {
  for (const auto& [label, offset] : module.data_labels) values_.emplace(label, offset);
  if (std::ranges::all_of(module.sections,
                          [](const auto& one) { return one.second.patches.empty(); }))
    return;
  for (const std::string_view name : module.prototypes) values_.emplace(name, 0);
  for (const ptx::Declaration& declaration : module.declarations) add({&declaration});
  for (const ptx::Function& function : module.functions) {
    values_.emplace(function.symbol, 0);
    for (const ptx::Label& label : function.labels)
      values_[label.name] = address_in(1, label.text_line);
    uint64_t offset = 0;
    for (const ptx::Declaration& parameter : function.parameters) {
      const uint64_t alignment = std::max<uint64_t>(
          parameter.alignment != 0 ? parameter.alignment : parameter.element_size(), 1);
      offset = (offset + alignment - 1) / alignment * alignment;
      add({&parameter, &function, offset});
      offset += parameter.size();
    }
    for (const auto* list : {&function.results, &function.declarations}) {
      for (const ptx::Declaration& declaration : *list) {
        if (declaration.space != ptx::Space::kReg) add({&declaration, &function});
      }
    }
  }
}

void PtxSymbols::add(const Symbol& symbol) {
  if (values_
          .emplace(symbol.declaration->name, address_in(kFirstSymbolSection + symbols_.size(), 0))
          .second)
    symbols_.push_back(symbol);
}

uint64_t PtxSymbols::value_of(std::string_view name) const {
  const auto found = values_.find(name);
  return found != values_.end() ? found->second : 0;
}

std::string PtxSymbols::section(std::string_view name) const {
  const auto found = module_.sections.find(name);
  if (found == module_.sections.end()) return "";
  std::string bytes = found->second.bytes;
  for (const ptx::Patch& patch : found->second.patches) {
    const uint64_t value =
        value_of(patch.value.label) + patch.value.offset - value_of(patch.subtracted_label);
    std::memcpy(bytes.data() + patch.offset, &value, patch.size);
  }
  return bytes;
}

std::map<std::string_view, std::string_view> PtxSymbols::undefined() const {
  std::map<std::string_view, std::string_view> names;
  for (const auto& [section_name, section] : module_.sections) {
    for (const ptx::Patch& patch : section.patches) {
      for (const std::string_view name : {patch.value.label, patch.subtracted_label}) {
        if (!name.empty() && !name.starts_with('.') && !values_.contains(name))
          names.emplace(name, section_name);
      }
    }
  }
  return names;
}

std::vector<Storage> PtxSymbols::shared() const {
  std::vector<Storage> found;
  for (const Symbol& symbol : symbols_) {
    const ptx::Declaration& declaration = *symbol.declaration;
    if (declaration.space != ptx::Space::kShared || declaration.size() == 0) continue;
    found.push_back({.kind = Storage::Kind::kSymbol,
                     .space = AddressClass::kShared,
                     .name = std::string(declaration.name),
                     .capacity = declaration.size()});
  }
  return found;
}

void PtxSymbols::find_storage(const ptx::Function* function, Storage& storage) {
  if (storage.kind == Storage::Kind::kFrame) {
    storage = {.kind = Storage::Kind::kNotUnderstood, .name = "DW_OP_fbreg, in PTX"};
  } else if (storage.kind == Storage::Kind::kSymbol) {
    find_symbol(function, storage);
  } else if (function != nullptr && !storage.name.empty() && storage.is_understood()) {
    find_register(*function, storage);
  }
}

void PtxSymbols::find_register(const ptx::Function& function, Storage& storage) {
  if (std::exchange(function_, &function) != &function) {
    registers_.clear();
    for (const auto* list : {&function.parameters, &function.declarations}) {
      for (const ptx::Declaration& declaration : *list) {
        if (declaration.space == ptx::Space::kReg && registers_.count(declaration.name) < 4)
          registers_.emplace(declaration.name, &declaration);
      }
    }
  }
  const std::string_view name = storage.name;
  const size_t digits = name.find_last_not_of("0123456789") + 1;
  const std::optional<uint32_t> number = number_in<uint32_t>(name.substr(digits));
  for (const std::string_view key : {name, name.substr(0, digits)}) {
    for (auto [one, end] = registers_.equal_range(key); one != end; ++one) {
      const ptx::Declaration& declaration = *one->second;
      if (declaration.count ? key != name && number < declaration.count : key == name)
        storage.capacity = std::max(storage.capacity.value_or(0), declaration.size());
    }
  }
  storage.is_declared = storage.capacity.has_value();
}

void PtxSymbols::find_symbol(const ptx::Function* function, Storage& storage) const {
  const auto address = static_cast<uint64_t>(storage.offset);
  const uint64_t index = section_of(address) - kFirstSymbolSection;
  storage.offset = static_cast<int64_t>(offset_of(address));
  if (index >= symbols_.size()) return;
  const auto& [declaration, home, offset] = symbols_[index];
  storage.space = address_class_of(declaration->space);
  if (declaration->size() != 0) storage.capacity = offset.value_or(0) + declaration->size();
  if (home == nullptr || (!offset && declaration->space != ptx::Space::kLocal)) {
    storage.name = declaration->name;
    return;
  }
  storage.kind = offset ? Storage::Kind::kParameter : Storage::Kind::kFrame;
  storage.offset += static_cast<int64_t>(offset.value_or(0));
  storage.is_declared = home == function;
  if (!offset && !declaration->name.starts_with("__local_depot")) storage.name = declaration->name;
}

}  // namespace plumbline
