#include "triage/extension.h"

#include "support/error.h"
#include "support/files.h"
#include "support/json.h"
#include "support/json_output.h"
#include "support/output.h"
#include "support/text.h"

namespace plumbline::triage {
namespace {

Json affects_json(const AffectedVersions& versions) {
  Json json;
  for (const auto& [tool, listed] : versions) json[tool] = listed;
  return json;
}

}  // namespace

std::string table_to_extend(const std::string& path) {
  if (is_standard_output(path) || !has_content_to_lose(path))
    return to_text({{"schema_version", kLimitationSchemaVersion}, {"limitations", Json::array()}},
                   2);
  std::string text = read_text_file(path);
  within(path, [&] {
    const JsonInput root = JsonInput::parse(text);
    root.require_schema_version(kLimitationSchemaVersion);
    root.allow_keys({"$schema", "schema_version", "limitations", "extensions"});
    root.at("limitations").items();
    if (const std::optional<JsonInput> extensions = root.find("extensions")) extensions->items();
  });
  return text;
}

std::string extended_table(const std::string& table, const Audit& audit) {
  Json root = JsonInput::parse(table).raw();
  for (const AuditedEntry& entry : audit.entries) {
    for (const AffectedVersions& versions : entry.additions) {
      const Json extension = {{"id", entry.id}, {"affects", Json::array({affects_json(versions)})}};
      Json& extensions = root["extensions"];
      if (!contains(extensions, extension)) extensions.push_back(extension);
    }
  }
  return to_text(root, 2) + '\n';
}

}  // namespace plumbline::triage
