#pragma once

// Kernel arguments cross from one syntax tree to another (the device pass, another file), so they
// travel as model values that name fields instead of pointing at declarations.

#include "analysis/frontend/evaluate/memory/Value.h"
#include "analysis/model/Launch.h"

namespace dcu {

struct Member {
  Key key;
  clang::QualType type;
  std::string name;
};

/// The fields of a class and its bases, or the first elements of an array.
std::vector<Member> membersOf(const clang::ASTContext &context, clang::QualType type);

/// `pointerTo` gives the buffer and offset for the address of a host variable.
Argument toArgument(const clang::ASTContext &context, const Value &value, clang::QualType type,
                    std::string name, llvm::function_ref<Value(const Location &)> pointerTo);

Value fromArgument(const clang::ASTContext &context, const Argument &argument,
                   clang::QualType type);

Quantity quantityOf(const Value &value);
/// The sides of a grid or a block.
std::array<Quantity, 3> dimensionsOf(clang::ASTContext &context, const Value &dim3);

/// Completes an argument from another file, which may not have seen the parameter's name or type.
void fitToParameter(Argument &argument, const clang::ParmVarDecl &parameter);

} // namespace dcu
