#include "model/compare_types.h"

#include <algorithm>

#include <fmt/core.h>

#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kTypeNameWidth = 80;

std::string short_name(const DebugType* type) {
  return abbreviate(full_name(type), kTypeNameWidth);
}

/// DWARF 2 has neither of these, so back ends leave them out.
const DebugType* without_late_qualifiers(const DebugType* type) {
  for (int step = 0; step < 2 && type != nullptr && type->kind == DebugType::Kind::kQualifier &&
                     (type->name == "restrict" || type->name == "atomic");
       ++step)
    type = type->target;
  return type;
}

/// A promise may use any spelling, or the name of any typedef on the way.
bool answers_to(const DebugType* type, const std::string& name) {
  const DebugType* const end = stripped(type);
  for (const DebugType* alias = type; alias != end; alias = alias->target) {
    if (full_name(alias) == name) return true;
  }
  return plain_name(type) == name || full_name(end) == name ||
         (end != nullptr && end->name == name);
}

bool has_other_name(const DebugType* wanted, const DebugType* actual) {
  if (wanted == nullptr) return actual != nullptr;
  if (wanted->is_pattern) return !wanted->name.empty() && !answers_to(actual, wanted->name);
  return actual == nullptr || wanted->name != actual->name;
}

std::string counts_text(const std::vector<uint64_t>& counts) {
  return join(counts, " by ", [](uint64_t count) { return std::to_string(count); });
}

/// A pointer with no class is generic.
AddressClass class_of_pointer(std::optional<AddressClass> stated) {
  return stated == AddressClass::kNone ? AddressClass::kGeneric
                                       : stated.value_or(AddressClass::kNone);
}

std::string enumerator_difference(const DebugType& wanted, const DebugType& actual) {
  if (wanted.is_pattern && wanted.enumerators.empty()) return "";
  if (wanted.enumerators.size() != actual.enumerators.size()) {
    return fmt::format("has {}, not {}", counted(actual.enumerators.size(), "enumerator"),
                       wanted.enumerators.size());
  }
  // A producer may write a value with or without its sign.
  const uint64_t size = size_of(&actual);
  const uint64_t mask = size > 0 && size < 8 ? (uint64_t{1} << (size * 8)) - 1 : UINT64_MAX;
  const auto [theirs, ours] = std::ranges::mismatch(
      wanted.enumerators, actual.enumerators, [&](const Enumerator& left, const Enumerator& right) {
        return left.name == right.name &&
               ((static_cast<uint64_t>(left.value) ^ static_cast<uint64_t>(right.value)) & mask) ==
                   0;
      });
  if (theirs == wanted.enumerators.end()) return "";
  return fmt::format("has {} = {}, not {} = {}", ours->name, ours->value, theirs->name,
                     theirs->value);
}

/// The difference of the two nodes alone. Empty if they agree.
std::string own_difference(const DebugType& wanted, const DebugType& actual) {
  if (wanted.kind != DebugType::Kind::kAny && wanted.kind != actual.kind)
    return fmt::format("is of the kind {}, not {}", to_string(actual.kind), to_string(wanted.kind));
  if (wanted.encoding && wanted.encoding != actual.encoding) {
    return fmt::format("has the encoding {}, not {}",
                       to_string(actual.encoding.value_or(Encoding::kOther)),
                       to_string(*wanted.encoding));
  }
  if (wanted.address_class &&
      class_of_pointer(wanted.address_class) != class_of_pointer(actual.address_class)) {
    return fmt::format("has the address class {}, not {}",
                       to_string(actual.address_class.value_or(AddressClass::kNone)),
                       to_string(*wanted.address_class));
  }
  if (!wanted.counts.empty() && wanted.counts != actual.counts)
    return fmt::format("has {} elements, not {}", counts_text(actual.counts),
                       counts_text(wanted.counts));
  // The size of these follows from what is behind them, which is compared by itself.
  const bool is_derived =
      !wanted.is_pattern && (wanted.is_alias() || wanted.is_pointer() || !wanted.counts.empty());
  if (wanted.size && !is_derived && size_of(&wanted) != size_of(&actual))
    return fmt::format("has {}, not {}", counted(size_of(&actual), "byte"), size_of(&wanted));
  return enumerator_difference(wanted, actual);
}

std::string discriminant_text(std::optional<int64_t> discriminant) {
  return discriminant ? std::to_string(*discriminant) : "the default";
}

