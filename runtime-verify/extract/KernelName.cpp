#include "runtime-verify/extract/KernelName.h"

#include "runtime-verify/extract/Selection.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

using namespace clang;

void replaceName(std::string &text, llvm::StringRef name, llvm::StringRef replacement) {
  const auto continues = [&](size_t at) {
    return at < text.size() && isAsciiIdentifierContinue(text[at]);
  };
  for (size_t at = text.find(name); at != std::string::npos; at = text.find(name, at)) {
    if (continues(at - 1) || (at > 0 && text[at - 1] == ':') || continues(at + name.size())) {
      ++at;
      continue;
    }
    text.replace(at, name.size(), replacement);
    at += replacement.size();
  }
}

class Speller {
public:
  Speller(const Reach &reach, const TokenText &tokens, const TokenEdits &edits)
      : reach(reach), tokens(tokens), edits(edits), ast(reach.functions.front()->getASTContext()),
        policy(ast.getPrintingPolicy()) {
    policy.PrintAsCanonical = true;
    policy.FullyQualifiedName = true;
    policy.SuppressUnwrittenScope = true;
  }

  std::string nameOf(const FunctionDecl &kernel) {
    if (const TemplateArgumentList *arguments = kernel.getTemplateSpecializationArgs())
      hoist(arguments->asArray());
    if (const auto *owner = dyn_cast<CXXRecordDecl>(kernel.getDeclContext()))
      hoist(ast.getCanonicalTagType(owner));
    std::string name;
    llvm::raw_string_ostream out(name);
    kernel.getNameForDiagnostic(out, policy, /*Qualified=*/true);
    return renamed(name);
  }

  std::string definitions;
  std::string failure;

private:
  std::string renamed(std::string text) const {
    for (const auto &[tag, name] : hoisted)
      replaceName(text, QualType(ast.getCanonicalTagType(tag)).getAsString(policy), name);
    return text;
  }

  std::string spell(QualType type, llvm::StringRef name = "") {
    hoist(type);
    std::string text;
    llvm::raw_string_ostream out(text);
    type.getCanonicalType().print(out, policy, name);
    return renamed(text);
  }

  void hoist(llvm::ArrayRef<TemplateArgument> arguments) {
    for (const TemplateArgument &argument : arguments) {
      if (argument.getKind() == TemplateArgument::Type)
        hoist(argument.getAsType());
      else if (argument.getKind() == TemplateArgument::Pack)
        hoist(argument.pack_elements());
    }
  }

  void hoist(QualType type) {
    const Type *core = type->getBaseElementTypeUnsafe();
    if (!core->getPointeeType().isNull())
      return hoist(core->getPointeeType());
    const TagDecl *tag = core->getAsTagDecl();
    if (const auto *instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(tag))
      return hoist(instance->getTemplateArgs().asArray());
    const auto *record = dyn_cast_or_null<CXXRecordDecl>(tag);
    const bool isLambda = record && record->isLambda();
    if (!tag || !(isLambda || tag->getParentFunctionOrMethod()) || !started.insert(tag).second)
      return;
    const std::string space = "dcu_local_" + std::to_string(started.size());
    const std::string name = isLambda ? "Lambda" : tag->getNameAsString();
    const std::string body = isLambda ? closure(*record) : copyOf(*tag);
    const DeclContext &outside = *tag->getEnclosingNamespaceContext();
    const std::string bindings = bindingsFor(*tag, body);
    definitions += enclosedIn(outside, "namespace " + space + " {\n" + bindings + body + "}\n");
    std::string scope;
    for (const DeclContext *at = &outside; at; at = at->getParent())
      if (const auto *named = dyn_cast<NamespaceDecl>(at); named && named->getIdentifier())
        scope.insert(0, named->getName().str() + "::");
    hoisted.emplace_back(tag, scope + space + "::" + name);
  }

  std::string copyOf(const TagDecl &tag) const {
    const std::optional<TokenSpan> span = tokens.spanOf(tag.getSourceRange());
    return span ? tokens.print(*span, edits) + ";\n" : "";
  }

  std::string closure(const CXXRecordDecl &lambda) {
    std::string text = "struct Lambda {\n";
    for (const auto [capture, field] : llvm::zip(lambda.captures(), lambda.fields())) {
      if (capture.capturesVariable())
        text += "  " + spell(field->getType(), capture.getCapturedVar()->getName()) + ";\n";
      else
        failure = "the kernel takes a lambda that captures 'this'";
    }
    for (const FunctionDecl *function : reach.functions)
      if (isLambdaCallOperator(function) && function->getParent() == &lambda && function->hasBody())
        text += callOperator(cast<CXXMethodDecl>(*function));
    return text + "};\n";
  }

  /// A generic lambda gets one overload for each instantiation.
  std::string callOperator(const CXXMethodDecl &method) {
    std::vector<std::string> parameters;
    for (const ParmVarDecl *parameter : method.parameters())
      parameters.push_back(spell(parameter->getType(), parameter->getName()));
    const std::optional<TokenSpan> body = tokens.spanOf(method.getBody()->getSourceRange());
    return "  __device__ auto operator()(" + llvm::join(parameters, ", ") + ")" +
           (method.isConst() ? " const -> " : " -> ") + spell(method.getReturnType()) + "\n" +
           (body ? tokens.print(*body, edits) : ";\n");
  }

