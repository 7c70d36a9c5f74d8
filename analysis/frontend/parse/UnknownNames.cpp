#include "analysis/frontend/parse/UnknownNames.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TypoCorrection.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral VendorPrefixes[] = {"__builtin_hcu_", "__builtin_amdgcn_", "__ockl_",
                                                  "__ocml_", "__nvvm_"};

bool isVendorBuiltin(const clang::IdentifierInfo &name) {
  return name.getBuiltinID() == 0 && llvm::any_of(VendorPrefixes, [&](auto prefix) {
           return name.getName().starts_with(prefix);
         });
}

/// The function in `dcu/vendor_builtin.h` that has the type of the builtin `name`.
llvm::StringRef standInFor(llvm::StringRef name) {
  if (name.consume_front("__builtin_hcu_") || name.consume_front("__builtin_amdgcn_")) {
    if (name.starts_with("mmac_"))
      return "__dcuMatrixBuiltin";
    if (name.starts_with("pk_"))
      return "__dcuPackedBuiltin";
    if (name.starts_with("s_abarrier_") || name.starts_with("s_ebarrier_"))
      return "__dcuBarrierBuiltin";
  }
  return "__dcuVendorBuiltin";
}

/// Clang asks for a spelling correction just where a name turns out to be undeclared. The
/// "correction" is a new declaration of the same name, which is in no scope.
class Placeholders : public clang::ExternalSemaSource {
public:
  explicit Placeholders(clang::Sema &sema) : sema(sema), context(sema.getASTContext()) {}

  clang::TypoCorrection CorrectTypo(const clang::DeclarationNameInfo &typo, int lookupKind,
                                    clang::Scope *, clang::CXXScopeSpec *qualifier,
                                    clang::CorrectionCandidateCallback &wanted,
                                    clang::DeclContext *memberContext, bool,
                                    const clang::ObjCObjectPointerType *) override {
    clang::IdentifierInfo *name = typo.getName().getAsIdentifierInfo();
    // Without a template to find, `x.data<float>()` is a syntax error and costs its whole
    // statement.
    if (name && memberContext && !sema.inTemplateInstantiation() &&
        endsInCall(textAfter(typo.getLoc(), name->getLength())) &&
        lookupKind == clang::Sema::LookupOrdinaryName)
      return anyTemplateFor(typo);
    if (!name || memberContext || lookupKind != clang::Sema::LookupOrdinaryName ||
        sema.inTemplateInstantiation())
      return {};
    // Clang would name the qualifier's scope in its message, and crashes if there is none.
    if (qualifier && qualifier->isSet() && !sema.computeDeclContext(*qualifier))
      return {};
    clang::TypoCorrection type(typeNamed(name));
    clang::TypoCorrection value(valueNamed(name));
    // The error is reported at this range.
    type.setCorrectionRange(nullptr, typo);
    value.setCorrectionRange(nullptr, typo);
    const bool mayBeType = wanted.ValidateCandidate(type);
    // After a cast, Clang would rather hear of a type, though it is parsing an expression.
    const bool mayBeValue =
        wanted.ValidateCandidate(value) || (mayBeType && wanted.WantExpressionKeywords);
    const llvm::StringRef next = textAfter(typo.getLoc(), name->getLength());
    if (next.starts_with("<") && !next.starts_with("<<") && !next.starts_with("< "))
      return {};
    if ((mayBeType && !mayBeValue) || endsPointerType(next)) {
      lastType = typo.getLoc();
      return type;
    }
    // When Clang is only trying out a parse, it asks again once it has settled on one.
    const bool settled = !mayBeType && (wanted.WantRemainingKeywords || !startsDeclarator(next));
    const bool inFunction = sema.CurContext->isFunctionOrMethod();
    return mayBeValue && inFunction && (settled || endsValue(next)) ? value
                                                                    : clang::TypoCorrection();
  }

  bool LookupUnqualified(clang::LookupResult &result, clang::Scope *) override {
    clang::IdentifierInfo *name = result.getLookupName().getAsIdentifierInfo();
    if (!name || result.isForRedeclaration() ||
        result.getLookupKind() != clang::Sema::LookupOrdinaryName)
      return false;
    // Clang looks a corrected type up again by its name.
    if (lastType.isValid() && result.getNameLoc() == lastType)
      result.addDecl(typeNamed(name));
    else if (isVendorBuiltin(*name))
      for (clang::NamedDecl *standIn : context.getTranslationUnitDecl()->lookup(
               &context.Idents.get(standInFor(name->getName()))))
        result.addDecl(standIn);
    result.resolveKind();
    return !result.empty();
  }

private:
  /// As in `<float>()`.
  static bool endsInCall(llvm::StringRef text) {
    const llvm::StringRef arguments = text.take_until([](char c) { return c == '(' || c == ';'; });
    return text.starts_with("<") && arguments.rtrim().ends_with(">") &&
           text.substr(arguments.size()).starts_with("(");
  }

  clang::TypoCorrection anyTemplateFor(const clang::DeclarationNameInfo &typo) {
    auto *generic = context.getTranslationUnitDecl()
                        ->lookup(&context.Idents.get("__dcuVendorBuiltin"))
                        .find_first<clang::FunctionTemplateDecl>();
    if (!generic)
      return {};
    clang::TypoCorrection correction(typo.getName(), generic);
    correction.setCorrectionRange(nullptr, typo);
    return correction;
  }

  static bool startsDeclarator(llvm::StringRef text) {
    return text.starts_with("*") || text.starts_with("&");
  }

  static bool endsValue(llvm::StringRef text) { return text.find_first_of("),;]") == 0; }

  /// As in `(Name *)` and `static_cast<Name *>`.
  static bool endsPointerType(llvm::StringRef text) {
    const llvm::StringRef rest = text.ltrim("* ");
    return text.starts_with("*") && (rest.starts_with(")") || rest.starts_with(">"));
  }

  llvm::StringRef textAfter(clang::SourceLocation location, unsigned length) const {
    const clang::SourceManager &sources = context.getSourceManager();
    const auto [file, offset] = sources.getDecomposedSpellingLoc(location);
    return sources.getBufferData(file).substr(offset + length).ltrim();
  }

  clang::NamedDecl *typeNamed(clang::IdentifierInfo *name) {
    clang::NamedDecl *&type = types[name];
    if (!type) {
      clang::RecordDecl *record = context.buildImplicitRecord(name->getName());
      record->startDefinition();
      record->completeDefinition();
      type = record;
    }
    return type;
  }

  /// Clang turns a mention of an invalid variable into a `RecoveryExpr`.
  clang::NamedDecl *valueNamed(clang::IdentifierInfo *name) {
    auto *variable = clang::VarDecl::Create(context, context.getTranslationUnitDecl(), {}, {}, name,
                                            context.IntTy, nullptr, clang::SC_Extern);
    variable->setInvalidDecl();
    return variable;
  }

  clang::Sema &sema;
  clang::ASTContext &context;
  llvm::DenseMap<clang::IdentifierInfo *, clang::NamedDecl *> types;
  clang::SourceLocation lastType;
};

} // namespace

void recoverFromUnknownNames(clang::Sema &sema) {
  sema.addExternalSource(llvm::makeIntrusiveRefCnt<Placeholders>(sema));
}

} // namespace dcu
