#include "expand/operations/tables.h"

namespace plumbline::compiler {
namespace {

template <typename Index, typename Table>
void fill(Index& index, const Table& table) {
  for (size_t number = 0; number < table.items().size(); ++number) {
    index.try_emplace(table.items()[number], table.id(number));
  }
}

template <typename Index, typename Table, typename Item>
auto intern(Index& index, Table& table, const Item& item) {
  const auto [entry, is_new] = index.try_emplace(item);
  if (is_new) entry->second = table.add(item);
  return entry->second;
}

std::string packed_booleans(std::span<const uint64_t> patterns) {
  if (patterns.size() == 1) return {patterns[0] != 0 ? '\xff' : '\0'};
  std::string bytes((patterns.size() + 7) / 8, '\0');
  for (size_t index = 0; index < patterns.size(); ++index) {
    bytes[index / 8] = static_cast<char>(bytes[index / 8] | (patterns[index] << (index % 8)));
  }
  return bytes;
}

}  // namespace

Tables::Tables(tileir::Module& module) : module_(module) {
  fill(strings_, module.strings);
  fill(types_, module.types);
  fill(constants_, module.constants);
}

tileir::StringId Tables::string(std::string_view text) {
  return intern(strings_, module_.strings, std::string(text));
}

tileir::TypeId Tables::type(const tileir::Type& type) {
  return intern(types_, module_.types, type);
}

tileir::ConstantId Tables::constant(tileir::TypeKind element, std::span<const uint64_t> patterns) {
  const unsigned bits = tileir::type_info(element).bits;
  if (bits == 1) return intern(constants_, module_.constants, packed_booleans(patterns));
  std::string bytes;
  for (const uint64_t pattern : patterns) {
    for (unsigned shift = 0; shift < bits; shift += 8) bytes += static_cast<char>(pattern >> shift);
  }
  return intern(constants_, module_.constants, bytes);
}

}  // namespace plumbline::compiler
