#include "analysis/frontend/evaluate/source/SourceIndex.h"

#include "analysis/frontend/evaluate/source/DependentNames.h"
#include "analysis/frontend/evaluate/source/LibraryNames.h"
#include "analysis/frontend/evaluate/source/Types.h"
#include "analysis/frontend/evaluate/source/UnseenCalls.h"
#include "analysis/frontend/parse/CompiledOut.h"
#include "analysis/model/Arena.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace dcu {
namespace {

constexpr unsigned SizeCap = 1U << 24;

/// Adds the objects that `place` may be, or be a field of, and the tests that choose among them.
void addObjectsBehind(const clang::Expr &place,
                      llvm::SmallVectorImpl<const clang::Expr *> &objects) {
  const clang::Expr *object = place.IgnoreParens();
  while (const auto *member = llvm::dyn_cast<clang::MemberExpr>(object))
    object = member->getBase()->IgnoreParens();
  const auto *choice = llvm::dyn_cast<clang::ConditionalOperator>(object);
  objects.push_back(choice ? choice->getCond() : object);
  if (choice) {
    addObjectsBehind(*choice->getTrueExpr(), objects);
    addObjectsBehind(*choice->getFalseExpr(), objects);
  }
}

/// The objects of which `node` only reads the whole or a field; none if it does anything else.
llvm::SmallVector<const clang::Expr *, 3> objectsRead(const clang::Stmt &node) {
  llvm::SmallVector<const clang::Expr *, 3> objects;
  if (const auto *cast = llvm::dyn_cast<clang::ImplicitCastExpr>(&node);
      cast && (cast->getCastKind() == clang::CK_LValueToRValue ||
               (cast->getCastKind() == clang::CK_NoOp && cast->getType().isConstQualified())))
    addObjectsBehind(*cast->getSubExpr(), objects);
  return objects;
}

/// A partial specialisation of a class template, one of whose methods is instantiated.
bool isInstantiatedForm(const clang::Decl &declaration) {
  const auto *form = llvm::dyn_cast<clang::ClassTemplatePartialSpecializationDecl>(&declaration);
  return form && llvm::any_of(form->getSpecializedTemplate()->specializations(),
                              [&](const clang::CXXRecordDecl *instance) {
                                return instance->getTemplateInstantiationPattern() == form &&
                                       llvm::any_of(instance->methods(),
                                                    [](const clang::CXXMethodDecl *method) {
                                                      return !method->isImplicit() &&
                                                             method->hasBody();
                                                    });
                              });
}

} // namespace

bool isKernel(const clang::FunctionDecl &function) {
  return function.hasAttr<clang::CUDAGlobalAttr>();
}

const clang::FunctionDecl *onlyKernelNamedBy(const clang::Expr &name,
                                             std::optional<unsigned> parameters) {
  const clang::Expr *bare = name.IgnoreParenCasts();
  const auto *resolved = llvm::dyn_cast<clang::DeclRefExpr>(bare);
  llvm::SmallVector<const clang::NamedDecl *, 4> meanings;
  if (resolved)
    meanings.push_back(resolved->getDecl());
  else if (llvm::isa<clang::OverloadExpr>(bare))
    meanings = meaningsOf(*bare);
  const clang::FunctionDecl *only = nullptr;
  for (const clang::NamedDecl *candidate : meanings) {
    const clang::FunctionDecl *function = candidate->getUnderlyingDecl()->getAsFunction();
    if (!function || !isKernel(*function) || (parameters && function->getNumParams() != parameters))
      continue;
    if (only)
      return nullptr;
    only = function;
  }
  return only;
}

bool runsOnHost(const clang::FunctionDecl &function) {
  return !isKernel(function) &&
         (!function.hasAttr<clang::CUDADeviceAttr>() || function.hasAttr<clang::CUDAHostAttr>());
}

