#pragma once

#include <llvm/DebugInfo/DWARF/DWARFAbbreviationDeclaration.h>
#include <llvm/DebugInfo/DWARF/DWARFDie.h>
#include <llvm/DebugInfo/DWARF/DWARFFormValue.h>
#include <llvm/DebugInfo/DWARF/DWARFUnit.h>

namespace plumbline::dwarf {

/// What `DWARFDie::attributes` gives, but quicker, as that sets up its reader anew for each.
class AttributeReader {
 public:
  explicit AttributeReader(const llvm::DWARFDie& die)
      : unit_(*die.getDwarfUnit()),
        data_(unit_.getDebugInfoExtractor()),
        parameters_(unit_.getFormParams()),
        offset_(die.getOffset()) {
    if (const auto* abbreviation = die.getAbbreviationDeclarationPtr()) {
      next_ = abbreviation->attributes().begin();
      end_ = abbreviation->attributes().end();
      offset_ += abbreviation->getCodeByteSize();
    }
  }

  /// Goes to the next one, or at first to the first. False after the last.
  bool advance() {
    if (next_ == end_) return false;
    const Specification& specification = *next_++;
    if (specification.isImplicitConst()) {
      value_ = llvm::DWARFFormValue::createFromSValue(specification.Form,
                                                      specification.getImplicitConstValue());
    } else {
      value_ = llvm::DWARFFormValue(specification.Form);
      value_.extractValue(data_, &offset_, parameters_, &unit_);
    }
    return true;
  }

  llvm::dwarf::Attribute name() const { return (next_ - 1)->Attr; }
  const llvm::DWARFFormValue& value() const { return value_; }

 private:
  using Specification = llvm::DWARFAbbreviationDeclaration::AttributeSpec;

  const llvm::DWARFUnit& unit_;
  llvm::DWARFDataExtractor data_;
  llvm::dwarf::FormParams parameters_;
  uint64_t offset_;
  const Specification* next_ = nullptr;
  const Specification* end_ = nullptr;
  llvm::DWARFFormValue value_;
};

}  // namespace plumbline::dwarf
