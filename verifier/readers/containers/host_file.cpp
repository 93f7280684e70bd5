#include "readers/containers/host_file.h"

#include <ar.h>
#include <gelf.h>

#include <cstddef>
#include <memory>

#include "support/byte_cursor.h"
#include "support/error.h"

namespace plumbline::containers {
namespace {

using ElfHandle = std::unique_ptr<Elf, int (*)(Elf*)>;

ElfHandle open(std::string_view bytes) {
  elf_version(EV_CURRENT);
  ElfHandle elf(elf_memory(const_cast<char*>(bytes.data()), bytes.size()), elf_end);
  if (!elf) fail("damaged file: {}", elf_errmsg(-1));
  return elf;
}

std::string_view part_of(std::string_view bytes, uint64_t offset, uint64_t size) {
  ByteCursor in(bytes);
  in.take(offset);
  return in.take(size);
}

}  // namespace

bool is_archive(std::string_view bytes) {
  return bytes.starts_with(ARMAG);
}

bool is_elf(std::string_view bytes) {
  return bytes.starts_with(ELFMAG);
}

bool is_host_elf(std::string_view bytes) {
  return is_elf(bytes) && bytes.size() >= sizeof(Elf64_Ehdr) &&
         ByteCursor(bytes).fixed<Elf64_Ehdr>().e_machine != EM_CUDA;
}

std::vector<Member> archive_members(std::string_view bytes) {
  const ElfHandle archive = open(bytes);
  std::vector<Member> members;
  size_t end = SARMAG;
  for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL && end < bytes.size();) {
    const ElfHandle member(elf_begin(-1, command, archive.get()), elf_end);
    const Elf_Arhdr* header = member ? elf_getarhdr(member.get()) : nullptr;
    if (header == nullptr) break;
    // libelf would cut a member short at the end of the file.
    const auto start = static_cast<size_t>(elf_getaroff(member.get()));
    const auto written = ByteCursor(part_of(bytes, start, sizeof(ar_hdr))).fixed<ar_hdr>();
    const size_t size =
        std::strtoull(std::string(written.ar_size, sizeof written.ar_size).c_str(), nullptr, 10);
    members.push_back({header->ar_name, part_of(bytes, start + sizeof written, size)});
    end = start + sizeof written + size + size % 2;
    command = elf_next(member.get());
  }
  if (end < bytes.size()) fail("the archive is damaged at offset {:#x}", end);
  return members;
}

std::vector<Member> fatbin_sections(std::string_view bytes) {
  const ElfHandle elf = open(bytes);
  GElf_Ehdr file;
  size_t names = 0;
  if (gelf_getehdr(elf.get(), &file) == nullptr || file.e_shoff > bytes.size() ||
      file.e_shnum * size_t{file.e_shentsize} > bytes.size() - file.e_shoff ||
      elf_getshdrstrndx(elf.get(), &names) != 0) {
    fail("truncated or damaged: the ELF file's section table cannot be read");
  }
  std::vector<Member> sections;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header;
    const char* name = gelf_getshdr(section, &header) != nullptr
                           ? elf_strptr(elf.get(), names, header.sh_name)
                           : nullptr;
    if (name == nullptr) fail("damaged ELF file: {}", elf_errmsg(-1));
    const std::string_view named = name;
    if ((named == ".nv_fatbin" || named == "__nv_relfatbin") && header.sh_type != SHT_NOBITS) {
      sections.push_back({name, part_of(bytes, header.sh_offset, header.sh_size)});
    }
  }
  return sections;
}

}  // namespace plumbline::containers
