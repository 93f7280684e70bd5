#include "readers/cubin/elf_image.h"

#include <gelf.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <tuple>

#include "support/byte_cursor.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline::cubin {
namespace {

constexpr uint64_t kOverlapLimit = 16;
constexpr uint8_t kEntrySymbol = 0x10;

constexpr uint32_t kSectionOffsetRelocation = 1;
constexpr uint32_t kAddressRelocation = 2;
constexpr uint32_t kConstantAddressRelocation = 4;
/// It tells a linker which length of `.debug_frame` to clear with a function that it removes.
constexpr uint32_t kClearIfUnused = 73;

constexpr auto kRelocatedSections = std::to_array<std::string_view>(
    {".debug_info", ".debug_line", ".debug_addr", ".debug_ranges", ".debug_rnglists",
     ".debug_str_offsets", ".debug_loc", ".debug_frame", ".nv.tileir.debug_line",
     ".nv_debug_line_sass"});

template <typename Result>
Result checked(Result result) {
  if (!result) fail("damaged ELF file: {}", elf_errmsg(-1));
  return result;
}

template <typename Number>
void store(std::string& bytes, uint64_t offset, Number number) {
  std::memcpy(bytes.data() + offset, &number, sizeof number);
}

}  // namespace

class ElfImage::Parser {
 public:
  Parser(ElfImage& image, const Placement& placement) : image_(image), placement_(placement) {}

  void parse() {
    read_header();
    read_sections();
    has_dies_ = !image_.bytes_of(".debug_info").empty();
    read_symbols();
    for (size_t index = 0; index < headers_.size(); ++index) {
      const uint32_t type = headers_[index].sh_type;
      if (type == SHT_NOTE) read_notes(index);
      if (type == SHT_REL || type == SHT_RELA) {
        within(image_.sections_[index].name, [&] { relocate(index); });
      }
    }
  }

 private:
  Elf_Data* data_of(size_t section) const {
    return checked(elf_getdata(elf_getscn(elf_.get(), section), nullptr));
  }

  void require_in_file(uint64_t offset, uint64_t size, std::string_view what) const {
    if (offset > image_.file_.size() || size > image_.file_.size() - offset) {
      fail("truncated: {} lies past the end of the file", what);
    }
  }

  /// Sections, functions and names may overlap, and each would be read or copied again.
  void claim(uint64_t size) {
    claimed_ += size;
    if (claimed_ > kOverlapLimit * image_.file_.size()) {
      fail("damaged ELF file: its parts overlap past the limit of {} times its size",
           kOverlapLimit);
    }
  }

