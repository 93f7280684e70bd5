#include "triage/collect.h"

#include <algorithm>
#include <array>
#include <set>

#include "folders/caches.h"
#include "folders/grouping.h"
#include "folders/survey.h"
#include "gate/inputs.h"
#include "readers/containers/host_file.h"
#include "readers/ptx/ptx_reader.h"
#include "readers/read_file.h"
#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace plumbline::triage {
namespace {

/// The driver has these.
constexpr auto kSystemCalls =
    std::to_array<std::string_view>({"vprintf", "malloc", "free", "__assertfail"});

bool needs_a_linker(const TestCase& test_case) {
  if (test_case.stage() == Stage::kBytecode) return false;
  bool has_kernel = false;
  for (const Artifact& artifact : test_case.artifacts) {
    const folders::Synopsis synopsis = folders::synopsis_of(artifact);
    has_kernel = has_kernel || synopsis.has_kernel;
    const auto is_foreign = [](const std::string& callee) {
      return !contains(kSystemCalls, callee);
    };
    if (artifact.stage == Stage::kPtx && std::ranges::any_of(synopsis.callees, is_foreign))
      return true;
  }
  return !has_kernel;
}

/// libnvvm drops a module's inline functions unless one before it calls them.
void put_callers_first(std::vector<TestCase>& modules) {
  std::map<std::string, folders::Synopsis> synopses;
  for (const TestCase& module : modules)
    synopses.emplace(module.name, folders::synopsis_of(module.artifacts.front()));
  for (auto next = modules.begin(); next != modules.end(); ++next) {
    const auto is_uncalled = [&](const TestCase& module) {
      return std::none_of(next, modules.end(), [&](const TestCase& other) {
        return std::ranges::any_of(synopses[module.name].definitions, [&](const auto& one) {
          return contains(synopses[other.name].callees, one.symbol);
        });
      });
    };
    const auto uncalled = std::find_if(next, modules.end(), is_uncalled);
    if (uncalled != modules.end()) std::rotate(next, uncalled, uncalled + 1);
  }
}

/// The images of a file, but for its cubins.
std::vector<TestCase> images_in(const std::string& path) {
  const MappedFile file(path, kBinaryFileLimit);
  const containers::Listing listing = containers::list_images(path, file.bytes(), {});
  require_readable(path, listing);
  std::vector<TestCase> found;
  for (const containers::Image& image : listing.images) {
    if (image.content.kind == containers::FatbinEntry::Kind::kCubin) continue;
    containers::FatbinEntry::Buffer buffer;
    std::string_view bytes = within(image.place, [&] { return image.content.unpack(buffer); });
    if (containers::is_elf(bytes)) continue;
    // ptxas refuses the zeros that end a fatbin's PTX, and NVRTC's.
    if (is_ptx(bytes)) bytes = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
    found.push_back(
        test_case_of(image.member.empty() ? path : fmt::format("{} ({})", path, image.member),
                     {std::string(bytes)}));
    if (!image.member.empty() && found.back().artifacts.front().functions.empty()) found.pop_back();
  }
  return found;
}

class CaseCollector {
 public:
  CaseCollector(const CheckOptions& options, bool only_ptxas)
      : options_(options), only_ptxas_(only_ptxas) {}

  Collection collect() && {
    folders::Survey survey = folders::survey(options_.files, options_.jobs, {});
    all_ = {{},
            std::move(survey.generated_sources),
            std::move(survey.passed_over),
            std::move(survey.errors)};
    add_files(survey.given_files);
    for (const folders::FoundBuild& build : survey.builds) {
      try {
        add_build(build);
      } catch (const Error& error) {
        all_.errors.emplace_back(error.what());
      }
    }
    if (all_.test_cases.empty() && !all_.errors.empty()) fail("{}", all_.errors.front());
    if (all_.test_cases.empty() && !options_.files.empty()) {
      fail(
          "{}: triage assembles its inputs, so it takes LLVM IR, bytecode or PTX, or a file that "
          "holds PTX, and no cubin alone",
          abbreviate(join(options_.files, ", "), 200));
    }
    return std::move(all_);
  }

