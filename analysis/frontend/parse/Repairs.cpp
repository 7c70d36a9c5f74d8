#include "analysis/frontend/parse/Repairs.h"

#include "analysis/frontend/parse/LaunchShapes.h"
#include "analysis/frontend/parse/Macros.h"
#include "analysis/frontend/parse/SetupScript.h"
#include "analysis/frontend/parse/SwitchHint.h"
#include "support/Files.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral Cpp20Names[] = {"'span'",
                                              "'ranges'",
                                              "'views'",
                                              "'numbers'",
                                              "'bit_cast'",
                                              "'popcount'",
                                              "'concept'",
                                              "'requires'",
                                              "'consteval'",
                                              "'constinit'",
                                              "'remove_cvref_t'",
                                              "'integral'",
                                              "'floating_point'",
                                              "'same_as'",
                                              "'source_location'",
                                              "'auto' not allowed in function prototype"};

constexpr llvm::StringLiteral GpuSwitchWords[] = {"gpu", "hip",  "cuda",  "rocm",
                                                  "dcu", "nvcc", "cublas"};
constexpr llvm::StringLiteral PlatformSwitches[] = {"USE_ROCM", "USE_HIP", "USE_DCU", "WITH_ROCM",
                                                    "WITH_HIP"};

/// What a repair may change.
struct Settings {
  Flags flags;
  CompileJob job;
  std::vector<std::string> reasons;
  std::vector<std::string> missingHeaders;
  std::set<std::string> unread;
  std::optional<Dialect> dialect;

  void swapWith(Compilation &compilation, CompileJob &compileJob) {
    if (dialect)
      std::swap(*dialect, compilation.dialect);
    std::swap(flags, compilation.flags);
    std::swap(job, compileJob);
    std::swap(reasons, compilation.reasons);
    std::swap(missingHeaders, compilation.missingHeaders);
    std::swap(unread, compilation.unread);
  }
};

bool isGpuSwitch(llvm::StringRef name) {
  return llvm::any_of(GpuSwitchWords, [&](auto word) { return name.contains_insensitive(word); });
}

/// Returns whether it has something to try.
using Repair = bool (*)(const ErrorLog &, Compilation &, Settings &);

llvm::StringRef nameOf(const Flags::Macro &macro) {
  return llvm::StringRef(macro.text).take_until([](char c) { return c == '=' || c == '('; });
}

/// Defines those of the macros in `offered` that are wanted, and that `settings` has no word on
/// yet. Their flags are added to `added`.
void takeMacros(const Flags &offered, llvm::function_ref<bool(const Flags::Macro &)> isWanted,
                Settings &settings, std::vector<std::string> &added) {
  for (const Flags::Macro &macro : offered.macros) {
    const auto isSame = [&](const Flags::Macro &other) { return nameOf(other) == nameOf(macro); };
    if (isWanted(macro) && llvm::none_of(settings.flags.macros, isSame)) {
      settings.flags.macros.push_back(macro);
      added.push_back("-D" + macro.text);
    }
  }
}

/// The same for the build files in `folders`.
void takeMacros(Compilation &compilation, llvm::ArrayRef<std::string> folders,
                llvm::function_ref<bool(const Flags::Macro &)> isWanted, Settings &settings,
                std::vector<std::string> &added) {
  for (const std::string &folder : folders)
    takeMacros(compilation.headerFinder.buildFileHints(folder), isWanted, settings, added);
}

bool noteTaken(llvm::ArrayRef<std::string> added, Settings &settings) {
  llvm::append_range(settings.flags.verbatim, added);
  settings.reasons.push_back("took " + llvm::join(added, " ") + " from the project's build files");
  return !added.empty();
}

