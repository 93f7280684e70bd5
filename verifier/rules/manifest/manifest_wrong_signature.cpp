#include <algorithm>

#include <fmt/core.h>

#include "rules/rule.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

std::string text_of(std::string_view name, std::string_view type) {
  return type.empty() ? std::string(name) : fmt::format("{}: {}", name, type);
}

void check_parameters(const Function& function, const std::vector<ManifestParameter>& promised,
                      std::string_view place, Findings& findings) {
  const std::vector<const Variable*> actual = function.debug.parameters();
  const auto fits = [](const Variable* variable, const ManifestParameter& parameter) {
    return variable->name == parameter.name &&
           (parameter.type.empty() || plain_name(variable->type) == parameter.type);
  };
  if (std::ranges::equal(actual, promised, fits)) return;
  const bool has_types =
      std::ranges::any_of(promised, [](const ManifestParameter& one) { return !one.type.empty(); });
  findings.push_back(
      {.message = fmt::format(
           "the parameters are ({}), not ({})",
           join(actual, ", ",
                [&](const Variable* one) {
                  return text_of(one->name, has_types ? plain_name(one->type) : "");
                }),
           join(promised, ", ",
                [](const ManifestParameter& one) { return text_of(one.name, one.type); })),
       .promise = place});
}

void check_manifest_wrong_signature(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  if (!capabilities(function).variables) return;
  const std::string declared = function.debug.signature.value_or(Signature()).return_type;
  const std::string actual = declared.empty() ? "void" : declared;
  for (const ManifestKernel* kernel : subject.promises) {
    if (kernel->returns && *kernel->returns != actual) {
      findings.push_back(
          {.message = fmt::format("the return type is {}, not {}", actual, *kernel->returns),
           .promise = kernel->signature_place});
    }
    if (kernel->parameters)
      check_parameters(function, *kernel->parameters, kernel->signature_place, findings);
  }
}

}  // namespace

extern constexpr Rule kManifestWrongSignature = {
    .id = "manifest-wrong-signature",
    .severity = Severity::kError,
    .summary = "A function has the return type and the parameters that the manifest states.",
    .explanation =
        "Parameters are compared in order, by name, and by type where one is given. Types are "
        "written as `plumbline dump` shows them, without typedefs and qualifiers. Only full mode "
        "has variables, so line mode leaves this unchecked. With this a cubin alone can show a "
        "lost parameter.",
    .family = "signature",
    .judge_function = check_manifest_wrong_signature,
};

}  // namespace plumbline::rules
