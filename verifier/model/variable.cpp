#include "model/variable.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "model/compare.h"
#include "support/text.h"

namespace plumbline {

namespace {

constexpr auto kStorageNames =
    std::to_array<std::string_view>({"register", "frame", "parameter", "symbol", "indirect",
                                     "constant", "address", "not-understood", "malformed"});

}  // namespace

std::string_view to_string(Storage::Kind kind) {
  return kStorageNames.at(static_cast<size_t>(kind));
}

std::optional<Storage::Kind> parse_storage_kind(std::string_view name) {
  return enum_named<Storage::Kind>(kStorageNames, name);
}

std::string describe(const Storage& storage) {
  const std::string offset = storage.offset != 0 ? fmt::format("{:+}", storage.offset) : "";
  switch (storage.kind) {
    case Storage::Kind::kRegister:
      return storage.name;
    case Storage::Kind::kFrame:
      return storage.name.empty() ? fmt::format("frame{:+}", storage.offset)
                                  : fmt::format("[{}{}]", storage.name, offset);
    case Storage::Kind::kParameter:
      return fmt::format("parameters{:+}", storage.offset);
    case Storage::Kind::kSymbol:
      return (storage.name.empty() ? "memory" : canonical_symbol(storage.name)) + offset;
    case Storage::Kind::kIndirect:
      return fmt::format("[{}{}]", storage.name, offset);
    case Storage::Kind::kConstant:
    case Storage::Kind::kBareNumber:
      return fmt::format("{} {}", to_string(storage.kind),
                         storage.name.empty() ? std::to_string(storage.offset) : storage.name);
    default:
      return fmt::format("({})", storage.name);
  }
}

RegisterKey key_of_register(std::string_view name) {
  RegisterKey key = 0;
  name.copy(reinterpret_cast<char*>(&key), sizeof key);
  return key;
}

std::string name_of_register(RegisterKey key) {
  const std::string_view bytes(reinterpret_cast<const char*>(&key), sizeof key);
  return std::string(bytes.substr(0, bytes.find('\0')));
}

const Storage* Variable::storage_at(uint64_t place) const {
  const auto found = std::ranges::find_if(locations, [&](const Location& one) {
    return one.range.begin <= place && place < one.range.end;
  });
  return found != locations.end() ? &found->storage : nullptr;
}

std::string describe(const Variable& variable) {
  constexpr size_t kNameWidth = 80;
  std::string text = '"' + abbreviate(variable.name, kNameWidth) + '"';
  if (variable.name.empty()) {
    text = variable.argument != 0 ? fmt::format("parameter {}", variable.argument)
                                  : "an unnamed variable";
  }
  if (variable.call && variable.owner != nullptr)
    text += " of " + abbreviate(plain_function_name(variable.owner->name), kNameWidth);
  return text;
}

}  // namespace plumbline