bool addBuildFileFlags(const ErrorLog &log, Compilation &compilation, Settings &settings) {
  std::vector<std::string> added;
  const auto isMissed = [&](const Flags::Macro &macro) {
    const llvm::StringRef name = nameOf(macro);
    return log.undeclaredNames.contains(name.str()) ||
           llvm::any_of(log.objections, [&](const ErrorLog::Error &objection) {
             return llvm::StringRef(objection.message).contains(name);
           });
  };
  const llvm::ArrayRef<std::string> folders = compilation.headerFinder.projectFolders();
  // With a header missing there are many undeclared names, and a switch such as -DDEBUG is
  // unlikely to be the cause.
  if (compilation.missingHeaders.empty() && !folders.empty()) {
    // A project's "complex.h" is taken for the system's unless its folder comes first.
    for (const std::string &included :
         compilation.headerFinder.buildFileHints(folders.front()).includeFolders)
      if (kindOf(included) == FileKind::Folder) {
        settings.flags.includeFolders.push_back(included);
        added.push_back("-I" + included);
      }
    takeMacros(compilation, folders.front(), [](auto &) { return true; }, settings, added);
  }
  takeMacros(compilation, folders, isMissed, settings, added);
  return noteTaken(added, settings);
}

/// An extension that is compiled when it is first used often gets its sizes as macros.
bool addLoaderMacros(const ErrorLog &log, Compilation &compilation, Settings &settings) {
  if (log.undeclaredNames.empty())
    return false;
  for (const std::string &above : compilation.headerFinder.projectFolders())
    for (const std::string &folder : {above, above + "/src"}) {
      Flags flags;
      flags.add(flagsOfLoader(compilation.path, folder, compilation.dependencies), folder,
                compilation.dependencies);
      std::vector<std::string> added;
      takeMacros(flags, [](auto &) { return true; }, settings, added);
      if (!added.empty())
        return noteTaken(added, settings);
    }
  return false;
}

/// A file with no GPU code may have it behind a switch such as `#ifdef USE_GPU`.
bool addBuildFileSwitches(const SyntaxTree &tree, Compilation &compilation, Settings &settings) {
  const clang::SourceManager &sources = tree.pass.context->getSourceManager();
  const llvm::StringRef text = sources.getBufferData(sources.getMainFileID());
  if (!text.contains("#if"))
    return false;
  std::vector<std::string> added;
  const auto isTestedSwitch = [&](const Flags::Macro &macro) {
    return isGpuSwitch(nameOf(macro)) && isTestedIn(text, nameOf(macro));
  };
  takeMacros(compilation, compilation.headerFinder.projectFolders(), isTestedSwitch, settings,
             added);
  return noteTaken(added, settings);
}

/// Portable code takes its CUDA side, which parses too, unless a switch such as `USE_ROCM` is set.
void addPlatformSwitches(Compilation &compilation) {
  if (compilation.dialect != Dialect::Hip || !compilation.flags.verbatim.empty())
    return;
  Settings settings{compilation.flags, {}, compilation.reasons};
  std::vector<std::string> added;
  takeMacros(
      compilation, compilation.headerFinder.projectFolders().take_front(),
      [](auto &macro) { return llvm::is_contained(PlatformSwitches, macro.text); }, settings,
      added);
  if (noteTaken(added, settings)) {
    compilation.flags = settings.flags;
    compilation.reasons = settings.reasons;
  }
}

bool useCpp20(const ErrorLog &log, Compilation &, Settings &settings) {
  const auto needsIt = [](const ErrorLog::Error &error) {
    return llvm::any_of(Cpp20Names,
                        [&](auto name) { return llvm::StringRef(error.message).contains(name); });
  };
  if (settings.flags.standard || llvm::none_of(log.errors, needsIt))
    return false;
  settings.flags.standard = 20;
  settings.flags.verbatim.emplace_back("-std=c++20");
  return true;
}

bool acceptDeviceLaunches(const ErrorLog &log, Compilation &, Settings &settings) {
  settings.job.launchesFromDevice = true;
  return log.refusedDeviceLaunch;
}

bool leaveOutStandardLibrary(const ErrorLog &log, Compilation &compilation, Settings &settings) {
  settings.job.withStandardLibrary = false;
  // A clash with a macro leaves no trace, so try when nothing else explains the errors.
  return log.mayClashWithLibrary ||
         (compilation.missingHeaders.empty() && log.undeclaredNames.empty());
}

