#include "expand/kernel_hints.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "expand/rejection.h"

namespace plumbline::compiler {
namespace {

struct Hint {
  std::string_view name;
  /// Empty for the one that goes to the assembler's command line.
  std::string_view in_bytecode;
  int64_t least;
  int64_t most;
  bool is_power_of_two;
};

constexpr auto kHints = std::to_array<Hint>({
    {"num_ctas", "num_cta_in_cga", 1, 16, true},
    {"occupancy", "occupancy", 1, 32, false},
    {"num_worker_warps", "num_worker_warps_per_cta", 1, 32, true},
    {"opt_level", "", 0, 3, false},
});

/// By architecture or "default". None is a hint that is switched off.
std::map<std::string, std::optional<int64_t>> values_by_target(const Hint& hint,
                                                               const Value& given) {
  const Group* by_target = given.as(GroupKind::kByTarget);
  std::map<std::string, std::optional<int64_t>> values;
  for (const Value& entry :
       by_target != nullptr ? by_target->items() : Values{tuple({std::string("default"), given})}) {
    const Value& value = entry.get<Group>()[1];
    const int64_t number = value.as_integer().value_or(-1);
    if (!value.is_none() &&
        (number < hint.least || number > hint.most ||
         (hint.is_power_of_two && !std::has_single_bit(static_cast<uint64_t>(number))))) {
      reject("{} is {} from {} to {}, not {}", hint.name,
             hint.is_power_of_two ? "a power of two" : "an integer", hint.least, hint.most,
             describe(value));
    }
    values[entry.get<Group>()[0].get<std::string>()] = value.as_integer();
  }
  return values;
}

void require_known(const Group& options) {
  for (const Value& entry : options.items()) {
    const auto& name = entry.get<Group>()[0].get<std::string>();
    if (std::ranges::count(kHints, name, &Hint::name) == 0)
      reject("ct.kernel has no hint '{}'", name);
  }
}

void add_hint(Builder& builder, tileir::Attribute& dictionary, const Hint& hint, int64_t value) {
  if (hint.name == "num_worker_warps") {
    builder.require(value == 4 || value == 8 ? tileir::kV13_3 : tileir::kV13_5,
                    fmt::format("num_worker_warps={}", value));
  }
  dictionary.keys.push_back(builder.tables().string(hint.in_bytecode));
  dictionary.items.push_back(builder.number_attribute(Integer{value}, dtype("i32")));
}

}  // namespace

void apply_kernel_hints(Program& program, Builder& builder, const Group& options,
                        const std::string& arch) {
  require_known(options);
  std::map<std::string, tileir::Attribute> targets = {{builder.hint_key(), {}}};
  for (const Hint& hint : kHints) {
    const Value* given = find_entry(options, std::string(hint.name));
    if (given == nullptr) continue;
    auto values = values_by_target(hint, *given);
    const std::optional<int64_t> here = values.contains(arch) ? values[arch] : values["default"];
    if (hint.in_bytecode.empty()) {
      if (here) program.optimisation_level = static_cast<int>(*here);
      continue;
    }
    if (builder.hint_key() == arch) values = {{arch, here}};
    for (const auto& [target, value] : values) {
      if (value) add_hint(builder, targets[target], hint, *value);
    }
  }
  tileir::Attribute all{.kind = tileir::AttributeKind::kHints};
  for (auto& [target, dictionary] : targets) {
    dictionary.kind = tileir::AttributeKind::kDictionary;
    all.keys.push_back(builder.tables().string(target));
    all.items.push_back(std::move(dictionary));
  }
  program.kernel().hints = std::move(all);
}

}  // namespace plumbline::compiler