SourceIndex::SourceIndex(const ParsedPass &pass) : pass(pass) {
  // The first body is that of all the globals' initializers.
  const Body &beforeMain = bodyStorage.emplace_back();
  for (const clang::Decl *declaration : pass.declarations)
    collect(*declaration);
  llvm::DenseSet<const clang::FunctionDecl *> seen;
  llvm::erase_if(definitions, [&](const auto *function) { return !seen.insert(function).second; });
  for (const clang::FunctionDecl *function : definitions)
    summaryOf(*function);
  // What the compiler writes is not evaluated by itself, so what that calls is.
  for (size_t next = 0; next < runUnseen.size(); ++next)
    if (const clang::FunctionDecl &function = *runUnseen[next]; !function.isUserProvided())
      runUnseen.insert_range(bodyOf(function).callees);
  llvm::DenseSet<const clang::FunctionDecl *> runEarly;
  for (const clang::FunctionDecl *callee : beforeMain.callees)
    runEarly.insert_range(reachedFrom(*callee));
  for (auto &[written, functions] : writers)
    if (llvm::isa<clang::VarDecl>(written) &&
        llvm::any_of(functions, [&](auto *writer) { return runEarly.contains(writer); }))
      functions.insert(nullptr);
}

void SourceIndex::collect(const clang::Decl &declaration) {
  const auto collectTemplate = [&](const auto &pattern) {
    bool instantiated = false;
    for (const auto *specialization : pattern.specializations()) {
      const size_t before = definitions.size();
      collect(*specialization);
      instantiated |= definitions.size() > before;
    }
    if (!instantiated)
      collect(*pattern.getTemplatedDecl());
  };
  if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
    const clang::FunctionDecl *definition = function->getDefinition();
    if (definition && definition->getBody() && !definition->isImplicit() && isUser(*definition)) {
      for (const clang::Decl *local : definition->decls())
        if (const auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(local);
            record && !record->isLambda())
          collect(*record);
      definitions.push_back(definition);
      if (definition->hasAttr<clang::ConstructorAttr>())
        bodyStorage.front().callees.insert(definition);
    }
    if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(function))
      noteOverrides(*method, *method);
  } else if (const auto *pattern = llvm::dyn_cast<clang::FunctionTemplateDecl>(&declaration)) {
    collectTemplate(*pattern);
  } else if (const auto *classes = llvm::dyn_cast<clang::ClassTemplateDecl>(&declaration)) {
    collectTemplate(*classes);
  } else if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
    // Tables of kernels name them outside any function.
    llvm::SmallVector<const clang::Stmt *, 16> pending{variable->getInit()};
    while (!pending.empty())
      if (const clang::Stmt *node = pending.pop_back_val())
        scan(*node, bodyStorage.front(), pending);
  } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::RecordDecl>(
                 declaration) &&
             !isInstantiatedForm(declaration)) {
    for (const clang::Decl *member : llvm::cast<clang::DeclContext>(declaration).decls())
      if (!member->isImplicit())
        collect(*member);
  }
}

void SourceIndex::noteOverrides(const clang::CXXMethodDecl &overrider,
                                const clang::CXXMethodDecl &method) {
  if (overrider.isPureVirtual())
    return;
  for (const clang::CXXMethodDecl *overridden : method.overridden_methods()) {
    overriders[overridden->getCanonicalDecl()].insert(overrider.getCanonicalDecl());
    noteOverrides(overrider, *overridden);
  }
}

const clang::FunctionDecl *
SourceIndex::soleImplementation(const clang::CXXMethodDecl &method) const {
  const auto found = overriders.find(method.getCanonicalDecl());
  if (found == overriders.end())
    return method.isPureVirtual() ? nullptr : &method;
  return method.isPureVirtual() && found->second.size() == 1 ? found->second.front() : nullptr;
}

llvm::ArrayRef<const clang::FunctionDecl *>
SourceIndex::writersOf(const clang::ValueDecl &variable) const {
  const auto found = writers.find(variable.getCanonicalDecl());
  return found == writers.end() ? llvm::ArrayRef<const clang::FunctionDecl *>()
                                : found->second.getArrayRef();
}

const llvm::SetVector<const clang::FunctionDecl *> &
SourceIndex::reachedFrom(const clang::FunctionDecl &function) {
  auto &reached = bodyOf(function).reached;
  if (reached.insert(&function))
    for (size_t next = 0; next < reached.size(); ++next)
      reached.insert_range(bodyOf(*reached[next]).callees);
  return reached;
}