/// A missing header often takes the project's type for sizes with it, and so every index.
bool guessIntegerTypes(const SyntaxTree &tree, Settings &settings) {
  const ErrorLog &log = tree.log;
  const size_t before = settings.unread.size();
  for (const std::string &name : log.integerTypes) {
    if (log.otherTypes.contains(name))
      continue;
    settings.flags.macros.push_back({name + "=int"});
    settings.unread.insert("the undeclared type '" + name + "' is taken for an int");
  }
  return settings.unread.size() > before;
}

/// A file with kernels is built only where the project's switch for the GPU is on.
bool guessGpuSwitches(const SyntaxTree &tree, Settings &settings) {
  const SwitchHint hint = switchHint(tree);
  if (hint.macros.empty() || !llvm::all_of(hint.macros, isGpuSwitch))
    return false;
  for (const std::string &macro : hint.macros)
    settings.flags.macros.push_back({macro});
  settings.unread.insert(hint.text() + " (it is read with that)");
  return true;
}

/// Nor is a file linted for the nothing that is left of it without that switch.
bool guessFileSwitches(const SyntaxTree &tree, const Target &target, Settings &settings) {
  const std::vector<std::string> macros = switchesOverGpuCode(tree);
  const auto isOpen = [&](const std::string &name) {
    const auto isNamed = [&](auto word) {
      return llvm::StringRef(name).contains_insensitive(word);
    };
    const bool isForOtherVendor = target.vendor == Target::Vendor::Nvidia &&
                                  llvm::any_of(std::array{"hip", "rocm", "dcu"}, isNamed);
    return !isForOtherVendor && llvm::none_of(settings.flags.macros, [&](const Flags::Macro &set) {
      return nameOf(set) == nameOf({name});
    });
  };
  if (settings.flags.dialect || macros.empty() || !llvm::all_of(macros, isOpen))
    return false;
  for (const std::string &macro : macros)
    settings.flags.macros.push_back({macro});
  settings.unread.insert("all its GPU code is under a condition that is false: try -D" +
                         llvm::join(macros, " -D") + " (it is read with that)");
  return true;
}

size_t problemsOf(const SyntaxTree &tree) {
  return tree.log.errors.size() + tree.log.objections.size();
}

template <typename Declarations>
void addKernels(const Declarations &declarations, std::vector<const clang::FunctionDecl *> &found) {
  for (const clang::Decl *declaration : declarations) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
      addKernels(llvm::cast<clang::DeclContext>(declaration)->noload_decls(), found);
    else if (const clang::FunctionDecl *function = declaration->getAsFunction();
             function && function->hasAttr<clang::CUDAGlobalAttr>())
      found.push_back(function);
  }
}

std::vector<clang::SourceRange> kernelRangesOf(const SyntaxTree &tree) {
  std::vector<const clang::FunctionDecl *> kernels;
  addKernels(tree.pass.declarations, kernels);
  std::vector<clang::SourceRange> ranges;
  ranges.reserve(kernels.size());
  for (const clang::FunctionDecl *kernel : kernels)
    ranges.push_back(tree.pass.context->getSourceManager()
                         .getExpansionRange(kernel->getSourceRange())
                         .getAsRange());
  return ranges;
}

/// The kernels that lose most of their text to a test of the architecture.
size_t hollowKernelsOf(const SyntaxTree &tree) {
  const clang::SourceManager &sources = tree.pass.context->getSourceManager();
  const auto textOf = [&](clang::SourceRange range) {
    const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
    return sources.getBufferData(file).slice(begin, sources.getFileOffset(range.getEnd()));
  };
  return llvm::count_if(kernelRangesOf(tree), [&](clang::SourceRange kernel) {
    return llvm::any_of(tree.pass.skipped, [&](clang::SourceRange skipped) {
      return kernel.fullyContains(skipped) &&
             4 * textOf(skipped).size() > 3 * textOf(kernel).size() &&
             textOf(kernel).contains("__CUDA_ARCH__");
    });
  });
}

/// The launches that are lost or have a broken shape, and the errors in kernels. A lost launch has
/// no shape either.
size_t gpuProblemsOf(const SyntaxTree &tree) {
  size_t count = 2 * tree.census.compareWith(tree.pass).launches.size() +
                 launchesWithBrokenShapes(tree.pass).size();
  for (const clang::SourceRange kernel : kernelRangesOf(tree))
    count += llvm::count_if(tree.log.errors, [&](const ErrorLog::Error &error) {
      return kernel.fullyContains(error.location);
    });
  return count;
}

} // namespace

