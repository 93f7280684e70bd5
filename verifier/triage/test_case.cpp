#include "triage/test_case.h"

#include <algorithm>
#include <utility>

#include "readers/read_artifact.h"
#include "support/error.h"
#include "tileir/reader.h"
#include "tileir/writer.h"

namespace plumbline::triage {
namespace {

/// Before 13.3 a hint must name its architecture. For one build that says the same.
void spell_out_default(tileir::Module& module, tileir::Attribute& hints, const std::string& arch) {
  const auto find = [&](std::string_view name) {
    return std::ranges::find_if(hints.keys,
                                [&](tileir::StringId key) { return module.strings[key] == name; });
  };
  const auto fallback = find("default");
  if (hints.kind != tileir::AttributeKind::kHints || fallback == hints.keys.end()) return;
  if (find(arch) != hints.keys.end()) fail("it has hints both for {} and by default", arch);
  *fallback = module.strings.add(arch);
}

}  // namespace

TestCase test_case_of(const std::string& name, std::vector<std::string> contents) {
  TestCase test_case{name, std::move(contents)};
  for (const std::string& bytes : test_case.contents)
    test_case.artifacts.push_back(read_artifact(name, bytes, {}));
  return test_case;
}

std::vector<const Artifact*> TestCase::artifact_list() const {
  std::vector<const Artifact*> list;
  list.reserve(artifacts.size());
  for (const Artifact& artifact : artifacts) list.push_back(&artifact);
  return list;
}

std::string in_older_version(std::string_view bytecode, tileir::Version version,
                             const std::string& arch) {
  tileir::ReadModule read = tileir::read_module(bytecode);
  if (!read.irregularities.empty())
    fail("rewriting would hide that {}", read.irregularities.front().detail);
  tileir::Module& module = read.module;
  module.version = version;
  if (version >= tileir::kV13_3) return tileir::write_module(module);

  module.producer.reset();
  const std::string plain_arch(without_arch_suffix(arch));
  for (tileir::Function& function : module.functions) {
    if (function.hints) spell_out_default(module, *function.hints, plain_arch);
    tileir::walk(function.body, [&](tileir::Operation& operation) {
      for (tileir::Field& field : operation.fields) {
        if (auto* hints = std::get_if<tileir::Attribute>(&field))
          spell_out_default(module, *hints, plain_arch);
      }
    });
  }
  return tileir::write_module(module);
}

}  // namespace plumbline::triage
