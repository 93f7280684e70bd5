// docs/formats.md has the tables of a core file.
#include "step/core_file.h"

#include <elf.h>

#include <cstring>

#include "model/architecture.h"
#include "model/instruction.h"

namespace plumbline::step {
namespace {

constexpr uint8_t kCudaOsAbi = 0x33;
constexpr uint8_t kCoreAbiVersion = 7;
constexpr uint32_t kWarpsOfMultiprocessor = 64;
constexpr uint32_t kUniformRegisters = 63;
constexpr uint32_t kGridIsActive = 2;
constexpr uint32_t kApplicationKernel = 2;
constexpr uint32_t kLaunchedByHost = 0;
constexpr uint32_t kAssertException = 12;
/// There is one context, one module and one grid.
constexpr uint64_t kHandle = 1;

/// The types of sections, counted from SHT_LOUSER.
enum class Part : uint8_t {
  kGlobalMemory = 2,
  kLocalMemory = 3,
  kSharedMemory = 4,
  kRegisters = 5,
  kCubin = 6,
  kLoadedCubin = 7,
  kReturnAddresses = 8,
  kDevices = 9,
  kContexts = 10,
  kMultiprocessors = 11,
  kGrids = 12,
  kBlocks = 13,
  kWarps = 14,
  kThreads = 15,
  kModules = 16,
  kPredicates = 17,
  kParameters = 18,
  kUniformRegisterFile = 19,
  kUniformPredicates = 20,
};

/// The bytes of each field, one after the other.
template <typename... Fields>
std::string packed(const Fields&... fields) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&fields), sizeof fields), ...);
  return bytes;
}

class CoreWriter {
 public:
  /// Gives its index. Each part has one parent, and belongs to the first row of that.
  uint32_t add(Part part, std::string_view name, uint32_t parent, std::string_view bytes,
               uint64_t address = 0) {
    return add_section(".cudbg." + std::string(name),
                       {.sh_type = SHT_LOUSER + static_cast<uint32_t>(part),
                        .sh_addr = address,
                        .sh_link = parent},
                       bytes);
  }

  /// Later fields of a row are 0.
  uint32_t add_table(Part part, std::string_view name, uint32_t parent, size_t row_size,
                     std::string rows) {
    rows.resize(interpreter::aligned_up(rows.size(), row_size));
    const uint32_t index = add(part, name, parent, rows);
    headers_[index].sh_entsize = row_size;
    return index;
  }

  uint64_t add_string(std::string_view text) { return append_name(strings_, text); }

  std::string finish() && {
    add_section(".strtab", {.sh_type = SHT_STRTAB}, strings_);
    constexpr std::string_view kOwnName = ".shstrtab";
    const uint32_t names =
        add_section(kOwnName, {.sh_type = SHT_STRTAB}, names_ + std::string(kOwnName) + '\0');
    const Elf64_Ehdr header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                                           ELFDATA2LSB, EV_CURRENT, kCudaOsAbi, kCoreAbiVersion},
                               .e_type = ET_CORE,
                               .e_machine = EM_CUDA,
                               .e_version = EV_CURRENT,
                               .e_shoff = file_.size(),
                               .e_ehsize = sizeof(Elf64_Ehdr),
                               .e_shentsize = sizeof(Elf64_Shdr),
                               .e_shnum = static_cast<uint16_t>(headers_.size()),
                               .e_shstrndx = static_cast<uint16_t>(names)};
    if (headers_.size() >= SHN_LORESERVE)
      fail("the kernel has too many allocations for a core file");
    std::memcpy(file_.data(), &header, sizeof header);
    for (const Elf64_Shdr& section : headers_) file_ += packed(section);
    return std::move(file_);
  }

 private:
  static uint32_t append_name(std::string& table, std::string_view name) {
    table.append(name).push_back('\0');
    return static_cast<uint32_t>(table.size() - name.size() - 1);
  }

  uint32_t add_section(std::string_view name, Elf64_Shdr header, std::string_view bytes) {
    header.sh_name = append_name(names_, name);
    header.sh_offset = file_.size();
    header.sh_size = bytes.size();
    file_.append(bytes).resize(interpreter::aligned_up(file_.size(), 8));
    headers_.push_back(header);
    return static_cast<uint32_t>(headers_.size() - 1);
  }

  std::string file_ = std::string(sizeof(Elf64_Ehdr), '\0');
  std::vector<Elf64_Shdr> headers_ = {{}};
  std::string names_ = std::string(1, '\0');
  std::string strings_ = std::string(1, '\0');
};

