// `--coverage`: what is known of each kernel, and what would close each gap.

#include "tool/lint/Text.h"
#include "tool/report/Report.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

constexpr llvm::StringRef Indent = "    ";

std::string countsOf(const KernelVerdict &kernel) {
  std::vector<std::string> counts;
  for (const Bounds bounds : AccessVerdicts)
    if (const unsigned count = kernel.count(bounds); count > 0)
      counts.push_back(std::to_string(count) + " " + nameOf(bounds).str());
  return counts.empty() ? "no access" : "accesses: " + llvm::join(counts, ", ");
}

} // namespace

llvm::StringRef remedyFor(Reason reason) {
  switch (reason) {
  case Reason::CallOutOfView:
    return "give the header that defines it with -I, lint its file too, or assert the range of "
           "its result";
  case Reason::DidNotCompile:
    return "give the missing headers and macros with -I and -D, or the build's with -p";
  case Reason::Budget:
    return "split the function or the launch, or simplify the index";
  case Reason::UnknownPointer:
    return "pass the buffer to the kernel as an argument, and test a pointer that may be null";
  case Reason::InlineAssembly:
    return "keep the assembly under #if, beside a version in C++";
  case Reason::Uninitialized:
    return "give the variable a value where it is declared";
  case Reason::SetElsewhere:
    return "lint the files that set it too, or check it against the size before the launch";
  case Reason::NotInstantiated:
    return "lint a file that instantiates the template";
  case Reason::NoLaunch:
    return "lint the file that launches the kernel too";
  case Reason::Wraps:
    return "compute the index in a signed type that is wide enough, or assert its range";
  case Reason::LoadedIndex:
  case Reason::LoopCarried:
  case Reason::RealNumber:
  case Reason::OtherThread:
  case Reason::NotModelled:
  case Reason::NoProof:
  case Reason::Dependency:
    break;
  }
  return "test the index, or state its range with assert or __builtin_assume";
}

void writeCoverage(const Report &report, llvm::raw_ostream &out) {
  for (const KernelVerdict &kernel : report.result.kernels) {
    const Bounds bounds = kernel.bounds();
    out << printable(report.name(kernel.place.file)) << ':' << kernel.firstLine << ": "
        << printable(kernel.name) << ": " << report.say(nameOf(bounds)) << " ("
        << report.say(bounds == Bounds::CompiledOut
                          ? "define its macro with -D, or name its --target"
                          : countsOf(kernel))
        << ")\n";
    for (const std::string &requirement : kernel.requirements)
      out << Indent << report.say("requires") << ": " << printable(requirement) << '\n';
    std::vector<Doubt> gaps = kernel.gaps();
    llvm::MapVector<llvm::StringRef, std::vector<Doubt>> byRemedy;
    for (Doubt &gap : gaps)
      byRemedy[remedyFor(gap.reason)].push_back(std::move(gap));
    for (const auto &[remedy, alike] : byRemedy) {
      for (const Doubt &gap : alike)
        out << Indent << printable(report.name(gap.place.file)) << ':' << gap.place.line << ": "
            << printable(gap.message) << " [" << nameOf(gap.reason) << "]\n";
      out << Indent << Indent << report.say("help") << ": " << report.say(remedy) << '\n';
    }
  }
}

} // namespace dcu
