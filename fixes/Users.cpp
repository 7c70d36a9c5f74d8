#include "fixes/Users.h"

#include "analysis/frontend/parse/GpuSource.h"

#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using llvm::dyn_cast;

/// As in `hipFuncSetAttribute((const void *)kernel, ...)`.
bool onlyAsksAbout(const Syntax &syntax, const clang::Stmt &use) {
  return !syntax.parentsOf(use).empty() &&
         llvm::all_of(syntax.parentsOf(use), [&](const clang::Stmt *parent) {
           if (llvm::isa<clang::ParenExpr, clang::CastExpr, clang::UnaryOperator>(parent))
             return onlyAsksAbout(syntax, *parent);
           const auto *call = dyn_cast<clang::CallExpr>(parent);
           const clang::FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
           return callee && !syntax.isUser(*callee) &&
                  (plainNameOf(*callee).contains("Func") ||
                   plainNameOf(*callee).contains("Occupancy"));
         });
}

} // namespace

std::vector<const clang::FunctionDecl *> definitionsOf(const Syntax &syntax, const KernelRun &run) {
  std::vector<const clang::FunctionDecl *> found;
  for (const clang::NamedDecl *named : syntax.declarationsNamed(run.name))
    if (const auto *kernel = dyn_cast<clang::FunctionDecl>(named);
        kernel && kernel->doesThisDeclarationHaveABody() && kernel->getBody() &&
        syntax.placeOf(kernel->getLocation()) == *run.place)
      found.push_back(kernel);
  const auto isPattern = [](const clang::FunctionDecl *one) { return one->isDependentContext(); };
  if (!llvm::all_of(found, isPattern))
    llvm::erase_if(found, isPattern);
  return found;
}

bool isMadeAt(const Launch &launch, const Place &place) {
  return llvm::any_of(chainOf(launch.site),
                      [&](const Site *site) { return encloses(*site->place, place); });
}

void doubtHiddenUses(Fix &fix, const Syntax &syntax, const clang::NamedDecl &declaration) {
  std::set names{plainNameOf(declaration).str()};
  syntax.words.addMacrosUsing(names);
  const auto *scope =
      llvm::dyn_cast_if_present<clang::FunctionDecl>(declaration.getParentFunctionOrMethod());
  for (const Word &word : scope ? syntax.words.in(scope->getSourceRange()) : syntax.words.all())
    if (word.isHidden && names.contains(word.text.str()))
      fix.doubt(llvm::formatv("another configuration uses '{0}' at {1}", plainNameOf(declaration),
                              shortText(syntax.placeOf(word.location))));
}

void doubtOtherLaunches(Fix &fix, const Trees &trees, llvm::ArrayRef<const Launch *> launches) {
  const Syntax &host = trees.host;
  const KernelRun &run = *launches.front()->run;
  const std::vector<const clang::FunctionDecl *> kernels = definitionsOf(host, run);
  if (trees.hasLostLaunches || kernels.empty())
    return fix.doubt("a launch in this file could not be read");
  doubtHiddenUses(fix, host, *kernels.front());
  expose(fix, host, *kernels.front());
  for (const Launch *launch : launches)
    for (const Site *site : chainOf(launch->site))
      fix.usersSeen.insert(site->place->file);
  for (const clang::FunctionDecl *kernel : kernels)
    for (const clang::Expr *use : host.usesOf(*kernel)) {
      const Place place = host.placeOf(use->getSourceRange());
      if (!onlyAsksAbout(host, *use) &&
          llvm::none_of(launches, [&](const Launch *one) { return isMadeAt(*one, place); }))
        fix.doubt(
            llvm::formatv("the use of '{0}' at {1} was not followed", run.name, shortText(place)));
    }
}

bool isInHeader(const Syntax &syntax, const clang::Decl &declaration) {
  return !syntax.isInMainFile(declaration) ||
         isHeaderPath(syntax.placeOf(declaration.getLocation()).file);
}

void expose(Fix &fix, const Syntax &syntax, const clang::FunctionDecl &function) {
  std::set<std::string> &names = fix.exposedNames[syntax.placeOf(function.getLocation()).file];
  if (!isInHeader(syntax, function)) {
    if (function.isExternallyVisible())
      names.insert(plainNameOf(function).str());
    return;
  }
  llvm::SetVector<const clang::FunctionDecl *> reaching;
  reaching.insert(&function);
  for (size_t next = 0; next < reaching.size(); ++next) {
    const clang::FunctionDecl &one = *reaching[next];
    const auto *method = dyn_cast<clang::CXXMethodDecl>(&one);
    names.insert(plainNameOf(method && !one.getIdentifier()
                                 ? static_cast<const clang::NamedDecl &>(*method->getParent())
                                 : one)
                     .str());
    for (const clang::Expr *use : syntax.usesOf(one))
      if (const clang::FunctionDecl *user = syntax.functionAround(*use);
          user && isInHeader(syntax, *user))
        reaching.insert(user);
  }
  names.erase("");
  syntax.words.addMacrosUsing(names);
}

} // namespace dcu