std::vector<const clang::FunctionDecl *>
SourceIndex::kernelsNamedBy(const clang::FunctionDecl &function) {
  std::vector<const clang::FunctionDecl *> kernels;
  for (const clang::FunctionDecl *reached : reachedFrom(function))
    llvm::append_range(kernels, bodyOf(*reached).kernels);
  return kernels;
}

bool SourceIndex::namesConstant(const clang::FunctionDecl &function,
                                const clang::VarDecl &variable) {
  return llvm::any_of(reachedFrom(function), [&](const clang::FunctionDecl *reached) {
    return bodyOf(*reached).constants.contains(variable.getCanonicalDecl());
  });
}

std::vector<const clang::FunctionDecl *>
SourceIndex::externalsNamedBy(const clang::FunctionDecl &function) {
  std::vector<const clang::FunctionDecl *> named;
  if (summaryOf(function).callsOtherFiles)
    for (const clang::FunctionDecl *reached : reachedFrom(function))
      llvm::append_range(named, bodyOf(*reached).externals);
  return named;
}

bool SourceIndex::isExternal(const clang::FunctionDecl &function) const {
  return !function.isDefined() && !function.isImplicit() && !function.isDefaulted() &&
         !function.isPureVirtual() && isUser(function) && runsOnHost(function) &&
         function.isExternallyVisible() && !function.isDependentContext() &&
         !function.isInvalidDecl();
}

bool SourceIndex::isForOtherBuilds(const clang::ParmVarDecl &parameter) const {
  const auto *function = llvm::dyn_cast<clang::FunctionDecl>(parameter.getDeclContext());
  return !parameter.isReferenced() && parameter.getIdentifier() && function &&
         function->getBody() &&
         hasCompiledOutCode(pass, function->getBody()->getSourceRange(), parameter.getName());
}

bool SourceIndex::isShared(const clang::Decl &declaration) const {
  // An instantiation is placed where it is asked for.
  if (const auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration))
    if (const clang::CXXRecordDecl *pattern = record->getTemplateInstantiationPattern();
        pattern && pattern != record)
      return isShared(*pattern);
  return llvm::any_of(declaration.redecls(), [&](const clang::Decl *one) {
    const auto *variable = llvm::dyn_cast<clang::VarDecl>(one);
    // A variable that a header defines can be in only one file of a program.
    if (variable && variable->isThisDeclarationADefinition() && !variable->isInline())
      return false;
    return variable || !context().getSourceManager().isInMainFile(one->getLocation());
  });
}

std::vector<const clang::ValueDecl *> SourceIndex::sharedVariablesWritten() const {
  std::vector<const clang::ValueDecl *> written;
  for (const auto &[declaration, functions] : writers) {
    const auto *variable = llvm::cast<clang::ValueDecl>(declaration);
    const auto *field = llvm::dyn_cast<clang::FieldDecl>(variable);
    const auto changesIt = [&](const clang::FunctionDecl *writer) {
      // What a header's own functions write, each file that includes it sees for itself.
      return !field || !writer ||
             (!writer->isInlined() && !isKernel(*writer) &&
              !(llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(writer) &&
                writer->getParent() == field->getParent()));
    };
    if (isUser(*variable) &&
        (field ? isShared(*field->getParent()) : variable->isExternallyVisible()) &&
        llvm::any_of(functions, changesIt))
      written.push_back(variable);
  }
  return written;
}

bool SourceIndex::mayWrite(const clang::FunctionDecl &function, const clang::ValueDecl &variable) {
  const auto &reached = reachedFrom(function);
  return llvm::any_of(writersOf(variable),
                      [&](const clang::FunctionDecl *writer) { return reached.contains(writer); });
}

SourceIndex::Body &SourceIndex::bodyOf(const clang::FunctionDecl &definition) {
  if (Body *known = bodies.lookup(&definition))
    return *known;
  Body &body = bodyStorage.emplace_back();
  bodies[&definition] = &body;
  body.function = &definition;
  llvm::SmallVector<const clang::Stmt *, 64> pending{definition.getBody()};
  if (const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&definition))
    for (const clang::CXXCtorInitializer *initializer : constructor->inits())
      pending.push_back(initializer->getInit());
  while (!pending.empty())
    if (const clang::Stmt *node = pending.pop_back_val())
      scan(*node, body, pending);
  return body;
}