  void read_header() {
    require_in_file(0, sizeof(Elf64_Ehdr), "the ELF header");
    elf_version(EV_CURRENT);
    elf_.reset(checked(elf_memory(const_cast<char*>(image_.file_.data()), image_.file_.size())));
    GElf_Ehdr header;
    checked(gelf_getehdr(elf_.get(), &header));
    if (header.e_machine != EM_CUDA || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_ident[EI_DATA] != ELFDATA2LSB) {
      fail("an ELF file for machine {}, not a 64-bit cubin", header.e_machine);
    }
    require_in_file(header.e_shoff, std::max<uint64_t>(header.e_shnum, 1) * sizeof(Elf64_Shdr),
                    "the section table");
    require_in_file(header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr), "the segment table");
    image_.abi_version_ = header.e_ident[EI_ABIVERSION];
    image_.flags_ = header.e_flags;
    image_.is_linked_ = header.e_type == ET_EXEC;
  }

  void read_sections() {
    size_t count = 0;
    size_t names = 0;
    checked(elf_getshdrnum(elf_.get(), &count) == 0 && elf_getshdrstrndx(elf_.get(), &names) == 0);
    if (names >= count) fail("damaged ELF file: it has no section names");
    headers_.resize(count);
    for (size_t index = 0; index < count; ++index) {
      checked(gelf_getshdr(elf_getscn(elf_.get(), index), &headers_[index]));
    }
    const std::string_view name_table = bytes_of(headers_[names], "the table of section names");
    for (const GElf_Shdr& header : headers_) {
      const std::string_view name = string_at(name_table, header.sh_name);
      // NVIDIA's own types include some that, like NOBITS, have a size and no bytes.
      const bool is_read = (header.sh_type < SHT_LOPROC && header.sh_type != SHT_NOBITS &&
                            header.sh_type != SHT_NULL) ||
                           name == ".nv.compat" || name.starts_with(".nv.info");
      image_.sections_.push_back({name, header.sh_type, header.sh_offset,
                                  is_read ? bytes_of(header, name) : std::string_view()});
      claim(name.size() + image_.sections_.back().bytes.size());
    }
  }

  std::string_view bytes_of(const GElf_Shdr& header, std::string_view what) const {
    require_in_file(header.sh_offset, header.sh_size, what);
    return image_.file_.substr(header.sh_offset, header.sh_size);
  }

  const ElfSection& section(uint64_t index) const {
    if (index >= headers_.size()) fail("damaged ELF file: section {} does not exist", index);
    return image_.sections_[index];
  }

  size_t find_section(uint32_t type) const {
    return std::ranges::find(headers_, type, &GElf_Shdr::sh_type) - headers_.begin();
  }

  void read_symbols() {
    const size_t table = find_section(SHT_SYMTAB);
    if (table == headers_.size()) fail("damaged ELF file: it has no symbol table");
    const size_t extension = find_section(SHT_SYMTAB_SHNDX);
    Elf_Data* const entries = data_of(table);
    Elf_Data* const wide_indices = extension < headers_.size() ? data_of(extension) : nullptr;
    const std::string_view names = section(headers_[table].sh_link).bytes;
    GElf_Sym symbol;
    Elf32_Word wide = 0;
    for (int index = 0; gelf_getsymshndx(entries, wide_indices, index, &symbol, &wide) != nullptr;
         ++index) {
      const uint64_t home = symbol.st_shndx == SHN_XINDEX ? wide : symbol.st_shndx;
      std::optional<uint64_t> placed;
      if (placement_ && home < headers_.size())
        placed = placement_(section(home).name, string_at(names, symbol.st_name), symbol.st_value);
      image_.symbol_addresses_.push_back(placed.value_or(address_in(home, symbol.st_value)));
      if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && home != SHN_UNDEF) {
        add_function(string_at(names, symbol.st_name), home, symbol, index);
      } else if (GELF_ST_TYPE(symbol.st_info) != STT_SECTION && home != SHN_UNDEF && has_dies_) {
        image_.data_.push_back(
            {string_at(names, symbol.st_name), image_.symbol_addresses_.back(), symbol.st_size});
        claim(image_.data_.back().name.size());
      }
    }
    std::ranges::stable_sort(image_.data_, {}, &DataSymbol::address);
    std::ranges::stable_sort(image_.functions_, [](const auto& left, const auto& right) {
      return std::tie(left.section, left.begin, right.end) <
             std::tie(right.section, right.begin, left.end);
    });
  }

  void add_function(std::string_view name, uint64_t home, const GElf_Sym& symbol, uint32_t index) {
    const uint64_t size = section(home).bytes.size();
    if (symbol.st_value > size || symbol.st_size > size - symbol.st_value) {
      fail("the function {} lies outside its section", name);
    }
    claim(name.size() + symbol.st_size);
    image_.functions_.push_back({name, (symbol.st_other & kEntrySymbol) != 0, home, symbol.st_value,
                                 symbol.st_value + symbol.st_size, index});
  }

  void read_notes(size_t index) {
    Elf_Data* const data = data_of(index);
    const std::string_view bytes = image_.sections_[index].bytes;
    GElf_Nhdr note;
    size_t name = 0;
    size_t description = 0;
    for (size_t next = 0; (next = gelf_getnote(data, next, &note, &name, &description)) != 0;) {
      if (bytes.substr(name, note.n_namesz).starts_with("NVIDIA Corp")) {
        image_.notes_.push_back({note.n_type, bytes.substr(description, note.n_descsz)});
      }
    }
  }

  /// Debug relocations remain even in executables.
  void relocate(size_t index) {
    const GElf_Shdr& header = headers_[index];
    const std::string_view name = section(header.sh_info).name;
    if (!contains(kRelocatedSections, name) || (name == ".debug_frame" && !has_dies_)) return;
    std::string_view& target = image_.sections_[header.sh_info].bytes;
    std::string& bytes = image_.relocated_.try_emplace(header.sh_info, target).first->second;
    target = bytes;
    Elf_Data* const entries = data_of(index);
    if (header.sh_type == SHT_RELA) {
      GElf_Rela entry;
      for (int next = 0; gelf_getrela(entries, next, &entry) != nullptr; ++next) {
        apply({entry.r_offset, entry.r_info}, &entry.r_addend, bytes);
      }
    } else {
      GElf_Rel entry;
      for (int next = 0; gelf_getrel(entries, next, &entry) != nullptr; ++next) {
        apply(entry, nullptr, bytes);
      }
    }
  }

  /// With an addend, the bytes in place must be ignored: on sm_90 and later they are plausible
  /// offsets, and wrong.
  void apply(const GElf_Rel& entry, const int64_t* addend, std::string& bytes) const {
    const uint64_t type = GELF_R_TYPE(entry.r_info);
    const uint64_t symbol = GELF_R_SYM(entry.r_info);
    if (symbol >= image_.symbol_addresses_.size()) fail("symbol {} does not exist", symbol);
    const uint64_t address = image_.symbol_addresses_[symbol];
    ByteCursor place(bytes);
    place.take(entry.r_offset);
    if (type == kSectionOffsetRelocation) {
      const uint64_t in_place = place.fixed<uint32_t>();
      store(bytes, entry.r_offset,
            static_cast<uint32_t>(address + (addend != nullptr ? *addend : in_place)));
    } else if (type == kAddressRelocation || type == kConstantAddressRelocation) {
      const auto in_place = place.fixed<uint64_t>();
      store(bytes, entry.r_offset, address + (addend != nullptr ? *addend : in_place));
    } else if (type != 0 && type != kClearIfUnused) {
      fail("unknown relocation type {}", type);
    }
  }

  ElfImage& image_;
  const Placement& placement_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  std::vector<GElf_Shdr> headers_;
  uint64_t claimed_ = 0;
  /// Only then are data symbols and call frames wanted.
  bool has_dies_ = false;
};

