#include "cli/commands.h"
#include "report/report.h"
#include "support/error.h"
#include "support/output.h"
#include "support/text.h"
#include "toolchain/cache.h"
#include "toolchain/releases.h"
#include "toolchain/toolchain.h"

namespace plumbline::cli {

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
  emit("", text);
  return kPassed;
}

int run_toolchain_install(const std::vector<std::string>& names) {
  // A mistake in any name is told before the first download.
  for (const std::string& name : names) within("toolchain " + name, [&] { parse_versions(name); });
  for (const std::string& name : names) {
    const Toolchain toolchain(name);
    toolchain.install();
    emit("", fmt::format("installed: {}\n", describe(toolchain.fingerprint())));
  }
  return kPassed;
}

int run_toolchain_fingerprint(const std::string& name, const Output& output) {
  const Toolchain toolchain(name);
  toolchain.require_installed();
  const PerComponent<std::string> files = toolchain.files();
  if (output.format == "json") {
    emit(output.path, render_json(toolchain.fingerprint(), files));
    return kPassed;
  }
  std::string text;
  for (const Component component : kComponents) {
    const std::string& version = toolchain.fingerprint()[component];
    text += printable(trim(fmt::format("{} {}  {}", to_string(component),
                                       version.empty() ? "unknown" : version, files[component]))) +
            '\n';
  }
  emit(output.path, text);
  return kPassed;
}

}  // namespace plumbline::cli
