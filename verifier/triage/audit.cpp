#include "triage/audit.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "rules/rule.h"
#include "support/error.h"
#include "support/files.h"
#include "support/json_output.h"
#include "support/text.h"
#include "toolchain/releases.h"
#include "triage/probes.h"

namespace plumbline::triage {
namespace {

struct StoredFile {
  std::string_view name;
  std::string_view bytes;
};

/// limitations/reproducers/, which the build embeds.
constexpr auto kStoredFiles = std::to_array<StoredFile>({
#include "reproducers.inc"
});

std::string content_of(const std::string& name, const std::string& table) {
  if (const auto probe = std::ranges::find(built_in_probes(), name, &TestCase::name);
      probe != built_in_probes().end())
    return probe->contents.front();
  if (!table.empty())
    return std::string(
        MappedFile(path_under(std::filesystem::path(table).parent_path().string(), name),
                   kBinaryFileLimit)
            .bytes());
  const auto* stored = std::ranges::find(kStoredFiles, name, &StoredFile::name);
  if (stored == kStoredFiles.end()) fail("{} is not built in", name);
  return std::string(stored->bytes);
}

/// Each by itself, but for a linker, which needs them together.
std::vector<TestCase> reproducers_of(const Limitation& entry) {
  const Reproducer& reproducer = entry.reproducer;
  std::vector<TestCase> test_cases;
  std::vector<std::string> together;
  for (const std::string& name :
       reproducer.artifacts.empty() ? std::vector{reproducer.source} : reproducer.artifacts) {
    together.push_back(content_of(name, reproducer.table));
    test_cases.push_back(test_case_of(name, {together.back()}));
    test_cases.back().is_unoptimised = reproducer.table.empty();
    if (test_cases.back().stage() == Stage::kCubin) fail("{}: a cubin cannot be replayed", name);
  }
  if (entry.component != to_string(Component::kNvlink)) return test_cases;
  test_cases.clear();
  test_cases.push_back(test_case_of(entry.id, std::move(together)));
  return test_cases;
}

bool shows_only_in_a_run(const Limitation& entry) {
  return !entry.rules.empty() && std::ranges::all_of(entry.rules, is_from_run);
}

enum class ReplayResult : uint8_t { kNoEvidence, kAbsent, kShows };

struct Replay {
  const Limitation* entry;
  const std::vector<TestCase>* test_cases;
  const Toolchain* toolchain;
  ReplayResult result = ReplayResult::kNoEvidence;
  std::string obstacle;
};

bool can_replay(const Toolchain& toolchain, const TestCase& test_case) {
  const Component first =
      test_case.stage() == Stage::kLlvmIr ? Component::kLibnvvm : Component::kPtxas;
  return !toolchain
              .fingerprint()[test_case.stage() == Stage::kBytecode ? Component::kTileiras : first]
              .empty();
}

ReplayResult result_of(const Outcome& outcome, const Limitation& entry) {
  // With every source line lost, any other fault may seem to show, or seem not to.
  const Predicate* predicate = entry.symptom.predicate;
  if (outcome.shows(kTotalLoss) && predicate != nullptr && predicate->name != kTotalLoss)
    return ReplayResult::kNoEvidence;
  if (outcome.cell.limitation ||
      std::ranges::count(outcome.report.findings, entry.id, &ReportFinding::limitation) > 0)
    return ReplayResult::kShows;
  return outcome.has_run() ? ReplayResult::kAbsent : ReplayResult::kNoEvidence;
}

std::string arch_for(const Limitation& entry, const TestCase& test_case) {
  // Beside bytecode, PTX is there for the assemblers that are older than its architecture.
  const auto is_bytecode = [](const std::string& name) { return name.ends_with(".tileirbc"); };
  if (test_case.stage() == Stage::kPtx &&
      std::ranges::any_of(entry.reproducer.artifacts, is_bytecode))
    return test_case.artifacts.front().arch;
  if (!entry.reproducer.arch.empty()) return entry.reproducer.arch;
  return std::string(entry.archs.empty() ? kDefaultArch : entry.archs.front());
}

void replay(const Runner& runner, const LimitationTable& table, Replay& replayed) {
  const Limitation& entry = *replayed.entry;
  const Settings settings{.limitations = table.to_replay(entry), .classifies = true};
  size_t runs = 0;
  size_t clean_runs = 0;
  for (const TestCase& test_case : *replayed.test_cases) {
    if (!can_replay(*replayed.toolchain, test_case)) continue;
    for (const Mode mode : entry.modes) {
      // PTX and LLVM IR have been made for one mode.
      if (test_case.stage() != Stage::kBytecode && test_case.artifacts.front().mode != mode)
        continue;
      const Outcome outcome =
          runner.run({test_case, *replayed.toolchain, arch_for(entry, test_case), mode}, settings);
      const ReplayResult result = result_of(outcome, entry);
      if (result == ReplayResult::kShows) {
        replayed.result = result;
        return;
      }
      if (!outcome.has_run()) replayed.obstacle = outcome.cell.reason;
      ++runs;
      if (result == ReplayResult::kAbsent) ++clean_runs;
    }
  }
  if (runs == 0) replayed.obstacle = "it has no reproducer for these components and its modes";
  if (runs > 0 && runs == clean_runs) replayed.result = ReplayResult::kAbsent;
}

void record(const Replay& replayed, AuditedEntry& audited) {
  Fingerprint versions = replayed.toolchain->fingerprint();
  // They come in one package, which for CUDA 12 has no nvlink.
  if (!versions[Component::kPtxas].starts_with("12."))
    versions[Component::kNvlink] = versions[Component::kPtxas];
  const bool is_listed = replayed.entry->lists({versions});
  const std::string& name = replayed.toolchain->name();
  if (replayed.result == ReplayResult::kShows) {
    (is_listed ? audited.confirmed : audited.missed).push_back(name);
    const std::optional<AffectedVersions> item = replayed.entry->item_for({versions});
    if (!is_listed && item) add_once(audited.additions, *item);
  } else if (is_listed && replayed.result == ReplayResult::kAbsent) {
    audited.no_longer_shows.push_back(name);
  } else if (is_listed && !replayed.obstacle.empty()) {
    audited.gaps.push_back(fmt::format("{}: {}", name, replayed.obstacle));
  }
}

}  // namespace

Verdict Audit::verdict() const {
  if (std::ranges::any_of(entries, [](const AuditedEntry& entry) {
        return !entry.no_longer_shows.empty() || !entry.missed.empty();
      }))
    return Verdict::kFail;
  return std::ranges::all_of(entries, [](const AuditedEntry& entry) { return entry.gaps.empty(); })
             ? Verdict::kPass
             : Verdict::kError;
}

Audit run_audit(const TriageOptions& options) {
  LimitationTable table =
      options.check.no_limitations ? LimitationTable() : LimitationTable::built_in();
  for (const std::string& path : options.check.limitation_files) table.add_file(path);
  if (table.entries().empty()) fail("there is no limitation to audit");
  const std::vector<Toolchain> toolchains = ready_toolchains(options);

  Audit audit;
  std::vector<std::vector<TestCase>> test_cases(table.entries().size());
  std::vector<Replay> replays;
  for (const Limitation& entry : table.entries()) {
    std::vector<TestCase>& own = test_cases[audit.entries.size()];
    AuditedEntry& audited = audit.entries.emplace_back(AuditedEntry{entry.id});
    // The front end of nvcc and NVRTC has the version of libnvvm, but is not a part of it.
    const bool needs_nvcc = entry.reproducer.table.empty() && entry.reproducer.artifacts.empty() &&
                            entry.reproducer.source.ends_with(".cu");
    if (!parse_component(entry.component) || needs_nvcc) {
      audited.front_end = parse_component(entry.component) ? "nvcc" : entry.component;
      continue;
    }
    audited.needs_run = shows_only_in_a_run(entry);
    if (audited.needs_run) continue;
    try {
      own = reproducers_of(entry);
    } catch (const Error& error) {
      audited.gaps.emplace_back(error.what());
    }
    for (const Toolchain& toolchain : toolchains) {
      if (!own.empty()) replays.push_back({&entry, &own, &toolchain});
    }
  }
  const Runner runner = options.runner();
  run_with_progress(options, replays.size(),
                    [&](size_t index) { replay(runner, table, replays[index]); });
  for (const Replay& replayed : replays)
    record(replayed, audit.entries[replayed.entry - table.entries().data()]);
  return audit;
}

std::string audit_text(const Audit& audit) {
  std::string text;
  for (const AuditedEntry& entry : audit.entries) {
    std::vector<std::string> facts;
    const auto add = [&](std::string_view label, const std::vector<std::string>& items) {
      if (!items.empty()) facts.push_back(fmt::format("{} {}", label, join(items, " ")));
    };
    add("NO LONGER SHOWS on", entry.no_longer_shows);
    add("MISSES", entry.missed);
    add("NOT REPLAYED:", entry.gaps);
    add("shows on", entry.confirmed);
    if (!entry.front_end.empty())
      facts.push_back(fmt::format("a fault of {}, which an audit does not run", entry.front_end));
    if (entry.needs_run) facts.emplace_back("only `step` shows it, which an audit does not run");
    text += printable(
                fmt::format("{}: {}", entry.id,
                            facts.empty() ? "rightly shows on none of these" : join(facts, "; "))) +
            '\n';
  }
  const Verdict verdict = audit.verdict();
  if (verdict == Verdict::kError) return text + "COULD NOT CHECK\n";
  return text + (verdict == Verdict::kPass ? "PASS\n" : "FAIL\n");
}

std::string audit_json(const Audit& audit) {
  const auto entry_json = [](const AuditedEntry& entry) {
    return Json{{"id", entry.id},
                {"confirmed", entry.confirmed},
                {"no_longer_shows", entry.no_longer_shows},
                {"missed", entry.missed},
                {"not_replayed", entry.gaps},
                {"needs_front_end", entry.front_end.empty() ? Json() : Json(entry.front_end)},
                {"needs_run", entry.needs_run}};
  };
  return to_text({{"schema_version", kReportSchemaVersion},
                  {"verdict", to_string(audit.verdict())},
                  {"entries", json_array(audit.entries, entry_json)}},
                 2) +
         '\n';
}

}  // namespace plumbline::triage