  /// Defines the names in `body` that belong to the functions and classes around `tag`.
  std::string bindingsFor(const TagDecl &tag, llvm::StringRef body) {
    llvm::StringMap<std::string> bindings;
    std::string directives;
    for (const DeclContext *scope = tag.getDeclContext(); !scope->isFileContext();
         scope = scope->getParent()) {
      llvm::SmallVector<const Decl *> visible(scope->decls());
      for (const Decl *declaration : llvm::reverse(visible)) {
        if (scope->isFunctionOrMethod() && !precedes(*declaration, tag))
          continue;
        const auto *named = dyn_cast<NamedDecl>(declaration);
        if (const auto *directive = dyn_cast<UsingDirectiveDecl>(declaration))
          directives += "using namespace " +
                        directive->getNominatedNamespace()->getQualifiedNameAsString() + ";\n";
        else if (named && mentions(body, *named) && !bindings.contains(named->getName()))
          bindings[named->getName()] = bindingOf(*named);
      }
      bindTemplateParameters(*scope, body, bindings);
    }
    std::vector<std::string> lines;
    for (const auto &binding : bindings)
      lines.push_back(binding.second);
    llvm::sort(lines);
    return directives + llvm::join(lines, "");
  }

  bool precedes(const Decl &first, const Decl &second) const {
    return first.getLocation().isValid() && ast.getSourceManager().isBeforeInTranslationUnit(
                                                first.getLocation(), second.getLocation());
  }

  static bool mentions(llvm::StringRef body, const NamedDecl &named) {
    if (!named.getIdentifier() || named.isImplicit())
      return false;
    std::string without = body.str();
    replaceName(without, named.getName(), "");
    return without.size() != body.size();
  }

  std::string bindingOf(const NamedDecl &named) {
    const std::string name = named.getName().str();
    if (const auto *type = dyn_cast<TypeDecl>(&named))
      return "using " + name + " = " + spell(ast.getTypeDeclType(type)) + ";\n";
    const auto *variable = dyn_cast<VarDecl>(&named);
    if (!variable || isa<ParmVarDecl>(variable) || !variable->getType().isConstQualified() ||
        !variable->hasInit() || variable->getInit()->isValueDependent())
      return "";
    const APValue *value = variable->evaluateValue();
    llvm::SmallString<32> digits;
    if (value && value->isInt())
      value->getInt().toString(digits);
    else if (value && value->isFloat())
      value->getFloat().toString(digits);
    else
      return "";
    const std::string type = spell(variable->getType().getUnqualifiedType());
    return "constexpr " + type + " " + name + " = (" + type + ")" + digits.c_str() + ";\n";
  }

  void bindTemplateParameters(const DeclContext &scope, llvm::StringRef body,
                              llvm::StringMap<std::string> &bindings) {
    const TemplateParameterList *parameters = nullptr;
    llvm::ArrayRef<TemplateArgument> arguments;
    if (const auto *function = dyn_cast<FunctionDecl>(&scope);
        function && function->getPrimaryTemplate()) {
      parameters = function->getPrimaryTemplate()->getTemplateParameters();
      arguments = function->getTemplateSpecializationArgs()->asArray();
    } else if (const auto *record = dyn_cast<ClassTemplateSpecializationDecl>(&scope)) {
      const auto *partial = record->getSpecializedTemplateOrPartial()
                                .dyn_cast<ClassTemplatePartialSpecializationDecl *>();
      parameters = partial ? partial->getTemplateParameters()
                           : record->getSpecializedTemplate()->getTemplateParameters();
      arguments = record->getTemplateInstantiationArgs().asArray();
    } else {
      return;
    }
    for (const auto [parameter, argument] : llvm::zip(*parameters, arguments))
      if (mentions(body, *parameter))
        bindings.try_emplace(parameter->getName(), bindingOf(parameter->getName().str(), argument));
  }

  std::string bindingOf(const std::string &name, const TemplateArgument &argument) {
    if (argument.getKind() == TemplateArgument::Type)
      return "using " + name + " = " + spell(argument.getAsType()) + ";\n";
    if (argument.getKind() != TemplateArgument::Integral)
      return "";
    const std::string type = spell(argument.getIntegralType());
    return "constexpr " + type + " " + name + " = (" + type + ")" +
           llvm::toString(argument.getAsIntegral(), 10) + ";\n";
  }

  const Reach &reach;
  const TokenText &tokens;
  const TokenEdits &edits;
  const ASTContext &ast;
  PrintingPolicy policy;
  llvm::SmallPtrSet<const TagDecl *, 4> started;
  std::vector<std::pair<const TagDecl *, std::string>> hoisted;
};

} // namespace

llvm::Expected<std::string> instantiationOf(const Reach &reach, const TokenText &tokens,
                                            const TokenEdits &edits) {
  Speller speller(reach, tokens, edits);
  const std::string name = speller.nameOf(*reach.functions.front());
  if (!speller.failure.empty())
    return llvm::createStringError(speller.failure);
  // Unless this is inline, Clang 15 takes the address before the parameters' types are
  // instantiated, and gets that of a kernel which it never defines.
  return speller.definitions + "inline auto dcu_kernel() { return &::" + name + "; }\n";
}

} // namespace dcu
