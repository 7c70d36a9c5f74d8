#include "analysis/frontend/evaluate/source/Types.h"

#include "analysis/frontend/parse/Parse.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Expr.h"

namespace dcu {

std::optional<int64_t> sizeOf(const clang::ASTContext &context, clang::QualType type) {
  constexpr int64_t TemplateParameterBytes = 4;
  if (type.isNull() || type->containsErrors() || type->isUndeducedType() ||
      (type->isPlaceholderType() && !type->isDependentType()))
    return std::nullopt;
  if (type->isVoidType() || type->isFunctionType())
    return 1;
  if (type->isPointerType())
    return context.getTypeSizeInChars(context.VoidPtrTy).getQuantity();
  if (type->isArrayType()) {
    const clang::ConstantArrayType *array = context.getAsConstantArrayType(type);
    const std::optional<int64_t> element =
        array ? sizeOf(context, array->getElementType()) : std::nullopt;
    return element ? std::optional(*element * array->getSExtSize()) : std::nullopt;
  }
  if (type->isDependentType())
    return TemplateParameterBytes;
  const clang::TagDecl *tag = type->getAsTagDecl();
  // A type from a missing header is read as an empty struct.
  const auto *record = llvm::dyn_cast_or_null<clang::CXXRecordDecl>(tag);
  if (record && record->hasDefinition() && record->isEmpty())
    return std::nullopt;
  if (type->isIncompleteType() || (tag && tag->isInvalidDecl()))
    return std::nullopt;
  return context.getTypeSizeInChars(type).getQuantity();
}

clang::QualType elementTypeOf(clang::QualType type) {
  if (type.isNull())
    return {};
  if (const clang::ArrayType *array = type->getAsArrayTypeUnsafe())
    return array->getElementType();
  return type->isPointerType() ? type->getPointeeType() : clang::QualType();
}

clang::QualType typeOf(const clang::Expr &expr) {
  const clang::Expr *inner = expr.IgnoreParens();
  clang::QualType element;
  if (inner->isTypeDependent()) {
    if (const auto *subscript = llvm::dyn_cast<clang::ArraySubscriptExpr>(inner))
      element = elementTypeOf(typeOf(*subscript->getLHS()));
    if (const auto *unary = llvm::dyn_cast<clang::UnaryOperator>(inner);
        unary && unary->getOpcode() == clang::UO_Deref)
      element = elementTypeOf(typeOf(*unary->getSubExpr()));
  }
  return element.isNull() ? inner->getType() : element;
}

bool hasOpenLength(clang::QualType type) {
  const clang::ArrayType *array = type.isNull() ? nullptr : type->getAsArrayTypeUnsafe();
  if (const auto *open = llvm::dyn_cast_or_null<clang::DependentSizedArrayType>(array))
    return open->getSizeExpr() && !type->containsErrors();
  return llvm::isa_and_present<clang::ConstantArrayType>(array) &&
         hasOpenLength(array->getElementType());
}

bool isInteger(clang::QualType type) {
  return !type.isNull() && !type->isDependentType() && type->isIntegralOrEnumerationType();
}

bool isNumber(clang::QualType type) {
  return !type.isNull() && !type->isDependentType() && type->isRealType() && !type->isCharType() &&
         !type->isEnumeralType();
}

bool isUndeclared(clang::QualType type) {
  const clang::CXXRecordDecl *record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  return record && record->isImplicit() && record->getLocation().isInvalid() &&
         record->hasDefinition() && record->isEmpty();
}

bool isBrokenAlias(clang::QualType type) {
  const auto *alias = type.isNull() ? nullptr : type->getAs<clang::TypedefType>();
  return alias && (alias->getDecl()->isInvalidDecl() || isBrokenAlias(alias->desugar()));
}

static Interval valuesInBits(unsigned bits, clang::QualType type) {
  bits = std::clamp(bits, 1U, WidestReasoned);
  if (type->isUnsignedIntegerOrEnumerationType())
    return {0, (int64_t{1} << bits) - 1};
  return {-(int64_t{1} << (bits - 1)), (int64_t{1} << (bits - 1)) - 1};
}

Interval valuesOf(const clang::ASTContext &context, clang::QualType type) {
  return valuesInBits(context.getIntWidth(type), type);
}

Interval valuesOf(const clang::FieldDecl &bitField) {
  return bitField.hasConstantIntegerBitWidth()
             ? valuesInBits(bitField.getBitWidthValue(), bitField.getType())
             : valuesOf(bitField.getASTContext(), bitField.getType());
}

const clang::Expr *storedIn64Bits(const clang::ASTContext &context, const clang::Stmt *statement) {
  const auto isWide = [&](clang::QualType type) {
    return isInteger(type) && context.getIntWidth(type) == 64;
  };
  if (const auto *assignment = llvm::dyn_cast_or_null<clang::BinaryOperator>(statement))
    return assignment->isAssignmentOp() && isWide(assignment->getType()) ? assignment->getRHS()
                                                                         : nullptr;
  const auto *declaration = llvm::dyn_cast_or_null<clang::DeclStmt>(statement);
  const auto *variable =
      declaration ? llvm::dyn_cast<clang::VarDecl>(*declaration->decl_begin()) : nullptr;
  return variable && isWide(variable->getType()) ? variable->getInit() : nullptr;
}

bool isChangeable(clang::QualType type) {
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return !type.isConstQualified() ||
         (record && record->hasDefinition() &&
          llvm::any_of(record->fields(), [](const clang::FieldDecl *field) {
            return field->isMutable() && field->getType()->isScalarType();
          }));
}

bool hasPartWithOwnCopy(const clang::CXXRecordDecl &record) {
  const auto hasOwnCopy = [&](clang::QualType type) {
    const clang::CXXRecordDecl *part = type->getAsCXXRecordDecl();
    if (!part || !part->hasDefinition() || part->isTriviallyCopyable() ||
        !isUserCode(record.getASTContext().getSourceManager(), part->getLocation()))
      return false;
    return hasPartWithOwnCopy(*part) ||
           llvm::any_of(part->methods(), [](const clang::CXXMethodDecl *method) {
             const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(method);
             return method->isUserProvided() && (constructor ? constructor->isCopyConstructor()
                                                             : method->isCopyAssignmentOperator());
           });
  };
  return llvm::any_of(record.fields(),
                      [&](const clang::FieldDecl *field) { return hasOwnCopy(field->getType()); });
}

clang::QualType templateType(clang::QualType type, unsigned position) {
  const auto *specialization =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!specialization || specialization->getTemplateArgs().size() <= position)
    return {};
  const clang::TemplateArgument &argument = specialization->getTemplateArgs()[position];
  return argument.getKind() == clang::TemplateArgument::Type ? argument.getAsType()
                                                             : clang::QualType();
}

