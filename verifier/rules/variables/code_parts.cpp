#include "rules/variables/code_parts.h"

#include <algorithm>
#include <map>
#include <set>

#include "model/compare_types.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

bool is_aggregate(const DebugType& type) {
  return type.kind == DebugType::Kind::kStruct || type.kind == DebugType::Kind::kArray;
}

/// Rust and clang write padding, and whatever has no better type, as an array of these.
bool is_run_of_bytes(const DebugType& code) {
  return code.kind == DebugType::Kind::kArray && code.target->name == "i8";
}

class PartFinder {
 public:
  void add(const CodePart& whole) {
    size_t next = parts_.size();
    parts_.push_back(whole);
    for (; next < parts_.size(); ++next) descend(CodePart(parts_[next]));
  }

  std::vector<CodePart> take() && { return std::move(parts_); }

 private:
  void add_inner(CodePart part, const DebugType* described, const DebugType* code) {
    part.described = stripped(described);
    part.code = code;
    if (part.described != nullptr &&
        (code == nullptr || seen_.emplace(part.described, code).second))
      parts_.push_back(part);
  }

  void descend(const CodePart& part) {
    const DebugType& described = *part.described;
    const DebugType* code = part.code;
    if (code == nullptr || is_run_of_bytes(*code) || described.kind != code->kind) return;
    if (described.kind == DebugType::Kind::kStruct) return add_members(part);
    for (size_t level = 1; level < described.counts.size() && code->counts.size() == 1; ++level)
      code = code->target;
    // A pointer to bytes stands for one to anything.
    if (code->target != nullptr && code->kind == described.kind &&
        !(code->is_pointer() && code->target->name == "i8"))
      add_inner(part, described.target, code->target);
  }

  void add_members(CodePart part) {
    const std::vector<Member>& fields = part.code->members;
    part.holder = part.described;
    for (const Member& member : part.holder->members) {
      if (member.role == Member::Role::kVariant || member.role == Member::Role::kDiscriminator ||
          member.bit_size > 0U || !member.bit_offset || data_bits_of(member) == 0)
        continue;
      part.member = &member;
      const auto after =
          std::ranges::upper_bound(fields, member.bit_offset, {}, &Member::bit_offset);
      if (after == fields.begin()) continue;
      const DebugType& field = *std::prev(after)->type;
      const uint64_t into =
          member.bit_offset.value_or(0) - std::prev(after)->bit_offset.value_or(0);
      if (into >= size_of(&field) * 8 || (into != 0 && !is_aggregate(field))) {
        add_inner(part, member.type, nullptr);
      } else if (into == 0 && (!is_aggregate(field) || size_of(&field) == size_of(member.type))) {
        add_inner(part, member.type, &field);
      }
    }
  }

  std::vector<CodePart> parts_;
  std::set<std::pair<const DebugType*, const DebugType*>> seen_;
};

}  // namespace

std::string CodePart::name() const {
  if (member != nullptr) return quoted_name(*member) + " of " + abbreviate(full_name(holder), 80);
  return (is_whole() ? "" : "what is behind ") + describe(*variable);
}

std::vector<CodePart> code_parts_of(const FunctionSubject& subject) {
  if (subject.function.debug.has_bare_rows) return {};
  std::map<std::string_view, size_t> users;
  for (const Variable* variable : subject.variables->all) {
    if (!variable->has_list && !variable->locations.empty())
      ++users[variable->locations.front().storage.name];
  }
  // A structured binding lies in the slot of the whole, and so does what a pattern of Rust binds.
  const auto is_part_of_slot = [&](const Variable& variable, const Storage& storage) {
    return storage.kind == Storage::Kind::kFrame &&
           size_of(variable.type) < size_of(storage.code_type) &&
           (users[storage.name] > 1 || subject.function.debug.unit->is_of_rustc());
  };
  PartFinder finder;
  for (const Variable* variable : subject.variables->all) {
    const DebugType* last = nullptr;
    for (const Location& location : variable->locations) {
      const Storage& storage = location.storage;
      if (storage.code_type == nullptr || stripped(variable->type) == nullptr ||
          is_part_of_slot(*variable, storage) ||
          (!storage.is_in_memory() && subject.variables->is_optimised))
        continue;
      if (std::exchange(last, storage.code_type) != storage.code_type)
        finder.add({variable, &location, stripped(variable->type), storage.code_type});
    }
  }
  return std::move(finder).take();
}

}  // namespace plumbline::rules
