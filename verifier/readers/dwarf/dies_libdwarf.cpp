#include <dwarf.h>
#include <libdwarf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <memory>
#include <span>
#include <type_traits>

#include "readers/dwarf/dies.h"
#include "support/error.h"
#include "support/files.h"

namespace plumbline::dwarf {
namespace {

// Two calls changed between the dated releases (Debian 12, Ubuntu 24.04) and the numbered ones.
#ifdef DW_LIBDWARF_VERSION_MAJOR
int open_session(int file, Dwarf_Debug* session, Dwarf_Error* error) {
  return dwarf_init_b(file, DW_GROUPNUMBER_ANY, nullptr, nullptr, session, error);
}
void close_session(Dwarf_Debug session) {
  dwarf_finish(session);
}
#else
int open_session(int file, Dwarf_Debug* session, Dwarf_Error* error) {
  return dwarf_init_b(file, DW_DLC_READ, DW_GROUPNUMBER_ANY, nullptr, nullptr, session, error);
}
void close_session(Dwarf_Debug session) {
  Dwarf_Error ignored = nullptr;
  dwarf_finish(session, &ignored);
}
#endif

/// What libdwarf allocates belongs to its session, and goes with that.
class Walker {
 public:
  Dies read(int file) && {
    Dwarf_Debug session = nullptr;
    const int status = open_session(file, &session, &error_);
    if (status == DW_DLV_ERROR) {
      // With no session to own it, the error is ours to free.
      const std::string cause = dwarf_errmsg(error_);
      dwarf_dealloc(nullptr, error_, DW_DLA_ERROR);
      fail("{}", cause);
    }
    if (status != DW_DLV_OK) return {};
    session_.reset(session);
    Dwarf_Unsigned next_unit = 0;
    while (found(dwarf_next_cu_header_d(session, 1, nullptr, nullptr, nullptr, nullptr, nullptr,
                                        nullptr, nullptr, nullptr, &next_unit, nullptr, &error_))) {
      ++dies_.units;
      if (Dwarf_Die root = sibling_of(nullptr)) collect(root, {}, 0);
    }
    return std::move(dies_);
  }

 private:
  bool found(int status) const {
    if (status == DW_DLV_ERROR) fail("{}", dwarf_errmsg(error_));
    return status == DW_DLV_OK;
  }

  /// What a call of the form `call(subject, &result, &error)` gives; zero if there is nothing.
  template <typename Subject, typename Result>
  Result get(int (*call)(Subject, Result*, Dwarf_Error*), Subject subject) {
    Result result{};
    return found(call(subject, &result, &error_)) ? result : Result{};
  }

  Dwarf_Die sibling_of(Dwarf_Die die) {
    Dwarf_Die sibling = nullptr;
    return found(dwarf_siblingof_b(session_.get(), die, 1, &sibling, &error_)) ? sibling : nullptr;
  }

  void read_attribute(Dwarf_Attribute attribute, CodeDie& code) {
    const Dwarf_Half name = get(dwarf_whatattr, attribute);
    if (name == DW_AT_name) {
      code.name = get(dwarf_formstring, attribute);
    } else if (name == DW_AT_linkage_name || name == DW_AT_MIPS_linkage_name) {
      code.linkage_name = get(dwarf_formstring, attribute);
    } else if (name == DW_AT_abstract_origin || name == DW_AT_specification) {
      code.origin = get(dwarf_global_formref, attribute);
    } else {
      const Dwarf_Half form = get(dwarf_whatform, attribute);
      const bool is_address = form == DW_FORM_addr || form == DW_FORM_addrx ||
                              (form >= DW_FORM_addrx1 && form <= DW_FORM_addrx4);
      uint64_t* field =
          name == DW_AT_stmt_list ? &code.line_program : code.number_field(name, is_address);
      if (field == nullptr) return;
      const auto read = is_address ? dwarf_formaddr : dwarf_formudata;
      *field = get(form == DW_FORM_sec_offset ? dwarf_global_formref : read, attribute);
    }
  }

  CodeDie with_attributes(Dwarf_Die die, CodeDie code) {
    Dwarf_Attribute* attributes = nullptr;
    Dwarf_Signed count = 0;
    if (!found(dwarf_attrlist(die, &attributes, &count, &error_))) return code;
    for (Dwarf_Attribute attribute : std::span(attributes, count)) read_attribute(attribute, code);
    return code;
  }

  void collect(Dwarf_Die die, CodeDie around, size_t depth) {
    if (depth > kDieDepthLimit) fail("DIEs nest deeper than the limit of {}", kDieDepthLimit);
    ++dies_.total;
    const Dwarf_Half tag = get(dwarf_tag, die);
    if (depth == 0) around.line_program = with_attributes(die, {}).line_program;
    if (const std::optional<CodeDie::Tag> code_tag = code_tag_of(tag)) {
      CodeDie& code = dies_.code.emplace_back(with_attributes(die, around));
      code.offset = get(dwarf_dieoffset, die);
      code.tag = *code_tag;
      around.parent = dies_.code.size() - 1;
    }
    for (Dwarf_Die child = get(dwarf_child, die); child != nullptr; child = sibling_of(child)) {
      collect(child, around, depth + 1);
    }
  }

  std::unique_ptr<std::remove_pointer_t<Dwarf_Debug>, void (*)(Dwarf_Debug)> session_{
      nullptr, close_session};
  Dwarf_Error error_ = nullptr;
  Dies dies_;
};

}  // namespace

Dies read_dies_with_libdwarf(std::string_view bytes) {
  const Descriptor file(memfd_create("cubin", MFD_CLOEXEC));
  if (!file.valid()) fail_with_errno("cannot make a file in memory");
  write_all(file.get(), bytes);
  lseek(file.get(), 0, SEEK_SET);
  return Walker().read(file.get());
}

}  // namespace plumbline::dwarf
