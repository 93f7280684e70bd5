// Which versions an entry is in force for.
#include <algorithm>

#include <fmt/core.h>

#include "limitations/limitation.h"
#include "support/banner.h"
#include "support/text.h"

namespace plumbline {
namespace {

std::string quoted_for_shell(const std::string& text) {
  return '\'' + replace_all(text, "'", R"('\'')") + '\'';
}

std::string audit_command(const Limitation& entry, Fingerprint versions) {
  // nvlink comes with the ptxas of its version.
  if (entry.component == to_string(Component::kNvlink))
    versions[Component::kPtxas] = versions[Component::kNvlink];
  std::vector<std::string> parts;
  for (const Component each : kComponents) {
    if (!is_exact_version(versions[each])) continue;
    parts.push_back(each == Component::kTileiras
                        ? versions[each]
                        : fmt::format("{}={}", to_string(each), versions[each]));
  }
  const std::string& table = entry.reproducer.table;
  return fmt::format(
      "plumbline triage --audit --install --toolchain {}{} --extend more-limitations.json",
      join(parts, ","), table.empty() ? "" : " --limitations=" + quoted_for_shell(table));
}

}  // namespace

bool Limitation::lists(const Provenance& provenance) const {
  return std::ranges::any_of(affects, [&](const AffectedVersions& item) {
    return std::ranges::all_of(item, [&](const ToolVersions& one) {
      return contains(one.versions, provenance.version_of(one.tool));
    });
  });
}

std::optional<AffectedVersions> Limitation::item_for(const Provenance& provenance) const {
  AffectedVersions item;
  for (const AffectedVersions& listed : affects) {
    for (const ToolVersions& one : listed) {
      const std::string version = provenance.version_of(one.tool);
      if (!is_release_of(one.tool, version)) return std::nullopt;
      add_once(item, {one.tool, {version}});
    }
  }
  return item;
}

std::string command_to_go_on(const Limitation& entry, const Provenance& provenance) {
  if (provenance.version_of(entry.component).empty())
    return fmt::format("plumbline check --made-by {}=VERSION FILE...", entry.component);
  if (parse_component(entry.component)) return audit_command(entry, provenance.assembler);
  const std::string& table = entry.reproducer.table;
  return table.empty() ? "plumbline explain " + entry.id
                       : fmt::format("plumbline explain --limitations={} -- {}",
                                     quoted_for_shell(table), quoted_for_shell(entry.id));
}

}  // namespace plumbline