clang::QualType pointerBehind(clang::QualType iterator) {
  return className(iterator) == "__normal_iterator" ? templateType(iterator, 0) : iterator;
}

std::optional<int64_t> fixedValueOf(const clang::FieldDecl &field) {
  const clang::Expr *initializer =
      field.getType().isConstQualified() ? field.getInClassInitializer() : nullptr;
  if (!initializer || initializer->isValueDependent() || !isInteger(field.getType()) ||
      field.isBitField())
    return std::nullopt;
  const auto maySetIt = [&](const clang::Decl *member) {
    const auto *constructor =
        llvm::dyn_cast_or_null<clang::CXXConstructorDecl>(member->getAsFunction());
    if (!constructor || !constructor->isUserProvided())
      return false;
    const auto *defined =
        llvm::cast_or_null<clang::CXXConstructorDecl>(constructor->getDefinition());
    return !defined || defined->isInvalidDecl() ||
           llvm::any_of(defined->inits(), [&](const clang::CXXCtorInitializer *one) {
             return one->isWritten() && one->getAnyMember() == &field;
           });
  };
  const auto &record = *llvm::cast<clang::CXXRecordDecl>(field.getParent());
  clang::Expr::EvalResult result;
  if (record.isAggregate() || record.isInvalidDecl() || llvm::any_of(record.decls(), maySetIt) ||
      !initializer->EvaluateAsInt(result, field.getASTContext()))
    return std::nullopt;
  return result.Val.getInt().tryExtValue();
}

llvm::StringRef className(clang::QualType type) {
  const clang::RecordDecl *record = type.isNull() ? nullptr : type->getAsRecordDecl();
  return record ? nameOf(*record) : "";
}

llvm::StringRef nameOf(const clang::NamedDecl &declaration) {
  return declaration.getIdentifier() ? declaration.getName() : "";
}

} // namespace dcu