llvm::Expected<std::unique_ptr<SyntaxTree>> parseWithRepairs(Compilation &compilation,
                                                             CompileJob &job) {
  addPlatformSwitches(compilation);
  job.withStandardLibrary = true;
  std::unique_ptr<SyntaxTree> best;
  if (llvm::Error error = SyntaxTree::parse(compilation, job).moveInto(best))
    return error;
  const auto reparse = [&](Settings &other, auto isBetter) {
    other.swapWith(compilation, job);
    auto tree = llvm::expectedToOptional(SyntaxTree::parse(compilation, job));
    if (tree && isBetter(**tree))
      best = std::move(*tree);
    else
      other.swapWith(compilation, job);
  };
  if (Settings other{compilation.flags, job, compilation.reasons, {}, compilation.unread};
      !best->census.sawGpuCode() && addBuildFileSwitches(*best, compilation, other))
    reparse(other, [](const SyntaxTree &tree) { return tree.census.sawGpuCode(); });
  if (Settings other{compilation.flags, job, compilation.reasons, {}, compilation.unread};
      !best->census.sawGpuCode() && guessFileSwitches(*best, compilation.target, other))
    reparse(other, [](const SyntaxTree &tree) { return tree.census.sawGpuCode(); });
  for (const Repair repair : {addBuildFileFlags, addLoaderMacros, useCpp20, acceptDeviceLaunches,
                              leaveOutStandardLibrary}) {
    if (problemsOf(*best) == 0 && !best->log.mayClashWithLibrary)
      break;
    Settings other{compilation.flags, job, compilation.reasons, {}, compilation.unread};
    if (repair(best->log, compilation, other))
      reparse(other, [&](const SyntaxTree &tree) { return problemsOf(tree) < problemsOf(*best); });
  }
  // A project that has its own arms for HIP is built with those for such a device.
  if (Settings other{
          compilation.flags, job, compilation.reasons, {}, compilation.unread, Dialect::Hip};
      compilation.dialect == Dialect::Cuda && !compilation.flags.dialect &&
      compilation.target.vendor != Target::Vendor::Nvidia && skipsArmForHip(*best))
    reparse(other, [&](const SyntaxTree &tree) {
      return gpuProblemsOf(tree) <= gpuProblemsOf(*best) &&
             tree.census.kernelsAndLaunches() >= best->census.kernelsAndLaunches() &&
             llvm::set_is_subset(tree.log.undeclaredNames, best->log.undeclaredNames);
    });
  // A guess costs every proof in the file, so it has to win some GPU code back.
  for (const auto guess : {guessGpuSwitches, guessIntegerTypes})
    if (Settings other{compilation.flags, job, compilation.reasons, {}, compilation.unread};
        guess(*best, other) && gpuProblemsOf(*best) > 0)
      reparse(other,
              [&](const SyntaxTree &tree) { return gpuProblemsOf(tree) < gpuProblemsOf(*best); });
  return best;
}

llvm::Expected<std::unique_ptr<SyntaxTree>> parseForDevice(Compilation &compilation,
                                                           CompileJob &job) {
  constexpr unsigned Ampere = 800;
  job.pass = Pass::Device;
  llvm::Expected<std::unique_ptr<SyntaxTree>> usual = SyntaxTree::parse(compilation, job);
  if (!usual || compilation.flags.cudaArchitecture || compilation.dialect != Dialect::Cuda ||
      compilation.target.vendor == Target::Vendor::Nvidia)
    return usual;
  const size_t hollow = hollowKernelsOf(**usual);
  if (hollow == 0)
    return usual;
  compilation.flags.cudaArchitecture = Ampere;
  auto newer = llvm::expectedToOptional(SyntaxTree::parse(compilation, job));
  if (!newer || hollowKernelsOf(**newer) >= hollow) {
    compilation.flags.cudaArchitecture.reset();
    return usual;
  }
  compilation.reasons.emplace_back("read with __CUDA_ARCH__ as 800, for a kernel that needs it");
  return std::move(*newer);
}

} // namespace dcu
