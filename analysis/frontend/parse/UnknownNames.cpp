#include "analysis/frontend/parse/UnknownNames.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TypoCorrection.h"
#include "llvm/ADT/StringExtras.h"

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

/// `TN` of `<float, 2, 3>`: a letter for each type and each literal number, with the last not
/// repeated. Empty if all are types.
std::string orderOfArguments(llvm::StringRef list) {
  std::string order;
  int depth = 0;
  for (const auto [at, c] : llvm::enumerate(list)) {
    depth += (c == '<') - (c == '>');
    if (const llvm::StringRef argument = list.substr(at + 1).ltrim();
        depth == 1 && (c == '<' || c == ','))
      order += !argument.empty() && llvm::isDigit(argument.front()) ? 'N' : 'T';
  }
  while (order.ends_with("NN") || order.ends_with("TT"))
    order.pop_back();
  return order == "T" ? "" : order;
}

/// Clang asks for a spelling correction just where a name turns out to be undeclared. The
/// "correction" is a new declaration of the same name, which is in no scope.
class Placeholders : public clang::ExternalSemaSource {
public:
  explicit Placeholders(clang::Sema &sema) : sema(sema), context(sema.getASTContext()) {}

  clang::TypoCorrection CorrectTypo(const clang::DeclarationNameInfo &typo, int lookupKind,
                                    clang::Scope *, clang::CXXScopeSpec *qualifier,
                                    clang::CorrectionCandidateCallback &wanted,
                                    clang::DeclContext *memberContext, bool entersContext,
                                    const clang::ObjCObjectPointerType *) override {
    clang::IdentifierInfo *name = typo.getName().getAsIdentifierInfo();
    if (!name || sema.inTemplateInstantiation())
      return {};
    // Clang would name the qualifier's scope in its message, and crashes if there is none.
    const bool isQualified = qualifier && qualifier->isSet();
    clang::DeclContext *scope = isQualified ? sema.computeDeclContext(*qualifier) : nullptr;
    if (isQualified && !scope)
      return {};
    // The method of an unknown class is better read with no scope at all.
    if (lookupKind == clang::Sema::LookupNestedNameSpecifierName)
      return entersContext ? clang::TypoCorrection() : correction(typo, scopeNamed(name));
    if (lookupKind != clang::Sema::LookupOrdinaryName)
      return {};
    const llvm::StringRef next = textAfter(typo.getLoc(), name->getLength());
    // Without a template to find, `x.data<float>()` is a syntax error and costs its whole
    // statement.
    clang::TypoCorrection type = correction(typo, typeNamed(name));
    clang::TypoCorrection value = correction(typo, valueNamed(name));
    if (const std::optional<llvm::StringRef> rest = afterTemplateArguments(next);
        rest && (memberContext || !wanted.ValidateCandidate(value)))
      return correction(
          typo, shownIn(scope,
                        bundledTemplate(rest->starts_with("(")
                                            ? "__dcuUnknownFunction"
                                            : "__dcuUnknownClass" +
                                                  orderOfArguments(next.drop_back(rest->size())))));
    if (memberContext)
      return {};
    // An unqualified call is left to Clang, which keeps its name and its arguments.
    if (scope && next.starts_with("(") && sema.CurContext->isFunctionOrMethod())
      return value;
    const bool mayBeType = wanted.ValidateCandidate(type);
    // After a cast, Clang would rather hear of a type, though it is parsing an expression.
    const bool mayBeValue =
        wanted.ValidateCandidate(value) || (mayBeType && wanted.WantExpressionKeywords);
    if (next.starts_with("<") && !next.starts_with("<<") && !next.starts_with("< "))
      return {};
    if ((mayBeType && !mayBeValue) || endsPointerType(next)) {
      lastType = typo.getLoc();
      shownIn(scope, typeNamed(name));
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
  /// The error is reported at the range of `typo`.
  static clang::TypoCorrection correction(const clang::DeclarationNameInfo &typo,
                                          clang::NamedDecl *found) {
    if (!found)
      return {};
    clang::TypoCorrection result(typo.getName(), found);
    result.setCorrectionRange(nullptr, typo);
    return result;
  }

  /// Clang looks a corrected name up again in its scope, if it has one.
  clang::NamedDecl *shownIn(clang::DeclContext *scope, clang::NamedDecl *found) {
    if (found && scope && llvm::is_contained(llvm::make_second_range(scopes), scope))
      scope->makeDeclVisibleInContext(found);
    return found;
  }

  /// Empty unless `text` starts as in `<float, Pair<A, B>>`.
  static std::optional<llvm::StringRef> afterTemplateArguments(llvm::StringRef text) {
    if (!text.starts_with("<"))
      return std::nullopt;
    int depth = 0;
    for (const auto [at, c] : llvm::enumerate(
             text.take_until([](char c) { return llvm::StringRef("(){};=|").contains(c); }))) {
      depth += (c == '<') - (c == '>');
      if (depth == 0)
        return text.substr(at + 1).ltrim();
    }
    return std::nullopt;
  }

  clang::NamedDecl *bundledTemplate(llvm::StringRef name) const {
    return context.getTranslationUnitDecl()
        ->lookup(&context.Idents.get(name))
        .find_first<clang::TemplateDecl>();
  }

  clang::NamespaceDecl *scopeNamed(clang::IdentifierInfo *name) {
    clang::NamespaceDecl *&scope = scopes[name];
    if (!scope)
      scope =
          clang::NamespaceDecl::Create(context, context.getTranslationUnitDecl(), /*Inline=*/false,
                                       {}, {}, name, nullptr, /*Nested=*/false);
    return scope;
  }

  static bool startsDeclarator(llvm::StringRef text) {
    return text.starts_with("*") || text.starts_with("&");
  }

  static bool endsValue(llvm::StringRef text) { return text.find_first_of("),;]?+-/%|^!") == 0; }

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
  llvm::DenseMap<clang::IdentifierInfo *, clang::NamespaceDecl *> scopes;
  clang::SourceLocation lastType;
};

} // namespace

void recoverFromUnknownNames(clang::Sema &sema) {
  sema.addExternalSource(llvm::makeIntrusiveRefCnt<Placeholders>(sema));
}

} // namespace dcu
