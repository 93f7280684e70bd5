#include "cli/commands.h"
#include "cli/overwrite.h"
#include "report/render.h"
#include "support/error.h"
#include "support/output.h"
#include "support/text.h"
#include "toolchain/cache.h"
#include "toolchain/discover.h"
#include "toolchain/releases.h"
#include "toolchain/toolchain.h"

namespace plumbline::cli {
namespace {

std::string components_text(const Toolchain& toolchain, std::string_view indent) {
  const PerComponent<std::string> files = toolchain.files();
  return join(kComponents, "", [&](Component component) {
    const std::string& version = toolchain.fingerprint()[component];
    return std::string(indent) +
           printable(trim(fmt::format("{} {}  {}", to_string(component),
                                      version.empty() ? "unknown" : version, files[component]))) +
           '\n';
  });
}

std::string found_text(const FoundAssembler& found) {
  std::string text = printable(fmt::format("{} ({})", found.path, found.found_by)) + '\n';
  try {
    const Toolchain toolchain(found.path);
    text += components_text(toolchain, "  ");
    const Fingerprint own = parse_versions(toolchain.fingerprint()[Component::kTileiras]);
    for (const Component foreign : foreign_components(toolchain.fingerprint())) {
      text += fmt::format("  warning: a mix; its own {} is {}\n", to_string(foreign), own[foreign]);
    }
  } catch (const Error& error) {
    text += "  " + printable(error.what()) + '\n';
  }
  return text;
}

}  // namespace

int run_toolchain_list() {
  std::string text = fmt::format("{:<10}{:<10}{}\n", "release", "libnvvm", "ptxas");
  for (const Release& release : known_releases()) {
    text +=
        fmt::format("{:<10}{:<10}{:<10}{}\n", release.tileiras, release.libnvvm, release.ptxas,
                    Toolchain(std::string(release.tileiras)).is_installed() ? "installed" : "-");
  }
  text += fmt::format("\nIn {}:\n", printable(cache_directory()));
  for (const Component component : kComponents) {
    const std::string versions = join(cached_versions(component), " ");
    text += fmt::format("{:<10}{}\n", to_string(component), versions.empty() ? "none" : versions);
  }
  const std::string found = join(assemblers_on_this_machine(), "", found_text);
  emit("", text + "\nOn this machine:\n" + (found.empty() ? "none\n" : found));
  return kPassed;
}

int run_toolchain_install(const std::vector<std::string>& names) {
  // A mistake in any name is told before the first download.
  std::vector<Toolchain> toolchains;
  for (const std::string& name : with_all_releases(names)) {
    within("toolchain " + name,
           [&] { (name.find('=') < name.find(',') ? parse_components : parse_versions)(name); });
    toolchains.emplace_back(name);
  }
  for (const Toolchain& toolchain : toolchains) {
    toolchain.install();
    emit("", fmt::format("installed: {}\n", describe(toolchain.fingerprint())));
  }
  return kPassed;
}

int run_toolchain_fingerprint(const std::string& name, const Output& output) {
  require_replaceable(output.path, {.toolchain = name});
  const Toolchain toolchain(name);
  toolchain.require_installed();
  emit(output.path, output.format == "json"
                        ? render_json(toolchain.fingerprint(), toolchain.files())
                        : components_text(toolchain, ""));
  return kPassed;
}

}  // namespace plumbline::cli
