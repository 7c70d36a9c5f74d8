#include "runtime-verify/extract/NumberTypes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"

namespace dcu {

using namespace clang;

const llvm::fltSemantics *formatOf(QualType type, const ASTContext &ast) {
  if (type->isRealFloatingType())
    return &ast.getFloatTypeSemantics(type);
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record || ast.getTypeSize(type) != 16)
    return nullptr;
  if (record->getName().contains_insensitive("bfloat"))
    return &llvm::APFloat::BFloat();
  return record->getName().contains_insensitive("half") ? &llvm::APFloat::IEEEhalf() : nullptr;
}

NumberType numbersIn(QualType type, const ASTContext &ast) {
  using Kind = NumberType::Kind;
  type = ast.getBaseElementType(type);
  if (const auto *vector = type->getAs<VectorType>())
    return numbersIn(vector->getElementType(), ast);
  const int64_t bytes = ast.getTypeSizeInChars(type).getQuantity();
  if (const llvm::fltSemantics *format = formatOf(type, ast); format && bytes <= 8)
    return {format == &llvm::APFloat::BFloat() ? Kind::BrainFloat : Kind::Real, bytes};
  if (type->isIntegralOrEnumerationType() && bytes <= 8)
    return {type->isSignedIntegerOrEnumerationType() ? Kind::Signed : Kind::Unsigned, bytes};
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || record->isDynamicClass())
    return {};
  llvm::SmallVector<NumberType> parts;
  for (const CXXBaseSpecifier &base : record->bases())
    parts.push_back(numbersIn(base.getType(), ast));
  for (const FieldDecl *field : record->fields())
    parts.push_back(field->isBitField() ? NumberType() : numbersIn(field->getType(), ast));
  return !parts.empty() && llvm::all_equal(parts) ? parts.front() : NumberType();
}

} // namespace dcu
