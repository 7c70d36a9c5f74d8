#include "analysis/frontend/parse/KernelKey.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"

namespace dcu {

std::string kernelKey(const clang::FunctionDecl &kernel) {
  clang::PrintingPolicy policy = kernel.getASTContext().getPrintingPolicy();
  policy.PrintAsCanonical = true;
  policy.SuppressDefaultTemplateArgs = false;
  std::string key;
  llvm::raw_string_ostream out(key);
  kernel.getNameForDiagnostic(out, policy, /*Qualified=*/true);
  out << '(';
  llvm::interleaveComma(kernel.parameters(), out, [&](const clang::ParmVarDecl *parameter) {
    parameter->getType().getCanonicalType().getUnqualifiedType().print(out, policy);
  });
  out << ')';
  return key;
}

} // namespace dcu