/// A call of code out of view that is given a kernel, and after it at least a grid, a block and an
/// argument.
static bool mayWrapLaunch(const clang::Stmt &node) {
  const auto *call = llvm::dyn_cast<clang::CallExpr>(&node);
  if (call ? call->getNumArgs() < 4 || llvm::isa<clang::CUDAKernelCallExpr>(call) ||
                 (call->getDirectCallee() &&
                  (call->getDirectCallee()->hasBody() ||
                   !runtimeName(nameOf(*call->getDirectCallee())).empty()))
           : !llvm::isa<clang::RecoveryExpr>(node))
    return false;
  const llvm::SmallVector<const clang::Stmt *, 8> parts(node.children());
  return parts.size() > 4 &&
         llvm::any_of(llvm::ArrayRef(parts).drop_front().drop_back(3), [](const clang::Stmt *part) {
           return onlyKernelNamedBy(*llvm::cast<clang::Expr>(part));
         });
}

void SourceIndex::scan(const clang::Stmt &node, Body &body,
                       llvm::SmallVectorImpl<const clang::Stmt *> &pending) {
  if (const auto *conversion = llvm::dyn_cast<clang::CastExpr>(&node))
    body.own.roundsReals |= conversion->getCastKind() == clang::CK_FloatingToIntegral;
  const auto noteVariable = [&](const clang::Stmt *use) {
    const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(use);
    if (name && name->getDecl()->hasAttr<clang::CUDAConstantAttr>())
      body.constants.insert(name->getDecl()->getCanonicalDecl());
    return name && llvm::isa<clang::VarDecl>(name->getDecl());
  };
  ++body.own.size;
  if (const auto objects = objectsRead(node); !objects.empty()) {
    for (const clang::Expr *object : objects)
      if (!noteVariable(object))
        pending.push_back(object);
    return;
  }
  noteVariable(&node);
  if (const auto *launch = llvm::dyn_cast<clang::CUDAKernelCallExpr>(&node)) {
    body.own.launches = true;
    launchedNames.insert(launch->getCallee()->IgnoreParenImpCasts());
  }

  for (const clang::FunctionDecl *function : runUnseenBy(node))
    noteRunUnseen(function);
  if (!body.function)
    noteRunUnseen(calleeOf(node));
  body.own.launches |= mayWrapLaunch(node);
  body.own.hasOtherEffects |= llvm::isa<clang::CXXThrowExpr, clang::RecoveryExpr>(node);
  if (const auto *reference = llvm::dyn_cast<clang::DeclRefExpr>(&node)) {
    noteUse(*reference->getDecl(), body);
    if (const clang::FunctionDecl *function = reference->getDecl()->getAsFunction();
        function && isKernel(*function) && !launchedNames.contains(reference))
      addressedKernels.insert(function->getCanonicalDecl());
  } else if (const auto *member = llvm::dyn_cast<clang::MemberExpr>(&node)) {
    noteUse(*member->getMemberDecl(), body);
  } else if (const auto *construction = llvm::dyn_cast<clang::CXXConstructExpr>(&node)) {
    noteUse(*construction->getConstructor(), body);
    if (const auto *destructor = construction->getConstructor()->getParent()->getDestructor())
      noteUse(*destructor, body);
  } else if (const auto *overloads = llvm::dyn_cast<clang::OverloadExpr>(&node)) {
    for (const clang::NamedDecl *candidate : overloads->decls())
      if (const clang::FunctionDecl *function = candidate->getUnderlyingDecl()->getAsFunction())
        noteUse(*function, body);
    const llvm::StringRef callee = qualifiedNameOf(*overloads);
    body.own.readsClock |= isClockFunction(callee);
    body.own.usesRuntime |= queuesDeviceWork(callee);
  } else if (const auto *statement = llvm::dyn_cast<clang::DeclStmt>(&node)) {
    for (const clang::Decl *declaration : statement->decls())
      if (const auto *cleanup = declaration->getAttr<clang::CleanupAttr>())
        noteUse(*cleanup->getFunctionDecl(), body);
  } else if (const auto *defaulted = llvm::dyn_cast<clang::CXXDefaultInitExpr>(&node)) {
    pending.push_back(defaulted->getExpr());
  }
  llvm::append_range(pending, node.children());
}