ElfImage::ElfImage(std::string_view file, const Placement& placement) : file_(file) {
  Parser(*this, placement).parse();
}

std::string_view ElfImage::bytes_of(std::string_view section_name) const {
  const auto found = std::ranges::find(sections_, section_name, &ElfSection::name);
  return found != sections_.end() ? found->bytes : std::string_view();
}

std::string ElfImage::relocated_file() const {
  std::string copy(file_);
  uint64_t header = ByteCursor(file_).fixed<Elf64_Ehdr>().e_shoff;
  store(copy, offsetof(Elf64_Ehdr, e_type), Elf64_Half{ET_EXEC});
  store(copy, offsetof(Elf64_Ehdr, e_version), Elf64_Word{EV_CURRENT});
  for (const ElfSection& section : sections_) {
    if (section.type == SHT_REL || section.type == SHT_RELA) {
      store(copy, header, Elf64_Shdr{.sh_type = SHT_NOBITS});
    } else if (contains(kRelocatedSections, section.name) && !section.bytes.empty()) {
      copy.replace(section.file_offset, section.bytes.size(), section.bytes);
    }
    header += sizeof(Elf64_Shdr);
  }
  return copy;
}

std::string ElfImage::loaded_file() const {
  std::string copy(file_);
  const uint64_t headers = ByteCursor(file_).fixed<Elf64_Ehdr>().e_shoff;
  ByteCursor(file_).take(headers + sections_.size() * sizeof(Elf64_Shdr));
  for (size_t index = 0; index < sections_.size(); ++index) {
    const ElfSection& section = sections_[index];
    const uint64_t header = headers + index * sizeof(Elf64_Shdr);
    if (section.name.starts_with(".text."))
      store(copy, header + offsetof(Elf64_Shdr, sh_addr), address_in(index, 0));
    if (section.type == SHT_REL || section.type == SHT_RELA)
      store(copy, header + offsetof(Elf64_Shdr, sh_size), uint64_t{0});
    if (relocated_.contains(index))
      copy.replace(section.file_offset, section.bytes.size(), section.bytes);
    if (section.type != SHT_SYMTAB) continue;
    for (size_t symbol = 0;
         symbol < std::min(symbol_addresses_.size(), section.bytes.size() / sizeof(Elf64_Sym));
         ++symbol) {
      store(copy, section.file_offset + symbol * sizeof(Elf64_Sym) + offsetof(Elf64_Sym, st_value),
            symbol_addresses_[symbol]);
    }
  }
  return copy;
}

}  // namespace plumbline::cubin
