#include "runtime-verify/extract/Includes.h"

#include "analysis/frontend/parse/Parse.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <set>

namespace dcu {
namespace {

using namespace clang;

/// A toolkit's header, which the bundled headers stand in for under other names.
struct Library {
  /// Matches the names that it declares.
  const char *pattern;
  const char *hipHeader;
  const char *cudaHeader;
};

constexpr Library Libraries[] = {
    {"^(_*half2?|__.*2half.*|__half2.*|__h(add|sub|mul|fma|div).*)$", "hip/hip_fp16.h",
     "cuda_fp16.h"},
    {"^hip_bfloat16$", "hip/hip_bfloat16.h", "hip/hip_bfloat16.h"},
    {"^(__hip_bfloat16|_*nv_bfloat16|__.*2bfloat16|__bfloat162)", "hip/hip_bf16.h", "cuda_bf16.h"},
    {"^__(hip|nv)_(fp8|cvt_.*fp8)", "hip/hip_fp8.h", "cuda_fp8.h"},
    {"^cooperative_groups$", "hip/hip_cooperative_groups.h", "cooperative_groups.h"},
    {"^(make_)?(hip|cu)(Float|Double)?Complex$", "hip/hip_complex.h", "cuComplex.h"},
    {"^hiprand", "hiprand/hiprand_kernel.h", "hiprand/hiprand_kernel.h"},
    {"^curand", "curand_kernel.h", "curand_kernel.h"},
    {"^hipcub$", "hipcub/hipcub.hpp", "cub/cub.cuh"},
    {"^cub$", "cub/cub.cuh", "cub/cub.cuh"},
    {"^thrust$", "thrust/complex.h", "thrust/complex.h"},
    {"^thrust$", "thrust/functional.h", "thrust/functional.h"},
    {"^(at|c10|torch)$", "ATen/ATen.h", "ATen/ATen.h"},
    {"^(WARP_(SHFL|BALLOT|SYNC)|ACTIVE_MASK)", "ATen/cuda/DeviceUtils.cuh",
     "ATen/cuda/DeviceUtils.cuh"},
    {"^nvcuda$", "mma.h", "mma.h"},
};

std::string includeOf(const Library &library) {
  std::string hip = "#include <" + std::string(library.hipHeader) + ">\n";
  if (llvm::StringRef(library.hipHeader) == library.cudaHeader)
    return hip;
  return "#ifdef __NVCC__\n#include <" + std::string(library.cudaHeader) + ">\n#else\n" + hip +
         "#endif\n";
}

/// The `<name>` that the directive at `location` gives, or nothing if it is a toolkit's.
std::string nameIncludedAt(const SourceManager &sources, SourceLocation location) {
  const auto [file, offset] = sources.getDecomposedExpansionLoc(location);
  const llvm::StringRef text = sources.getBufferData(file);
  const llvm::StringRef line = text.substr(text.rfind('\n', offset) + 1).split('\n').first;
  static const llvm::Regex Directive("include *[<\"]([^>\"]+)[>\"]");
  llvm::SmallVector<llvm::StringRef> parts;
  if (!Directive.match(line, &parts) || parts[1].starts_with("hip") || parts[1].starts_with("cuda"))
    return "";
  return parts[1].str();
}

/// The nearest standard header, or else the user's own include, that brings `declaration` in.
std::string headerOf(const Decl &declaration) {
  const SourceManager &sources = declaration.getASTContext().getSourceManager();
  SourceLocation at = sources.getExpansionLoc(declaration.getLocation());
  while (at.isValid() && !isUserCode(sources, at) && !isBundledCode(sources, at)) {
    const llvm::StringRef name = llvm::sys::path::filename(sources.getFilename(at));
    // Which public header reaches these first differs between versions of libstdc++.
    if (name.starts_with("stl_algo"))
      return "algorithm";
    if (name == "stl_pair.h" || name == "move.h")
      return "utility";
    if (declaration.isInStdNamespace() && !name.empty() && !llvm::sys::path::has_extension(name))
      return name.str();
    at = sources.getIncludeLoc(sources.getFileID(at));
    if (at.isValid() && isUserCode(sources, at))
      return nameIncludedAt(sources, at);
  }
  return "";
}

DeclContext::lookup_result lookUp(const DeclContext &scope, llvm::StringRef name) {
  return scope.lookup(&scope.getParentASTContext().Idents.get(name));
}

const NamespaceDecl *outermostNamespace(const Decl &declaration) {
  const NamespaceDecl *outermost = nullptr;
  for (const DeclContext *scope = declaration.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(scope))
      outermost = space;
  return outermost;
}

/// The installed headers that declare `name`.
void addHeaders(const TranslationUnitDecl &unit, llvm::StringRef name,
                std::set<std::string> &headers) {
  for (const NamedDecl *found : lookUp(unit, name))
    if (name != "std" && isa<NamespaceDecl, TagDecl, TemplateDecl>(found))
      headers.insert(headerOf(*found));
}

} // namespace

std::string includesFor(const Reach &reach, const llvm::StringSet<> &names) {
  const ASTContext &ast = reach.functions.front()->getASTContext();
  const TranslationUnitDecl &unit = *ast.getTranslationUnitDecl();
  const auto isUsers = [&](const Decl *found) {
    return isUserCode(ast.getSourceManager(), found->getLocation());
  };
  // A using-directive lets code call into a namespace that it never names.
  llvm::StringSet<> used = names;
  for (const FunctionDecl *function : reach.functions)
    if (const NamespaceDecl *space = outermostNamespace(*function))
      used.insert(space->getName());

  std::set<std::string> headers{"stddef.h", "stdint.h"};
  const auto *standard = lookUp(unit, "std").find_first<NamespaceDecl>();
  std::vector<llvm::StringRef> foreign;
  for (const llvm::StringRef name : used.keys()) {
    addHeaders(unit, name, headers);
    const DeclContext::lookup_result global = lookUp(unit, name);
    if (!llvm::all_of(global, isUsers))
      foreign.push_back(name);
    if (standard && used.contains("std"))
      if (const auto found = lookUp(*standard, name); !found.empty())
        headers.insert(headerOf(*found.front()));
  }

  std::string text;
  for (const std::string &header : headers)
    if (!header.empty())
      text += "#include <" + header + ">\n";
  for (const Library &library : Libraries) {
    const llvm::Regex pattern(library.pattern);
    if (llvm::any_of(foreign, [&](llvm::StringRef name) { return pattern.match(name); }))
      text += includeOf(library);
  }
  return text;
}

} // namespace dcu