void SourceIndex::noteRunUnseen(const clang::FunctionDecl *function) {
  if (const clang::FunctionDecl *definition = function ? function->getDefinition() : nullptr;
      definition && isUser(*definition))
    runUnseen.insert(definition);
}

bool SourceIndex::mayRunUnseen(const clang::FunctionDecl &function) const {
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  return runUnseen.contains(&function) || llvm::isa<clang::CXXDestructorDecl>(function) ||
         (method && method->isVirtual() && !externalMentions.empty());
}

llvm::ArrayRef<const clang::FunctionDecl *> SourceIndex::kernelsLaunchedEarly() const {
  const Body &beforeMain = bodyStorage.front();
  return beforeMain.own.launches ? beforeMain.kernels.getArrayRef()
                                 : llvm::ArrayRef<const clang::FunctionDecl *>();
}

void SourceIndex::noteUse(const clang::NamedDecl &used, Body &body) {
  if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(&used)) {
    if (variable->hasGlobalStorage() && !variable->getType().isConstQualified() &&
        isUser(*variable)) {
      writers[variable->getCanonicalDecl()].insert(body.function);
      body.own.hasOtherEffects = true;
    }
    return;
  }
  if (const auto *field = llvm::dyn_cast<clang::FieldDecl>(&used); field)
    writers[field->getCanonicalDecl()].insert(body.function);
  const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&used);
  if (!function)
    return;
  function = bodyBehind(*function);
  if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(function);
      method && method->isPureVirtual() && soleImplementation(*method))
    function = soleImplementation(*method);
  if (isKernel(*function)) {
    kernelsNamed.insert(function->getCanonicalDecl());
    body.kernels.insert(function);
    return;
  }
  const clang::FunctionDecl *definition = function->getDefinition();
  if (definition && definition->getBody() && (isUser(*definition) || isBundled(*definition))) {
    body.callees.insert(definition);
    called.insert(definition);
    return;
  }
  const llvm::StringRef name = qualifiedNameOf(*function);
  // Clang itself turns `<<<>>>` into these.
  if (!isOneOf(name, {"hipConfigureCall", "cudaConfigureCall"})) {
    callsHip |= name.starts_with("hip");
    callsCuda |= name.starts_with("cuda");
  }
  callsSetAttribute |= name.ends_with("FuncSetAttribute");
  body.own.launches |= isLaunchFunction(name);
  body.own.usesRuntime |= !runtimeName(name).empty() || queuesDeviceWork(name);
  body.own.readsClock |= isClockFunction(name);
  if (isExternal(*function)) {
    body.own.callsOtherFiles = true;
    body.externals.insert(function->getCanonicalDecl());
    ++externalMentions[function->getCanonicalDecl()];
  }
  body.own.hasOtherEffects |= function->isNoReturn() || isBundled(*function) ||
                              (isUser(*function) && !function->isImplicit());
}

FunctionSummary SourceIndex::summaryOf(const clang::FunctionDecl &function) {
  Body &body = bodyOf(function);
  if (body.whole)
    return *body.whole;
  // A recursive call sees what has been gathered so far.
  FunctionSummary &whole = body.whole.emplace(body.own);
  for (const clang::FunctionDecl *callee : body.callees) {
    const FunctionSummary part = summaryOf(*callee);
    whole.launches |= part.launches;
    whole.usesRuntime |= part.usesRuntime;
    whole.readsClock |= part.readsClock;
    whole.roundsReals |= part.roundsReals;
    whole.callsOtherFiles |= part.callsOtherFiles;
    whole.hasOtherEffects |= part.hasOtherEffects;
    whole.size = std::min(whole.size + part.size, SizeCap);
  }
  return whole;
}