std::string member_difference(const Member& wanted, const Member& actual) {
  if (wanted.bit_offset && wanted.bit_offset != actual.bit_offset) {
    return fmt::format("is at {}, not {}",
                       actual.bit_offset ? offset_text(*actual.bit_offset) : "no fixed place",
                       offset_text(*wanted.bit_offset));
  }
  if (wanted.bit_size && wanted.bit_size != actual.bit_size) {
    const auto bits = [](const Member& one) {
      return one.bit_size > 0U ? data_bits_of(one) : size_of(one.type) * 8;
    };
    return wanted.bit_size == 0U
               ? fmt::format("is a bit-field of {}", counted(bits(actual), "bit"))
               : fmt::format("has {}, not {}", counted(bits(actual), "bit"), bits(wanted));
  }
  if (wanted.role && wanted.role != actual.role) {
    return fmt::format("is a {}, not a {}", to_string(actual.role.value_or(Member::Role::kField)),
                       to_string(*wanted.role));
  }
  if (wanted.discriminant && wanted.discriminant != actual.discriminant) {
    return fmt::format("has the discriminant {}, not {}", discriminant_text(actual.discriminant),
                       *wanted.discriminant);
  }
  return "";
}

}  // namespace

std::string offset_text(uint64_t bit_offset) {
  return bit_offset % 8 == 0 ? fmt::format("byte {}", bit_offset / 8)
                             : fmt::format("bit {}", bit_offset);
}

std::string quoted_name(const Member& member) {
  if (!member.name.empty()) return '"' + abbreviate(member.name, kTypeNameWidth) + '"';
  return member.role == Member::Role::kBase ? "the base " + short_name(member.type)
                                            : "an unnamed member";
}

std::vector<std::string> TypeComparer::differences(const DebugType* wanted,
                                                   const DebugType* actual) {
  compare({wanted, actual, "it"});
  while (!pending_.empty()) {
    const Pair next = std::move(pending_.back());
    pending_.pop_back();
    compare(next);
  }
  return std::exchange(found_, {});
}

void TypeComparer::follow(const DebugType* wanted, const DebugType* actual, const Pair& from,
                          const Member* member) {
  if (!seen_.emplace(wanted, actual).second) return;
  pending_.push_back({wanted, actual,
                      member != nullptr
                          ? fmt::format("{} of {}", quoted_name(*member), short_name(from.actual))
                          : "what is behind " + short_name(from.actual)});
}

void TypeComparer::compare(const Pair& pair) {
  const DebugType* wanted = without_late_qualifiers(pair.wanted);
  const DebugType* actual = without_late_qualifiers(pair.actual);
  if (has_other_name(wanted, actual)) {
    return found_.push_back(
        fmt::format("{} is {}, not {}", pair.path, short_name(actual),
                    wanted != nullptr && wanted->is_pattern ? wanted->name : short_name(wanted)));
  }
  if (wanted == nullptr) return;
  if (wanted->is_pattern) actual = stripped(actual);
  const DebugType nothing{.name = "void"};
  const std::string difference = own_difference(*wanted, actual != nullptr ? *actual : nothing);
  if (!difference.empty()) found_.push_back(short_name(actual) + " " + difference);
  if (actual == nullptr || (wanted->kind != DebugType::Kind::kAny && wanted->kind != actual->kind))
    return;
  // DWARF 2 does not say what an enumeration is based on.
  if ((wanted->target != nullptr || !wanted->is_pattern) && wanted->kind != DebugType::Kind::kEnum)
    follow(wanted->target, actual->target, pair);
  if (!wanted->members.empty() || (wanted->size && !wanted->is_pattern))
    compare_members({wanted, actual});
}

void TypeComparer::compare_members(const Pair& pair) {
  const std::vector<Member>& wanted = pair.wanted->members;
  const std::vector<Member>& actual = pair.actual->members;
  const auto [theirs, ours] =
      std::ranges::mismatch(wanted, actual, [&](const Member& left, const Member& right) {
        return left.name == right.name || (left.name.empty() && pair.wanted->is_pattern);
      });
  if (theirs != wanted.end() || ours != actual.end()) {
    found_.push_back(fmt::format("{} has {} in the place of {}", short_name(pair.actual),
                                 ours != actual.end() ? quoted_name(*ours) : "no member",
                                 theirs != wanted.end() ? quoted_name(*theirs) : "none"));
  }
  const size_t common = theirs - wanted.begin();
  for (size_t index = 0; index < common; ++index) {
    const std::string difference = member_difference(wanted[index], actual[index]);
    if (!difference.empty()) {
      found_.push_back(fmt::format("{} of {} {}", quoted_name(actual[index]),
                                   short_name(pair.actual), difference));
    }
    if (wanted[index].type != nullptr || !pair.wanted->is_pattern)
      follow(wanted[index].type, actual[index].type, pair, &actual[index]);
  }
}

}  // namespace plumbline
