#include "analysis/frontend/parse/Flags.h"

#include "analysis/frontend/parse/SourceText.h"
#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace dcu {
namespace {

enum class Meaning {
  IncludeFolder,
  SystemFolder,
  ForcedInclude,
  Define,
  Undefine,
  Standard,
  Language,
  Architecture,
  MaxThreads,
  ToolkitFolder,
  HostFlags,
  ResponseFile,
  Output,
  Other,
};

/// An option with a value, which follows it as the next word or after `=`.
struct Option {
  llvm::StringLiteral name;
  Meaning meaning;
  /// The value may also follow directly, as in `-Ifolder`.
  bool joins = false;
};

constexpr Option Options[] = {
    {"-I", Meaning::IncludeFolder, true},
    {"-iquote", Meaning::IncludeFolder, true},
    {"--include-path", Meaning::IncludeFolder},
    {"--include-directory", Meaning::IncludeFolder},
    {"-isystem", Meaning::SystemFolder, true},
    {"-idirafter", Meaning::SystemFolder, true},
    {"--system-include", Meaning::SystemFolder},
    {"-include", Meaning::ForcedInclude},
    {"--include", Meaning::ForcedInclude},
    {"--pre-include", Meaning::ForcedInclude},
    {"-imacros", Meaning::ForcedInclude},
    {"-D", Meaning::Define, true},
    {"--define-macro", Meaning::Define},
    {"-U", Meaning::Undefine, true},
    {"--undefine-macro", Meaning::Undefine},
    {"-std", Meaning::Standard},
    {"--std", Meaning::Standard},
    {"-x", Meaning::Language, true},
    {"--x", Meaning::Language},
    {"--offload-arch", Meaning::Architecture},
    {"--amdgpu-target", Meaning::Architecture},
    {"--cuda-gpu-arch", Meaning::Architecture},
    {"-arch", Meaning::Architecture},
    {"--gpu-architecture", Meaning::Architecture},
    {"-gencode", Meaning::Architecture},
    {"--generate-code", Meaning::Architecture},
    {"--gpu-max-threads-per-block", Meaning::MaxThreads},
    {"--rocm-path", Meaning::ToolkitFolder},
    {"--hip-path", Meaning::ToolkitFolder},
    {"-Xcompiler", Meaning::HostFlags},
    {"--compiler-options", Meaning::HostFlags},
    {"@", Meaning::ResponseFile, true},
    {"-optf", Meaning::ResponseFile},
    {"--options-file", Meaning::ResponseFile},
    {"-o", Meaning::Output},
    {"--output-file", Meaning::Output},
    {"-MF", Meaning::Output, true},
    {"-MT", Meaning::Output, true},
    {"-MQ", Meaning::Output, true},
    {"-mllvm", Meaning::Other},
    {"-Xlinker", Meaning::Other},
    {"-Xptxas", Meaning::Other},
    {"-Xcudafe", Meaning::Other},
    {"-Xfatbin", Meaning::Other},
    {"-ccbin", Meaning::Other},
    {"-code", Meaning::Other},
    {"-maxrregcount", Meaning::Other},
    {"--default-stream", Meaning::Other},
};
constexpr llvm::StringLiteral OutputSwitches[] = {"-c", "-dc", "-MD", "-MMD", "-MP", "--"};
constexpr unsigned MaxResponseFiles = 64;

bool isInDtk(llvm::StringRef path) {
  return llvm::any_of(llvm::split(path, '/'), [](llvm::StringRef part) {
    return part.consume_front_insensitive("dtk") && (part.empty() || !llvm::isAlpha(part[0]));
  });
}

std::optional<unsigned> standardYear(llvm::StringRef name) {
  const llvm::StringRef year = name.split("++").second;
  if (year.empty())
    return std::nullopt;
  if (year == "17" || year == "1z")
    return 17;
  if (year == "20" || year == "2a")
    return 20;
  // The bundled headers need C++14, which reads nearly all older code.
  return year.starts_with("2") ? 23 : 14;
}

int preference(const Target &target) {
  return (target.vendor == Target::Vendor::Hygon) + (target.wavefront == 64);
}

class FlagReader {
public:
  FlagReader(Flags &flags, llvm::StringRef folder, Dependencies &dependencies)
      : flags(flags), folder(folder), dependencies(dependencies) {}

  void read(llvm::ArrayRef<std::string> arguments) {
    while (!arguments.empty())
      arguments = arguments.drop_front(readOne(arguments));
  }

private:
  /// Returns the number of words that the first flag takes up.
  size_t readOne(llvm::ArrayRef<std::string> words) {
    const llvm::StringRef word = words.front();
    // `-Xclang -include -Xclang file` is how CMake names a precompiled header's source.
    if (word == "-Xclang" && words.size() >= 4 && words[1] == "-include") {
      apply(Meaning::ForcedInclude, words[3]);
      return 4;
    }
    if (llvm::StringRef scope = word; words.size() > 1 && scope.consume_front("-Xarch_")) {
      flags.scoped.push_back({scope.str(), words[1], folder.str()});
      return 2;
    }
    if (word.starts_with("-mllvm") || word.starts_with("-hcu-"))
      flags.compiledByDtk |= llvm::any_of(words.take_front(2), [](llvm::StringRef part) {
        return part.contains("-hcu-") || part.contains("-support-768-vgprs");
      });
    for (const Option &option : Options) {
      llvm::StringRef value = word;
      if (!value.consume_front(option.name) ||
          !(value.empty() || value.consume_front("=") || option.joins))
        continue;
      const size_t count = word == option.name && words.size() > 1 ? 2 : 1;
      if (option.meaning != Meaning::Output && option.meaning != Meaning::ResponseFile)
        llvm::append_range(flags.verbatim, words.take_front(count));
      apply(option.meaning, count == 2 ? llvm::StringRef(words[1]) : value);
      return count;
    }
    if (word.starts_with("-") && !llvm::is_contained(OutputSwitches, word))
      flags.verbatim.push_back(word.str());
    return 1;
  }

