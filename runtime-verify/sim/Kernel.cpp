#include "runtime-verify/sim/Kernel.h"

#include "analysis/frontend/parse/Compilation.h"
#include "runtime-verify/sim/ir/Decode.h"
#include "runtime-verify/sim/ir/Flatten.h"
#include "runtime-verify/sim/ir/Link.h"
#include "runtime-verify/sim/machine/Execute.h"

#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

namespace dcu::sim {
namespace {

/// The text of the files in `device/`.
constexpr const char *Definitions =
#include "DeviceDefinitions.inc"
    ;

/// That of the files in `libraries/`: bodies for the bundled headers' templates.
constexpr const char *Libraries =
#include "LibraryDefinitions.inc"
    ;

/// Clang's own output, which keeps every access and branch of the source.
constexpr const char *Unoptimized[] = {"-disable-llvm-passes", "-disable-O0-optnone",
                                       "-ffp-contract=off"};

llvm::Expected<std::unique_ptr<llvm::Module>>
compileSource(const std::string &text, const CompileOptions &options, llvm::LLVMContext &context) {
  clang::EmitLLVMOnlyAction action(&context);
  const std::string source =
      "#define __DCU_SIMULATED\n" + text + "\n#line 1 \"/libraries\"\n" + Libraries;
  CompileJob job{.pass = Pass::Device,
                 .source = source,
                 .arguments = {"-debug-info-kind=line-tables-only", "-fno-builtin-printf"}};
  llvm::append_range(job.arguments, Unoptimized);
  if (llvm::Error errors = Compilation::inMemory(options, Dialect::Hip)->run(action, job)) {
    const std::string lines = llvm::toString(std::move(errors));
    // The position is in the extract, which the user does not see.
    const auto [position, message] = llvm::StringRef(lines).split('\n').first.split(": ");
    return llvm::createStringError("the kernel does not compile: " +
                                   (message.empty() ? position : message));
  }
  return action.takeModule();
}

llvm::Expected<std::unique_ptr<llvm::Module>>
compileExtract(const Extract &extract, CompileOptions options, llvm::LLVMContext &context) {
  // The extract has its macros expanded and includes none of the user's headers.
  options.flags = {"-std=" + extract.standard};
  options.sdkDirectory.clear();
  auto whole = compileSource(extract.source, options, context);
  if (!whole)
    return whole;
  for (const std::string &source : extract.linkedSources) {
    auto part = compileSource(source, options, context);
    if (!part)
      return part;
    if (llvm::Linker::linkModules(**whole, std::move(*part), llvm::Linker::OverrideFromSrc))
      return llvm::createStringError("the kernel cannot be linked to the other files' functions");
  }
  return whole;
}

llvm::Expected<std::unique_ptr<llvm::Module>> compileDefinitions(const llvm::Module &user) {
  std::vector<const char *> arguments = {"-triple", user.getTargetTriple().str().c_str(),
                                         "-std=c++17", "-w", "definitions.cpp"};
  llvm::append_range(arguments, Unoptimized);

  clang::CompilerInstance compiler;
  compiler.createVirtualFileSystem();
  compiler.createDiagnostics();
  clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments,
                                            compiler.getDiagnostics());
  compiler.getPreprocessorOpts().addRemappedFile(
      "definitions.cpp", llvm::MemoryBuffer::getMemBuffer(Definitions).release());
  compiler.getDiagnostics().setIgnoreAllWarnings(true);
  clang::EmitLLVMOnlyAction action(&user.getContext());
  if (!compiler.ExecuteAction(action))
    return llvm::createStringError("the simulator's device definitions do not compile");
  return action.takeModule();
}

} // namespace

llvm::Expected<std::vector<Kernel>> Kernel::compileEach(const Extract &extract,
                                                        const CompileOptions &options) {
  Kernel shared;
  shared.context = std::make_shared<llvm::LLVMContext>();
  if (llvm::Error error = compileExtract(extract, options, *shared.context).moveInto(shared.module))
    return error;
  llvm::Expected<std::unique_ptr<llvm::Module>> definitions = compileDefinitions(*shared.module);
  if (!definitions)
    return definitions.takeError();
  if (llvm::Error error = linkDefinitions(*shared.module, std::move(*definitions)))
    return error;
  std::vector<Kernel> kernels;
  for (llvm::Function &function : *shared.module)
    if (function.hasKernelCallingConv() && !function.isDeclaration())
      kernels.emplace_back(shared).entry = &function;
  for (const Kernel &kernel : kernels)
    flatten(*kernel.entry, extract.markedCalls);
  return kernels;
}

llvm::Expected<Kernel> Kernel::compile(const Extract &extract, const CompileOptions &options) {
  llvm::Expected<std::vector<Kernel>> kernels = compileEach(extract, options);
  if (!kernels)
    return kernels.takeError();
  if (kernels->size() != 1)
    return llvm::createStringError("the source defines %zu kernels instead of one",
                                   kernels->size());
  return kernels->front();
}

llvm::Expected<uint64_t> Kernel::run(const Launch &launch, const Limits &limits,
                                     Observer &observer) const {
  llvm::Expected<Program> program = decode(*entry, launch, limits);
  if (!program)
    return program.takeError();
  return execute(*program, launch, limits, observer);
}

} // namespace dcu::sim