 private:
  void add(TestCase test_case) {
    test_case.goes_to_cubin = true;
    test_case.is_relocatable = needs_a_linker(test_case);
    all_.test_cases.push_back(std::move(test_case));
  }

  /// An object, its archive and their program have the same PTX.
  void add_unless_known(TestCase test_case) {
    const std::vector<std::string_view> parts(test_case.contents.begin(), test_case.contents.end());
    if (known_.insert(digest_of(parts)).second) add(std::move(test_case));
  }

  /// Named after the first, which has a kernel if any has.
  static TestCase joined(std::vector<TestCase> modules) {
    put_callers_first(modules);
    std::ranges::stable_partition(modules, [](const TestCase& one) {
      return std::ranges::any_of(one.artifacts.front().functions, &Function::is_kernel);
    });
    TestCase whole = std::move(modules.front());
    for (TestCase& module : std::span(modules).subspan(1)) {
      whole.contents.push_back(std::move(module.contents.front()));
      whole.artifacts.push_back(std::move(module.artifacts.front()));
    }
    return whole;
  }

  void pass_over(const std::string& path) {
    all_.passed_over.push_back(
        {Gap::kNothingToAssemble, path, "it holds no bytecode, LLVM IR or PTX"});
  }

  void add_files(const std::vector<std::string>& files) {
    std::set<std::string_view> seen;
    std::vector<folders::Synopsis> modules;
    for (const std::string& path : files) {
      if (!seen.insert(path).second) continue;
      std::vector<TestCase> images = images_in(path);
      if (images.empty()) pass_over(path);
      for (TestCase& image : images) {
        if (image.name != path) {
          add_unless_known(std::move(image));
        } else if (image.stage() == Stage::kLlvmIr) {
          modules.push_back(folders::synopsis_of(image.artifacts.front()));
        } else {
          add(std::move(image));
        }
      }
    }
    for (const folders::FoundBuild& build : folders::group_stages(modules)) {
      std::vector<TestCase> parts;
      for (const std::string& path : build.files)
        std::ranges::move(images_in(path), std::back_inserter(parts));
      add(joined(std::move(parts)));
    }
  }

  void add_build(const folders::FoundBuild& build) {
    const BuildInputs whole = read_build(build.files, {});
    if (std::ranges::all_of(whole.artifacts,
                            [](const Artifact& one) { return one.functions.empty(); }))
      return;
    if (folders::may_lack_debug_info(build) && whole.artifacts.back().mode == Mode::kNone)
      return all_.passed_over.push_back(
          {Gap::kEntryUnlocated, build.files.back(), "it has no debug information"});
    std::map<Stage, std::vector<TestCase>> by_stage;
    for (const std::string& path : build.files) {
      for (TestCase& image : images_in(path)) {
        // libnvvm reads only its own dialect of LLVM IR.
        const std::optional<ModuleMetadata>& module = image.artifacts.front().module;
        if (image.stage() == Stage::kPtx || (!only_ptxas_ && (!module || module->is_for_nvvm)))
          by_stage[image.stage()].push_back(std::move(image));
      }
    }
    if (by_stage.empty()) return pass_over(build.files.back());
    std::vector<TestCase> earliest = std::move(by_stage.begin()->second);
    if (earliest.front().stage() == Stage::kLlvmIr) {
      TestCase program = joined(std::exchange(earliest, {}));
      earliest.push_back(std::move(program));
    }
    for (TestCase& test_case : earliest) {
      if (test_case.stage() == Stage::kLlvmIr) test_case.arch = whole.artifacts.back().arch;
      test_case.makers =
          folders::makers_of(build, whole.artifacts, stated_provenance(options_.made_by));
      if (test_case.stage() != Stage::kPtx) test_case.makers->assembler = {};
      add_unless_known(std::move(test_case));
    }
  }

  const CheckOptions& options_;
  bool only_ptxas_;
  Collection all_;
  std::set<std::string> known_;
};

}  // namespace

Collection collect_test_cases(const CheckOptions& options, bool only_ptxas) {
  return CaseCollector(options, only_ptxas).collect();
}

}  // namespace plumbline::triage