  void apply(Meaning meaning, llvm::StringRef value) {
    if (value.empty())
      return;
    switch (meaning) {
    case Meaning::IncludeFolder:
      return addFolders(flags.includeFolders, value);
    case Meaning::SystemFolder:
      return addFolders(flags.systemIncludeFolders, value);
    case Meaning::ForcedInclude:
      return addForcedInclude(value);
    case Meaning::Define:
    case Meaning::Undefine:
      return flags.macros.push_back({value.str(), meaning == Meaning::Undefine});
    case Meaning::Standard:
      flags.standard = standardYear(value);
      return;
    case Meaning::Language:
      if (value == "hip" || value == "cu" || value == "cuda")
        flags.dialect = value == "hip" ? Dialect::Hip : Dialect::Cuda;
      return;
    case Meaning::Architecture:
      return addArchitectures(value);
    case Meaning::MaxThreads:
      if (unsigned threads = 0; llvm::to_integer(value, threads, 10))
        flags.maxThreadsPerBlock = threads;
      return;
    case Meaning::ToolkitFolder:
      flags.compiledByDtk |= isInDtk(value);
      return;
    case Meaning::HostFlags:
      return addHostFlags(value);
    case Meaning::ResponseFile:
      return addResponseFile(absolutePath(value, folder));
    case Meaning::Output:
    case Meaning::Other:
      return;
    }
  }

  void addFolders(std::vector<std::string> &folders, llvm::StringRef value) {
    // Only nvcc takes lists.
    for (const llvm::StringRef path :
         llvm::split(value, flags.dialect == Dialect::Cuda ? ',' : '\0')) {
      folders.push_back(absolutePath(path, folder));
      flags.compiledByDtk |= isInDtk(path);
    }
  }

  void addForcedInclude(llvm::StringRef name) {
    const std::string path = absolutePath(name, folder);
    flags.forcedIncludes.push_back(dependencies.probe(path) ? path : name.str());
  }

  void addArchitectures(llvm::StringRef value) {
    llvm::SmallVector<llvm::StringRef> names;
    llvm::SplitString(value, names, ",;=[]\"");
    for (llvm::StringRef name : names) {
      // DTK's nvcc takes `sm_80` and builds for a DCU, so NVIDIA's names do not set the target.
      if (name.consume_front("sm_") || name.consume_front("compute_")) {
        if (unsigned version = 0; !name.consumeInteger(10, version))
          flags.cudaArchitecture = std::max(flags.cudaArchitecture.value_or(0), version * 10);
      } else if (std::optional<Target> target = findTarget(name)) {
        addTarget(std::move(*target));
      } else if (name.starts_with("gfx")) {
        flags.unknownTargets.insert(name.split(':').first.str());
      }
    }
  }

  void addTarget(Target target) {
    // gfx906 is also an AMD card. The DCU's other architectures are known to DTK alone.
    flags.compiledByDtk |= target.vendor == Target::Vendor::Hygon && target.name != "gfx906";
    target.chosenByUser = false;
    if (!flags.target || preference(target) > preference(*flags.target))
      flags.target = std::move(target);
  }

  void addHostFlags(llvm::StringRef value) {
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::SplitString(value, parts, ", ");
    for (llvm::StringRef part : parts) {
      if (part.consume_front("-D"))
        apply(Meaning::Define, part);
      else if (part.consume_front("-I"))
        apply(Meaning::IncludeFolder, part);
    }
  }

  void addResponseFile(const std::string &path) {
    if (++responseFiles > MaxResponseFiles || !dependencies.probe(path))
      return;
    if (const std::optional<SourceText> source = llvm::expectedToOptional(readSource(path)))
      read(splitCommand(source->text));
  }

  Flags &flags;
  llvm::StringRef folder;
  Dependencies &dependencies;
  unsigned responseFiles = 0;
};

} // namespace

void Flags::add(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder,
                Dependencies &dependencies) {
  FlagReader(*this, folder, dependencies).read(arguments);
}

void Flags::takeScopedFlags(const Target &chosen, Dependencies &dependencies) {
  std::vector<Scoped> own = std::exchange(scoped, {});
  llvm::erase_if(own, [&](const Scoped &one) {
    const llvm::StringRef scope = llvm::StringRef(one.scope).split(':').first;
    return scope != chosen.name && scope != "device" && scope != "host";
  });
  for (const Scoped &one : own) {
    // A build needs the scope, as the flag may be wrong for the other side.
    std::vector<std::string> kept = verbatim;
    add(one.flag, one.folder, dependencies);
    llvm::append_values(kept, "-Xarch_" + one.scope, one.flag);
    verbatim = std::move(kept);
  }
}

void Flags::addCompiler(llvm::StringRef path) {
  const llvm::StringRef name = llvm::sys::path::stem(path);
  const bool isHygons = name == "dcc" || name == "aicc";
  compiledByDtk |= isHygons || isInDtk(path);
  if (name == "hipcc" || isHygons)
    dialect = Dialect::Hip;
  else if (name == "nvcc")
    dialect = Dialect::Cuda;
}

std::vector<std::string> splitCommand(llvm::StringRef command) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

} // namespace dcu
