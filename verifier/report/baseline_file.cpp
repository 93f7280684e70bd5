#include <map>

#include <fmt/core.h>

#include "report/baseline.h"
#include "support/error.h"
#include "support/files.h"
#include "support/json.h"
#include "support/json_output.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// A limitation may waive thousands, which nobody reviews, so they share a line.
std::vector<Json> items_of_entries(const std::vector<const BaselineEntry*>& entries) {
  std::vector<Json> items;
  std::map<std::string, std::vector<std::string>> waived;
  for (const BaselineEntry* entry : entries) {
    if (entry->kind == BaselineEntry::Kind::kWaived) {
      waived[entry->id].push_back(entry->key);
    } else if (entry->kind == BaselineEntry::Kind::kGap) {
      items.push_back({{"gap", entry->id}, {"what", entry->text}, {"key", entry->key}});
    } else if (entry->kind == BaselineEntry::Kind::kFinding) {
      items.push_back({{"rule", entry->id},
                       {"message", entry->text},
                       {"function", or_null(entry->function)},
                       {"key", entry->key}});
    }
  }
  for (const auto& [id, keys] : waived) items.push_back({{"limitation", id}, {"keys", keys}});
  return items;
}

std::string text_of_entries(const std::vector<const BaselineEntry*>& entries,
                            std::string_view indent) {
  const std::string lines = join(items_of_entries(entries), ",", [&](const Json& item) {
    return fmt::format("\n{}  {}", indent, to_text(item, -1));
  });
  return lines.empty() ? "[]" : fmt::format("[{}\n{}]", lines, indent);
}

std::optional<std::string> string_unless_null(const JsonInput& input) {
  return input.raw().is_null() ? std::nullopt : std::optional(input.string());
}

void read_entries(const JsonInput& list, std::optional<size_t> image, Baseline& baseline) {
  using enum BaselineEntry::Kind;
  for (const JsonInput& item : list.items()) {
    if (const std::optional<JsonInput> limitation = item.find("limitation")) {
      item.allow_keys({"limitation", "keys"});
      for (const JsonInput& key : item.at("keys").items())
        baseline.entries.push_back({kWaived, key.string(), image, limitation->string()});
      continue;
    }
    const std::string key = item.at("key").string();
    if (const std::optional<JsonInput> gap = item.find("gap")) {
      item.allow_keys({"gap", "what", "key"});
      baseline.entries.push_back({kGap, key, image, gap->string(), item.at("what").string()});
    } else {
      item.allow_keys({"rule", "message", "function", "key"});
      baseline.entries.push_back({kFinding, key, image, item.at("rule").string(),
                                  item.at("message").string(),
                                  string_unless_null(item.at("function")), key});
    }
  }
}

Baseline read_compact_baseline(const JsonInput& root) {
  root.require_schema_version(kBaselineSchemaVersion);
  root.allow_keys({"$schema", "schema_version", "known", "images"});
  Baseline baseline;
  read_entries(root.at("known"), std::nullopt, baseline);
  for (const JsonInput& image : root.at("images").items()) {
    image.allow_keys({"path", "member", "build", "first_function", "known"});
    read_entries(image.at("known"), baseline.images.size(), baseline);
    baseline.images.push_back({image.at("path").string(),
                               string_unless_null(image.at("member")).value_or(""),
                               image.at("build").string(), image.at("first_function").string()});
  }
  return baseline;
}

}  // namespace

std::string write_baseline(const Baseline& baseline) {
  std::map<std::optional<size_t>, std::vector<const BaselineEntry*>> by_image;
  for (const BaselineEntry& entry : baseline.entries) by_image[entry.image].push_back(&entry);
  size_t index = 0;
  const std::string images = join(baseline.images, ",", [&](const BaselineImage& image) {
    std::string fields = to_text({{"path", image.path},
                                  {"member", null_if_empty(image.member)},
                                  {"build", image.build},
                                  {"first_function", image.first_function}},
                                 -1);
    fields.pop_back();
    return fmt::format("\n    {},\"known\":{}}}", fields,
                       text_of_entries(by_image[index++], "    "));
  });
  return fmt::format(
      "{{\n  \"schema_version\": {},\n  \"known\": {},\n  \"images\": [{}\n  ]\n}}\n",
      kBaselineSchemaVersion, text_of_entries(by_image[std::nullopt], "  "), images);
}

Baseline read_baseline_file(const std::string& path) {
  const std::string json = read_text_file(path, kBinaryFileLimit);
  return within(path, [&] {
    const JsonInput root = JsonInput::parse(json);
    return root.find("images") ? read_compact_baseline(root) : baseline_of(read_report(root));
  });
}

}  // namespace plumbline
