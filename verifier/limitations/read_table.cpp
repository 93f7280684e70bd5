#include <algorithm>
#include <array>

#include "limitations/limitation.h"
#include "support/error.h"
#include "support/files.h"
#include "support/json.h"
#include "tileir/operations.h"

namespace plumbline {
namespace {

/// limitations.json, which the build embeds. It is too long for clang to copy into a std::array.
// NOLINTNEXTLINE(modernize-avoid-c-arrays)
constexpr unsigned char kBuiltInTable[] = {
#include "limitations.json.inc"
};

/// The strings under `key`, each of which `is_valid` must accept.
template <typename IsValid>
std::vector<std::string> checked_strings(const JsonInput& object, const std::string& key,
                                         std::string_view wanted, const IsValid& is_valid) {
  std::vector<std::string> strings = object.strings_at(key);
  for (const std::string& text : strings) {
    if (!is_valid(text)) object.at(key).reject(fmt::format("\"{}\" is not {}", text, wanted));
  }
  return strings;
}

AffectedVersions read_versions(const JsonInput& input) {
  AffectedVersions versions;
  for (const std::string& tool : input.keys()) {
    if (!is_tool_name(tool)) input.reject(fmt::format("\"{}\" is not a tool's name", tool));
    versions.push_back(
        {tool, checked_strings(input, tool, "an exact version, such as 13.4.92",
                               [&](std::string_view text) { return is_release_of(tool, text); })});
  }
  if (versions.empty()) input.reject("names no component");
  return versions;
}

const NamedMechanism* read_mechanism(const JsonInput& name) {
  const std::span<const NamedMechanism> all = all_mechanisms();
  const auto found = std::ranges::find(all, name.string(), &NamedMechanism::name);
  if (found == all.end()) name.reject(fmt::format("\"{}\" is not a mechanism", name.string()));
  return &*found;
}

Symptom read_symptom(const JsonInput& input, bool is_refusal) {
  input.allow_keys({"files", "kernels", "predicate", "operations", "offsets"});
  Symptom symptom{.files = input.strings_at("files"), .kernels = input.strings_at("kernels")};
  if (const std::optional<JsonInput> name = input.find("predicate")) {
    symptom.predicate = find_predicate(name->string());
    if (symptom.predicate == nullptr ||
        (symptom.predicate->holds_for_input != nullptr) != is_refusal) {
      name->reject(fmt::format("\"{}\" is not a predicate on {}", name->string(),
                               is_refusal ? "refusals" : "findings"));
    }
  } else if (symptom.files.empty() && symptom.kernels.empty()) {
    input.reject(R"(needs "files", "kernels" or a "predicate")");
  }
  if (is_refusal && !symptom.files.empty()) input.reject(R"(a refusal has no "files")");

  const bool takes_lines = symptom.predicate != nullptr && symptom.predicate->takes_lines;
  for (const char* key : {"operations", "offsets"}) {
    if (input.find(key).has_value() != takes_lines) {
      input.reject(fmt::format("this symptom {} \"{}\"", takes_lines ? "needs" : "takes no", key));
    }
  }
  if (!takes_lines) return symptom;
  symptom.arguments.operations = checked_strings(
      input, "operations", "a Tile IR operation",
      [](std::string_view name) { return tileir::find_operation(name) != nullptr; });
  for (const JsonInput& offset : input.at("offsets").nonempty_items()) {
    symptom.arguments.offsets.push_back(offset.number());
  }
  return symptom;
}

Reproducer read_reproducer(const JsonInput& input) {
  input.allow_keys({"source", "kernels", "arch", "artifacts"});
  Reproducer reproducer{.source = input.at("source").string(),
                        .kernels = input.strings_at("kernels"),
                        .artifacts = input.strings_at("artifacts")};
  if (const auto arch = input.find("arch")) reproducer.arch = arch->string();
  return reproducer;
}

void read_affects(const JsonInput& input, Limitation& entry) {
  for (const JsonInput& versions : input.at("affects").nonempty_items()) {
    entry.affects.push_back(read_versions(versions));
    if (std::ranges::count(entry.affects.back(), entry.component, &ToolVersions::tool) == 0) {
      versions.reject(fmt::format("has no version of {}, which is at fault", entry.component));
    }
  }
}

Limitation read_limitation(const JsonInput& input) {
  input.allow_keys({"id", "title", "component", "affects", "modes", "archs", "rules",
                    "refusal_exit_code", "mechanism", "symptom", "cause", "remedy", "reproducer"});
  Limitation entry{
      .id = input.at("id").string(),
      .title = input.at("title").string(),
      .component = input.at("component").string(),
      .archs = checked_strings(input, "archs", "an architecture, such as sm_120", is_arch_name),
      .rules = checked_strings(input, "rules", "a rule",
                               [](std::string_view id) { return find_rule(id) != nullptr; }),
      .cause = input.at("cause").string(),
      .remedy = input.at("remedy").string(),
      .reproducer = read_reproducer(input.at("reproducer"))};
  if (!is_tool_name(entry.component))
    input.at("component").reject("expected a tool's name in lower case, such as ptxas or triton");
  if (const auto name = input.find("mechanism")) entry.mechanism = read_mechanism(*name);
  read_affects(input, entry);
  for (const JsonInput& name : input.at("modes").nonempty_items()) {
    const std::optional<Mode> mode = parse_mode(name.string());
    if (!mode) name.reject("expected none, line or full");
    entry.modes.push_back(*mode);
  }
  if (const auto code = input.find("refusal_exit_code")) {
    entry.refusal_exit_code = static_cast<int>(code->number());
  }
  if (entry.rules.empty() != entry.refusal_exit_code.has_value()) {
    input.reject(R"(needs either "rules" or "refusal_exit_code")");
  }
  entry.symptom = read_symptom(input.at("symptom"), entry.rules.empty());
  return entry;
}

}  // namespace

LimitationTable LimitationTable::built_in() {
  LimitationTable table;
  table.is_just_built_in_ = true;
  return table;
}

const std::vector<Limitation>& LimitationTable::entries() const {
  if (!is_just_built_in_) return entries_;
  static const LimitationTable parsed = within("the built-in limitations", [] {
    LimitationTable table;
    table.add_text({reinterpret_cast<const char*>(kBuiltInTable), sizeof kBuiltInTable});
    return table;
  });
  return parsed.entries_;
}

void LimitationTable::add_file(const std::string& path) {
  const std::string text = read_text_file(path);
  within(path, [&] { add_text(text, path); });
}

std::vector<Limitation>& LimitationTable::own_entries() {
  if (is_just_built_in_) entries_ = entries();
  is_just_built_in_ = false;
  return entries_;
}

void LimitationTable::forbid(std::string_view id) {
  const auto entry = std::ranges::find(own_entries(), id, &Limitation::id);
  if (entry == entries_.end())
    fail("\"{}\" is not a limitation; `plumbline explain` lists them", id);
  entry->is_forbidden = true;
}

void LimitationTable::add_text(std::string_view json, const std::string& path) {
  const JsonInput root = JsonInput::parse(json);
  root.require_schema_version(kLimitationSchemaVersion);
  root.allow_keys({"$schema", "schema_version", "limitations", "extensions"});
  for (const JsonInput& input : root.at("limitations").items()) {
    Limitation entry = read_limitation(input);
    if (find(entry.id) != nullptr || find_rule(entry.id) != nullptr) {
      input.reject(fmt::format("the id \"{}\" is taken", entry.id));
    }
    entry.reproducer.table = path;
    own_entries().push_back(std::move(entry));
  }
  const std::optional<JsonInput> extensions = root.find("extensions");
  for (const JsonInput& input : extensions ? extensions->items() : std::vector<JsonInput>()) {
    input.allow_keys({"id", "affects"});
    const auto entry = std::ranges::find(own_entries(), input.at("id").string(), &Limitation::id);
    if (entry == entries_.end()) input.at("id").reject("no table so far has this limitation");
    read_affects(input, *entry);
  }
}

}  // namespace plumbline