bool SourceIndex::admits(const clang::FunctionDecl &function) {
  const clang::FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  // A generic launcher is instantiated once for each kernel, and each of those matters.
  const bool takesKernel =
      llvm::any_of(function.parameters(), [](const clang::ParmVarDecl *parameter) {
        const clang::QualType type = parameter->getType().getNonReferenceType();
        const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
        return type->isFunctionPointerType() || type->isFunctionType() ||
               (record && record->isLambda());
      });
  if (!pattern || takesKernel || !summaryOf(function).launches)
    return true;
  auto &instantiations = admitted[pattern];
  if (instantiations.size() < Budget::of(Limit::Instantiations) ||
      instantiations.size() * summaryOf(function).size <
          Budget::of(Limit::SizeOfMoreInstantiations))
    instantiations.insert(&function);
  return instantiations.contains(&function);
}

bool SourceIndex::offloads(const clang::FunctionDecl &function) const {
  return llvm::any_of(pass.offloads, [&](clang::SourceLocation pragma) {
    return context().getSourceManager().isPointWithin(pragma, function.getBeginLoc(),
                                                      function.getEndLoc());
  });
}

bool SourceIndex::isCalled(const clang::FunctionDecl &function) const {
  return called.contains(&function);
}

llvm::StringRef SourceIndex::qualifiedNameOf(const clang::NamedDecl &declaration) {
  if (const auto known = qualifiedNames.find(&declaration); known != qualifiedNames.end())
    return known->second;
  std::string name = declaration.getDeclName().getAsString();
  // A C function is the same one in whichever namespace it is declared.
  const clang::FunctionDecl *function = declaration.getAsFunction();
  for (const clang::DeclContext *scope =
           function && function->isExternC() ? nullptr : declaration.getDeclContext();
       scope; scope = scope->getParent())
    if (const auto *owner = llvm::dyn_cast<clang::NamedDecl>(scope);
        owner && !scope->isInlineNamespace()) {
      name = (qualifiedNameOf(*owner) + "::" + name).str();
      break;
    }
  return qualifiedNames[&declaration] = *Arena::keep(std::move(name));
}

llvm::StringRef SourceIndex::qualifiedNameOf(clang::QualType type) {
  const clang::RecordDecl *record = type.isNull() ? nullptr : type->getAsRecordDecl();
  return record ? qualifiedNameOf(*record) : "";
}

llvm::StringRef SourceIndex::qualifiedNameOf(const clang::OverloadExpr &name) {
  for (const clang::NamedDecl *candidate : name.decls())
    if (!isUser(*candidate->getUnderlyingDecl()))
      return qualifiedNameOf(*candidate->getUnderlyingDecl());
  return name.getName().isIdentifier() ? name.getName().getAsIdentifierInfo()->getName() : "";
}

bool SourceIndex::isUser(const clang::Decl &declaration) const {
  const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  if (function && function->getBuiltinID() != 0 && !function->hasBody())
    return false;
  return declaration.getLocation().isValid() &&
         isUserCode(context().getSourceManager(), declaration.getLocation());
}

bool SourceIndex::isBundled(const clang::Decl &declaration) const {
  return declaration.getLocation().isValid() &&
         isBundledCode(context().getSourceManager(), declaration.getLocation());
}

const Place *SourceIndex::placeOf(clang::SourceRange range) {
  const Place *&place = places[range];
  if (!place)
    place = Arena::keep(dcu::placeOf(context(), range));
  return place;
}

llvm::StringRef SourceIndex::textOf(clang::SourceRange range) const {
  return clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(range),
                                     context().getSourceManager(), context().getLangOpts());
}

bool SourceIndex::usesCudaNames() const {
  if (callsHip || callsCuda)
    return !callsHip;
  const clang::SourceManager &sources = context().getSourceManager();
  const clang::FileID main = sources.getMainFileID();
  const llvm::StringRef text = sources.getBufferData(main);
  return !text.contains("<hip/") && !text.contains("\"hip/") &&
         !sources.getFilename(sources.getLocForStartOfFile(main)).ends_with_insensitive(".hip");
}

} // namespace dcu
