#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/DebugInfo/DWARF/DWARFFormValue.h>
#include <llvm/Support/MemoryBuffer.h>

#include <set>

#include "readers/dwarf/attributes_llvm.h"
#include "readers/dwarf/dies.h"
#include "readers/dwarf/variables_llvm.h"
#include "support/error.h"

namespace plumbline::dwarf {
namespace {

namespace dw = llvm::dwarf;

uint64_t referenced_offset(const llvm::DWARFDie& die, const llvm::DWARFFormValue& value) {
  const llvm::DWARFDie target = die.getAttributeValueAsReferencedDie(value);
  if (!target) fail("the DIE at {:#x} refers to no DIE", die.getOffset());
  return target.getOffset();
}

std::vector<Range> range_list_of(const llvm::DWARFDie& die) {
  llvm::Expected<llvm::DWARFAddressRangesVector> listed = die.getAddressRanges();
  if (!listed) {
    fail("the ranges of the DIE at {:#x}: {}", die.getOffset(), llvm::toString(listed.takeError()));
  }
  std::vector<Range> ranges;
  for (const llvm::DWARFAddressRange& range : *listed)
    ranges.push_back({range.LowPC, range.HighPC});
  return ranges;
}

void read_attributes(const llvm::DWARFDie& die, CodeDie& code, Dies& dies, NameTally& names) {
  for (AttributeReader attribute(die); attribute.advance();) {
    const llvm::DWARFFormValue& value = attribute.value();
    switch (attribute.name()) {
      case dw::DW_AT_name:
        code.name = names.count(dw::toStringRef(value));
        break;
      case dw::DW_AT_linkage_name:
      case dw::DW_AT_MIPS_linkage_name:
        code.linkage_name = names.count(dw::toStringRef(value));
        break;
      case dw::DW_AT_abstract_origin:
      case dw::DW_AT_specification:
        code.origin = referenced_offset(die, value);
        break;
      case dw::DW_AT_ranges:
        dies.range_lists[code.offset] = range_list_of(die);
        // Any number of DIEs may share one list.
        dies.ranges += dies.range_lists[code.offset].size();
        if (dies.ranges > kRangeLimit)
          fail("DIEs have more than the limit of {} ranges", kRangeLimit);
        break;
      default:
        const bool is_address = value.isFormClass(llvm::DWARFFormValue::FC_Address);
        if (uint64_t* field = code.number_field(attribute.name(), is_address))
          *field = is_address ? dw::toAddress(value, 0) : dw::toUnsigned(value, 0);
    }
  }
}

class Collector {
 public:
  Collector(std::string_view lists, TypeTable& types, Dies& dies)
      : dies_(dies), types_(types, names_), variables_(lists, types_, names_) {}

  void add_unit(const llvm::DWARFDie& root) {
    ++dies_.units;
    // Most DIEs of a large unit are of these two kinds. Pages that stay unused cost nothing.
    if (dies_.units == 1) {
      dies_.code.reserve(root.getDwarfUnit()->getNumDIEs() / 2);
      dies_.variables.reserve(root.getDwarfUnit()->getNumDIEs() / 2);
    }
    const std::optional<uint64_t> program = dw::toSectionOffset(root.find(dw::DW_AT_stmt_list));
    const size_t functions = dies_.return_types.size();
    line_program_ = program.value_or(0);
    llvm::StringRef language =
        dw::LanguageString(static_cast<unsigned>(dw::toUnsigned(root.find(dw::DW_AT_language), 0)));
    language.consume_front("DW_LANG_");
    dies_.unit_facts[root.getOffset()] = std::make_shared<const Unit>(Unit{
        std::string(names_.count(dw::toStringRef(root.find(dw::DW_AT_producer)))), language.str()});
    collect(root, {}, 0);
    if (program && dies_.return_types.size() > functions && !programs_.insert(*program).second)
      ++dies_.units_sharing_lines;
  }

