#include "manifest/type_patterns.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "manifest/json_forms.h"
#include "support/json_output.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kTypeKeyWidth = 100;

constexpr auto kUnstableParts =
    std::to_array<std::string_view>({"_GLOBAL__N_", "_INTERNAL", "(lambda", "(unnamed",
                                     "(anonymous", "__nv_", "{closure", "discriminator-"});

int64_t whole_number(const JsonInput& input) {
  if (!input.raw().is_number_integer()) input.reject("expected a whole number");
  return input.raw().get<int64_t>();
}

uint64_t count_in(const JsonInput& input) {
  if (!input.raw().is_number_unsigned()) input.reject("expected a whole number, from 0");
  return input.raw().get<uint64_t>();
}

DebugType blank_pattern(std::string name = "") {
  return {.kind = DebugType::Kind::kAny, .name = std::move(name), .is_pattern = true};
}

}  // namespace

bool is_stable_name(std::string_view name) {
  return std::ranges::none_of(kUnstableParts, [&](std::string_view part) {
    return name.find(part) != std::string_view::npos;
  });
}

void TypePatternReader::read_table(const JsonInput& table) {
  const std::vector<std::pair<std::string, JsonInput>> entries = table.fields();
  for (const auto& [name, entry] : entries) named_[name] = &types_.add(blank_pattern());
  for (const auto& [name, entry] : entries) fill(entry, *named_[name]);
}

const DebugType* TypePatternReader::read(const JsonInput& input) {
  if (!input.is_string()) {
    DebugType& type = types_.add(blank_pattern());
    fill(input, type);
    return &type;
  }
  DebugType*& known = named_[input.string()];
  if (known == nullptr) known = &types_.add(blank_pattern(input.string()));
  return known;
}

void TypePatternReader::fill(const JsonInput& input, DebugType& type) {
  input.allow_keys({"kind", "name", "size", "encoding", "address_class", "target", "counts",
                    "members", "enumerators"});
  type.kind = word_at(input, "kind", parse_type_kind,
                      "base, pointer, reference, array, struct, union, enum or other")
                  .value_or(DebugType::Kind::kAny);
  if (type.is_alias())
    input.at("kind").reject("a promise sees through these; state the type behind");
  type.encoding =
      word_at(input, "encoding", parse_encoding,
              "boolean, float, complex, signed, unsigned, signed-char, unsigned-char or utf");
  type.address_class = address_class_at(input);
  if (const auto name = input.find("name")) type.name = name->string();
  if (const auto size = input.find("size")) type.size = count_in(*size);
  if (const auto target = input.find("target")) type.target = read(*target);
  if (const auto counts = input.find("counts")) {
    for (const JsonInput& count : counts->nonempty_items()) type.counts.push_back(count_in(count));
  }
  if (const auto members = input.find("members")) {
    for (const JsonInput& member : members->nonempty_items())
      type.members.push_back(read_member(member));
  }
  if (const auto enumerators = input.find("enumerators")) {
    for (const auto& [name, value] : enumerators->fields())
      type.enumerators.push_back({name, whole_number(value)});
  }
}

Member TypePatternReader::read_member(const JsonInput& input) {
  if (input.is_string()) return {input.string()};
  input.allow_keys({"name", "type", "offset", "bit_offset", "bit_size", "role", "discriminant"});
  Member member{
      .role = word_at(input, "role", parse_member_role, "field, base, discriminator or variant")};
  if (const auto name = input.find("name")) member.name = name->string();
  if (const auto type = input.find("type")) member.type = read(*type);
  if (const auto offset = input.find("offset")) {
    if (input.find("bit_offset")) offset->reject(R"(give either this or "bit_offset")");
    member.bit_offset = count_in(*offset) * 8;
    member.bit_size = 0;
  }
  if (const auto offset = input.find("bit_offset")) member.bit_offset = count_in(*offset);
  if (const auto size = input.find("bit_size")) member.bit_size = count_in(*size);
  if (const auto value = input.find("discriminant")) member.discriminant = whole_number(*value);
  return member;
}

const std::string& TypeWriter::name_of(const DebugType* type) {
  const auto [known, is_new] = names_.try_emplace(type, "void");
  if (!is_new || type == nullptr) return known->second;
  // As it will be saved, so that keys stay apart.
  const std::string name = printable(abbreviate(full_name(type), kTypeKeyWidth));
  const size_t uses = ++uses_[name] + (name == "void" ? 1 : 0);
  named_.push_back(type);
  return known->second = uses > 1 ? fmt::format("{}#{}", name, uses) : name;
}

Json TypeWriter::table() {
  // An ordered object searches all its keys for each new one.
  Json table = Json::object();
  // Writing one may name more.
  size_t next = 0;
  while (next < named_.size()) {
    const DebugType* type = named_[next++];
    Json entry = type_json(*type);
    table.get_ref<Json::object_t&>().emplace_back(names_[type], std::move(entry));
  }
  return table;
}

Json TypeWriter::type_json(const DebugType& type) {
  Json json = Json::object();
  if (type.kind != DebugType::Kind::kAny) json["kind"] = to_string(type.kind);
  if (!type.name.empty()) json["name"] = type.name;
  if (type.size) json["size"] = *type.size;
  if (type.encoding) json["encoding"] = to_string(*type.encoding);
  if (type.address_class) json["address_class"] = to_string(*type.address_class);
  if (type.target != nullptr) json["target"] = name_of(type.target);
  if (!type.counts.empty()) json["counts"] = type.counts;
  if (!type.members.empty())
    json["members"] = json_array(type.members, [&](const Member& one) { return member_json(one); });
  for (const Enumerator& one : type.enumerators) json["enumerators"][one.name] = one.value;
  return json;
}

Json TypeWriter::member_json(const Member& member) {
  Json json = Json::object();
  if (!member.name.empty()) json["name"] = member.name;
  const bool is_in_bits = member.bit_size > 0U || member.bit_offset.value_or(0) % 8 != 0;
  if (member.bit_offset)
    json[is_in_bits ? "bit_offset" : "offset"] = *member.bit_offset / (is_in_bits ? 1 : 8);
  if (is_in_bits) json["bit_size"] = member.bit_size.value_or(0);
  if (member.role && member.role != Member::Role::kField) json["role"] = to_string(*member.role);
  if (member.discriminant) json["discriminant"] = *member.discriminant;
  json["type"] = name_of(member.type);
  return json;
}

const DebugType* PatternMaker::pattern_of(const DebugType* type) {
  const DebugType* pattern = enter(type);
  while (!pending_.empty()) {
    DebugType& next = *pending_.back();
    pending_.pop_back();
    const bool has_target = next.is_pointer() || next.kind == DebugType::Kind::kArray;
    next.target = has_target ? enter(next.target) : nullptr;
    for (Member& member : next.members) {
      member.type = enter(member.type);
      if (!is_stable_name(member.name)) member.name.clear();
    }
  }
  return pattern;
}

const DebugType* PatternMaker::enter(const DebugType* type) {
  type = stripped(type);
  const DebugType*& known = patterns_[type];
  if (known != nullptr) return known;
  // Only a cycle is still an alias.
  DebugType& pattern = types_.add(type == nullptr ? blank_pattern("void") : *type);
  if (pattern.is_alias()) pattern = blank_pattern();
  pattern.is_pattern = true;
  if (!is_stable_name(pattern.name)) pattern.name.clear();
  if (pattern.is_pointer() || pattern.kind == DebugType::Kind::kArray) pattern.size.reset();
  pending_.push_back(&pattern);
  return known = &pattern;
}

}  // namespace plumbline
