#include "cli/config.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include <toml++/toml.h>

#include "cli/toml_limit.h"
#include "gate/severities.h"
#include "source/repository.h"
#include "support/banner.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace plumbline::cli {
namespace {

namespace fs = std::filesystem;

enum class Kind : uint8_t { kFlag, kWord, kPath, kToolchain };

struct Key {
  std::string_view name;
  Kind kind;
};

// The file may come with a stranger's pull request, so no key names an output or a program to run.
constexpr auto kKeys = std::to_array<Key>({
    {"arch", Kind::kWord},
    {"baseline", Kind::kPath},
    {"cross-check", Kind::kFlag},
    {"exclude", Kind::kWord},
    {"fail-on", Kind::kWord},
    {"forbid-limitation", Kind::kWord},
    {"install", Kind::kFlag},
    {"kernel", Kind::kWord},
    {"limitations", Kind::kPath},
    {"made-by", Kind::kWord},
    {"manifest", Kind::kPath},
    {"mode", Kind::kWord},
    {"no-limitations", Kind::kFlag},
    {"source-root", Kind::kPath},
    {"toolchain", Kind::kToolchain},
});

bool names_only_versions(std::string_view toolchain) {
  return toolchain == "all" ||
         std::ranges::all_of(split(toolchain, ','), [](std::string_view part) {
           return part.find('/') == std::string_view::npos &&
                  is_exact_version(part.substr(part.find('=') + 1));
         });
}

std::string text_of(const toml::node& node) {
  const std::optional<std::string> text = node.value_exact<std::string>();
  if (!text || text->empty()) fail("must be a string, and not empty");
  return *text;
}

std::vector<std::string> values_of(Kind kind, const toml::node& node, const std::string& folder) {
  if (kind == Kind::kFlag) {
    if (!node.is_boolean()) fail("must be true or false");
    return {node.value_or(false) ? "true" : "false"};
  }
  std::vector<std::string> values;
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) values.push_back(text_of(item));
    if (values.empty()) fail("the list is empty");
  } else {
    values.push_back(text_of(node));
  }
  for (std::string& value : values) {
    if (kind == Kind::kPath) value = path_under(folder, value);
    if (kind == Kind::kToolchain && !names_only_versions(value))
      fail("\"{}\" is not a release or a mix; give a path on the command line", value);
  }
  return values;
}

template <typename Read>
void for_each_key(const toml::table& table, const Read& read) {
  for (const auto& entry : table) {
    const std::string name(entry.first.str());
    within(fmt::format("line {}: {}", entry.first.source().begin.line, name),
           [&] { read(name, entry.second); });
  }
}

Config read_tables(const toml::table& root, std::string_view command, const std::string& folder) {
  for_each_key(root, [](const std::string& name, const toml::node& node) {
    if (!node.is_table() || (name != "check" && name != "triage" && name != "rules"))
      fail("is not one of the tables [check], [triage] and [rules]");
  });
  Config config;
  if (const toml::table* rules = root["rules"].as_table()) {
    for_each_key(*rules, [&](const std::string& name, const toml::node& node) {
      require_severity(name, config.severities[name] = text_of(node));
    });
  }
  if (const toml::table* options = root[command].as_table()) {
    for_each_key(*options, [&](const std::string& name, const toml::node& node) {
      const auto* key = std::ranges::find(kKeys, name, &Key::name);
      if (key == kKeys.end()) fail("is not one of {}", join(kKeys, ", ", &Key::name));
      config.options[name] = values_of(key->kind, node, folder);
    });
  }
  return config;
}

}  // namespace

std::optional<std::string> find_config() {
  const fs::path root = repository_root();
  for (fs::path folder;; folder /= "..") {
    std::error_code ignored;
    if (fs::exists(fs::symlink_status(folder / kConfigName, ignored))) return folder / kConfigName;
    if (fs::equivalent(folder / ".", root, ignored) || ignored) return std::nullopt;
  }
}

Config read_config(const std::string& path, std::string_view command) {
  const std::string text = read_text_file(path, kMebibyte);
  return within(path, [&] {
    require_shallow_toml(text);
    try {
      return read_tables(toml::parse(text), command, fs::path(path).parent_path());
    } catch (const toml::parse_error& error) {
      fail("line {}: {}", error.source().begin.line, error.description());
    }
  });
}

}  // namespace plumbline::cli