 private:
  struct Around {
    std::optional<size_t> parent;
    /// Inside a subprogram that has no code.
    bool is_abstract = false;
  };

  void collect(const llvm::DWARFDie& die, Around around, size_t depth) {
    if (depth > kDieDepthLimit) fail("DIEs nest deeper than the limit of {}", kDieDepthLimit);
    ++dies_.total;
    const dw::Tag own_tag = die.getTag();
    if (const std::optional<CodeDie::Tag> tag = code_tag_of(own_tag)) {
      around = add_code(die, *tag, around);
    } else if (own_tag == dw::DW_TAG_variable ||
               (own_tag == dw::DW_TAG_formal_parameter && around.parent && !around.is_abstract)) {
      add_variable(die, around);
    } else if (own_tag == dw::DW_TAG_subroutine_type) {
      around.is_abstract = true;
    }
    for (const llvm::DWARFDie& child : die.children()) collect(child, around, depth + 1);
  }

  Around add_code(const llvm::DWARFDie& die, CodeDie::Tag tag, Around around) {
    CodeDie& code =
        dies_.code.emplace_back(CodeDie{die.getOffset(), tag, around.parent, line_program_});
    read_attributes(die, code, dies_, names_);
    around.parent = dies_.code.size() - 1;
    if (tag != CodeDie::Tag::kSubprogram) return around;
    around.is_abstract = dies_.entry_of(code) == 0;
    if (around.is_abstract) return around;
    const std::optional<llvm::DWARFFormValue> type = die.findRecursively(dw::DW_AT_type);
    dies_.return_types[code.offset] = type ? types_.type_at(die, *type) : nullptr;
    return around;
  }

  void add_variable(const llvm::DWARFDie& die, Around around) {
    // Only a static variable of an abstract subprogram has a place of its own.
    if (around.is_abstract &&
        !die.getAbbreviationDeclarationPtr()->findAttributeIndex(dw::DW_AT_location))
      return;
    VariableDie& variable = dies_.variables.emplace_back();
    if (!variables_.read(die, variable)) return dies_.variables.pop_back();
    variable.parent = around.parent;
    if (!variable.line_program) variable.line_program = line_program_;
  }

  Dies& dies_;
  NameTally names_;
  TypeReader types_;
  VariableReader variables_;
  std::set<uint64_t> programs_;
  uint64_t line_program_ = 0;
};

}  // namespace

Dies read_dies_with_llvm(const SectionFinder& section, TypeTable& types) {
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  for (const std::string_view name :
       {".debug_info", ".debug_abbrev", ".debug_str", ".debug_str_offsets", ".debug_line_str",
        ".debug_addr", ".debug_ranges", ".debug_rnglists"}) {
    buffers[name.substr(1)] = llvm::MemoryBuffer::getMemBuffer(section(name), name, false);
  }
  const size_t info_size = buffers["debug_info"]->getBufferSize();
  // LLVM is built without exceptions, so its complaints wait here until it has returned.
  std::string complaint;
  const auto complain = [&](llvm::Error error) {
    std::string text = llvm::toString(std::move(error));
    if (complaint.empty()) complaint = std::move(text);
  };
  const auto context = llvm::DWARFContext::create(buffers, 8, true, complain, complain);

  Dies dies;
  Collector collector(section(".debug_loc"), types, dies);
  uint64_t end = 0;
  for (const auto& unit : context->info_section_units()) {
    if (llvm::Error error = unit->tryExtractDIEsIfNeeded(false)) complain(std::move(error));
    if (!complaint.empty()) break;
    const llvm::DWARFDie root = unit->getUnitDIE(false);
    if (!root) fail("the unit at {:#x} is empty", unit->getOffset());
    collector.add_unit(root);
    end = unit->getNextUnitOffset();
  }
  if (!complaint.empty()) fail("{}", complaint);
  if (end != info_size) fail("the unit at {:#x} is damaged", end);
  types.complete();
  return dies;
}

}  // namespace plumbline::dwarf