void add_thread(CoreWriter& out, uint32_t blocks, const GpuState& state) {
  const uint32_t lane = state.thread_number % interpreter::kWarpSize;
  const auto [function, offset] = state.stack.front();
  const auto trapped = static_cast<uint32_t>(state.has_trapped);
  const auto register_count = static_cast<uint32_t>(state.registers.size() - 1);
  const uint32_t warps =
      out.add_table(Part::kWarps, "wptbl.dev0.sm0.cta0", blocks, 80,
                    packed(function + offset, state.thread_number / interpreter::kWarpSize,
                           1U << lane, 1U << lane, 1 - trapped, trapped, 0U, register_count, 0U,
                           static_cast<uint32_t>(state.shared.size())));
  out.add(Part::kUniformRegisterFile, "uregs.dev0.sm0.cta0.wp0", warps,
          std::string(kUniformRegisters * sizeof(uint32_t), '\0'));
  out.add(Part::kUniformPredicates, "upred.dev0.sm0.cta0.wp0", warps,
          std::string(sizeof state.predicates, '\0'));
  const uint32_t threads = out.add_table(
      Part::kThreads, "lntbl.dev0.sm0.cta0.wp0", warps, 56,
      packed(function + offset, offset, lane, state.thread_index, trapped * kAssertException,
             static_cast<uint32_t>(state.stack.size() - 1)));
  out.add(Part::kRegisters, "regs.dev0.sm0.cta0.wp0.ln0", threads, packed(state.registers));
  out.add(Part::kPredicates, "pred.dev0.sm0.cta0.wp0.ln0", threads, packed(state.predicates));
  out.add(Part::kLocalMemory, "local.dev0.sm0.cta0.wp0.ln0", threads, state.local,
          state.local_base);
  std::string returns;
  for (uint32_t level = 0; level + 1 < state.stack.size(); ++level) {
    const GpuState::Address& caller = state.stack[level + 1];
    returns += packed(caller.offset, caller.function + caller.offset, level, 0U);
  }
  if (!returns.empty())
    out.add_table(Part::kReturnAddresses, "bt.dev0.sm0.cta0.wp0.ln0", threads, 24, returns);
}

}  // namespace

std::string core_file_of(const GpuState& state) {
  CoreWriter out;
  const uint32_t arch = arch_number(state.arch);
  const auto register_count = static_cast<uint32_t>(state.registers.size() - 1);
  const auto predicate_count = static_cast<uint32_t>(state.predicates.size());
  const uint64_t name = out.add_string("Plumbline's interpreter");
  const uint32_t devices = out.add_table(
      Part::kDevices, "devtbl", 0, 88,
      packed(name, name, out.add_string(without_arch_suffix(state.arch)), 0U, 0U, 0U, 1U,
             kWarpsOfMultiprocessor, interpreter::kWarpSize, register_count, predicate_count,
             arch / 10, arch % 10, static_cast<uint32_t>(kInstructionSize), 0U, kUniformRegisters,
             predicate_count));
  const uint32_t contexts = out.add_table(
      Part::kContexts, "ctxtbl.dev0", devices, 40,
      packed(kHandle, interpreter::kSharedWindow, interpreter::kLocalWindow, uint64_t{0}));
  const uint32_t modules =
      out.add_table(Part::kModules, "modtbl.dev0.ctx0", contexts, 8, packed(kHandle));
  out.add(Part::kLoadedCubin, "relfimg.dev0.ctx0", modules, state.loaded_cubin);
  out.add(Part::kCubin, "elfimg.dev0.ctx0", modules, state.cubin);
  const uint32_t grids = out.add_table(
      Part::kGrids, "gridtbl.dev0", devices, 136,
      packed(kHandle, kHandle, kHandle, state.stack.back().function, kHandle, uint64_t{0},
             state.parameters_offset, kApplicationKernel, kLaunchedByHost, kGridIsActive,
             register_count, state.grid, state.block));
  out.add(Part::kParameters, "param.dev0.grid0", grids, state.parameters);
  const uint32_t multiprocessors =
      out.add_table(Part::kMultiprocessors, "smtbl.dev0", devices, 48, packed(0U));
  const uint32_t blocks = out.add_table(Part::kBlocks, "ctatbl.dev0.sm0", multiprocessors, 56,
                                        packed(kHandle, state.block_index));
  out.add(Part::kSharedMemory, "shared.dev0.sm0.cta0", blocks, state.shared);
  add_thread(out, blocks, state);
  for (size_t index = 0; index < state.globals.size(); ++index)
    out.add(Part::kGlobalMemory, fmt::format("global.{}", index), 0, state.globals[index].bytes,
            state.globals[index].base);
  return std::move(out).finish();
}

bool is_core_file(std::string_view bytes) {
  Elf64_Ehdr header = {};
  bytes.copy(reinterpret_cast<char*>(&header), sizeof header);
  return bytes.starts_with(ELFMAG) && header.e_type == ET_CORE && header.e_machine == EM_CUDA;
}

}  // namespace plumbline::step
