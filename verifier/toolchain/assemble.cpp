// How a Toolchain runs its programs.
#include <algorithm>
#include <cstring>
#include <filesystem>

#include "support/error.h"
#include "support/files.h"
#include "toolchain/detection.h"
#include "toolchain/time_limit.h"
#include "toolchain/toolchain.h"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kKeepingPtxas = R"(#!/bin/sh
for argument; do
  case $argument in *.ptx) cp -- "$argument" "$TMPDIR/kept";; esac
done
exec "$PLUMBLINE_REAL_PTXAS" "$@"
)";

std::optional<std::string> read_if_there(const fs::path& path) {
  if (!fs::exists(path)) return std::nullopt;
  return std::string(MappedFile(path, kBinaryFileLimit).bytes());
}

Command command_in(const TemporaryDirectory& work, const std::string& program,
                   std::vector<std::string> arguments, const AssemblyRequest& request) {
  arguments.insert(arguments.begin(), program);
  return {.arguments = std::move(arguments),
          .time_limit = request.time_limit ? *request.time_limit : time_limit(kAssemblyTimeLimit),
          .environment = {{"TMPDIR", work.path()}}};
}

/// A root made of links gives any mix, whatever CUDA this machine has.
void make_root(const fs::path& root, const PerComponent<std::string>& files, bool keeps_ptx,
               Command& command) {
  for (const Component component : kComponents) {
    if (files[component].empty()) fail("its {} was not found", to_string(component));
  }
  fs::create_directory(root / "lib");
  fs::create_directory(root / "bin");
  fs::create_symlink(fs::absolute(files[Component::kLibnvvm]), root / "lib/libnvvm.so.4");
  const fs::path ptxas = fs::absolute(files[Component::kPtxas]);
  if (keeps_ptx) {
    write_scratch(root / "bin/ptxas", kKeepingPtxas);
    fs::permissions(root / "bin/ptxas", fs::perms::owner_all);
    command.environment["PLUMBLINE_REAL_PTXAS"] = ptxas;
  } else {
    fs::create_symlink(ptxas, root / "bin/ptxas");
  }
  for (const char* variable : kRootVariables) command.environment[variable] = root;
}

}  // namespace

void Toolchain::require_to_read(const std::string& bytecode_version) const {
  const std::string& version = fingerprint_[Component::kTileiras];
  if (version.empty()) fail("the toolchain {} has no tileiras to assemble it", name_);
  // 13.2 answers newer bytecode with "invalid GPU architecture".
  if (strverscmp(bytecode_version.c_str(), version.c_str()) > 0)
    fail("bytecode version {} is newer than tileiras {} can read", bytecode_version, version);
}

std::vector<std::string> AssemblyRequest::tileiras_flags() const {
  std::vector<std::string> flags = {"--gpu-name", std::string(without_arch_suffix(arch))};
  if (mode == Mode::kLine) flags.emplace_back("--lineinfo");
  if (mode == Mode::kFull) {
    flags.insert(flags.end(), {"-g", "-O0"});
  } else if (optimisation_level) {
    flags.push_back(fmt::format("-O{}", *optimisation_level));
  }
  return flags;
}

std::vector<std::string> AssemblyRequest::ptxas_flags() const {
  std::vector<std::string> flags = {"-arch", arch};
  if (mode != Mode::kNone) flags.emplace_back(mode == Mode::kFull ? "-g" : "-lineinfo");
  if (is_relocatable) flags.emplace_back("-c");
  return flags;
}

Assembly Toolchain::assemble_bytecode(std::string_view bytes,
                                      const AssemblyRequest& request) const {
  const PerComponent<std::string> parts = files();
  const TemporaryDirectory work;
  const fs::path root = work.path();
  const fs::path input = root / "kernel.tileirbc";
  write_scratch(input, bytes);
  Command command =
      command_in(work, parts[Component::kTileiras], request.tileiras_flags(), request);
  command.arguments.insert(command.arguments.end(), {input, "-o", root / "out.cubin"});
  // A script that stands for tileiras may know of components that are not beside it.
  const bool has_parts =
      std::ranges::none_of(kComponents, [&](Component part) { return parts[part].empty(); });
  if (!is_by_path_ || (request.keeps_ptx && has_parts))
    make_root(root, parts, request.keeps_ptx, command);

  Assembly assembly{.completion = run(command), .ptx = read_if_there(root / "kept")};
  if (assembly.completion.succeeded()) assembly.cubin = read_if_there(root / "out.cubin");
  return assembly;
}

Assembly Toolchain::assemble_ptx(std::span<const std::string> texts,
                                 const AssemblyRequest& request) const {
  const fs::path ptxas = files()[Component::kPtxas];
  if (ptxas.empty()) fail("the toolchain has no ptxas");
  const TemporaryDirectory work;
  const fs::path root = work.path();
  const bool links = texts.size() > 1;
  Command link = command_in(work, ptxas.parent_path() / "nvlink",
                            {"-arch", request.arch, "-o", root / "out.cubin"}, request);
  Assembly assembly;
  for (size_t index = 0; index < texts.size(); ++index) {
    const fs::path input = root / fmt::format("{}.ptx", index);
    const fs::path output = root / fmt::format("{}.cubin", links ? std::to_string(index) : "out");
    write_scratch(input, without_byte_order_mark(texts[index]));
    Command command = command_in(work, ptxas, request.ptxas_flags(), request);
    command.arguments.insert(command.arguments.end(), {input, "-o", output});
    if (links) command.arguments.emplace_back("-c");
    assembly.completion = run(command);
    if (!assembly.completion.succeeded()) return assembly;
    link.arguments.push_back(output);
  }
  if (links) assembly.completion = run(link);
  if (assembly.completion.succeeded()) assembly.cubin = read_if_there(root / "out.cubin");
  return assembly;
}

}  // namespace plumbline
