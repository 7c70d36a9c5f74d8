#pragma once

// Questions about types that have an answer in uninstantiated templates too.

#include "analysis/model/Interval.h"

#include "clang/AST/TypeBase.h"

#include <optional>

namespace clang {
class CXXRecordDecl;
class FieldDecl;
} // namespace clang

namespace dcu {

/// A template parameter counts as 4 bytes, and `void` as 1. Empty for an incomplete type.
std::optional<int64_t> sizeOf(const clang::ASTContext &context, clang::QualType type);

/// What a pointer points to or an array holds; null for other types.
clang::QualType elementTypeOf(clang::QualType type);

/// The type of `expr`, looking through a subscript or `*` on a dependent pointer.
clang::QualType typeOf(const clang::Expr &expr);

/// The template argument at `position` of a class; null unless that is a type.
clang::QualType templateType(clang::QualType type, unsigned position);
/// Whether it is an array with a length that a template's parameter decides.
bool hasOpenLength(clang::QualType type);
bool isInteger(clang::QualType type);
/// An arithmetic type, but for those that stand for raw bytes.
bool isNumber(clang::QualType type);
/// It stands for a type that nothing declares: see `recoverFromUnknownNames`.
bool isUndeclared(clang::QualType type);

/// It is an alias that did not compile, which Clang takes for an `int`.
bool isBrokenAlias(clang::QualType type);

/// Wider types are cut to these bits, so that sums of them can be reasoned about.
constexpr unsigned WidestReasoned = 40;

/// The values of an integer type.
Interval valuesOf(const clang::ASTContext &context, clang::QualType type);
Interval valuesOf(const clang::FieldDecl &bitField);

/// What `statement` initialises or assigns a 64-bit integer with; else null.
const clang::Expr *storedIn64Bits(const clang::ASTContext &context, const clang::Stmt *statement);

/// The pointer that a `std::vector`'s iterator wraps, and is held as; else `iterator` itself.
clang::QualType pointerBehind(clang::QualType iterator);

/// The value that a `const` field has in every object: its initializer's, if no constructor can
/// give it another.
std::optional<int64_t> fixedValueOf(const clang::FieldDecl &field);

/// Whether code that has a reference to `type` may change the object.
bool isChangeable(clang::QualType type);

/// Whether a copy of `record` runs a constructor or an assignment that the user wrote for a part.
bool hasPartWithOwnCopy(const clang::CXXRecordDecl &record);

/// The unqualified name of a class; empty for other types.
llvm::StringRef className(clang::QualType type);

/// Empty for operators and the like.
llvm::StringRef nameOf(const clang::NamedDecl &declaration);

inline bool isOneOf(llvm::StringRef name, std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, name);
}

} // namespace dcu
