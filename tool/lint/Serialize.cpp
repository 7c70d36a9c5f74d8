#include "tool/lint/Serialize.h"

#include "analysis/model/PlaceFields.h"

namespace dcu {

DCU_FIELDS(Edit, place, text)
DCU_FIELDS(Fix, message, edits, risk, exposedNames, usersSeen)
DCU_FIELDS(Experiment::Contents, kind, low, high, path)
DCU_FIELDS(Experiment::Buffer, name, bytes, elementBytes, inferred, contents, isUnwritten)
DCU_FIELDS(Experiment::Argument, kind, name, integer, real, buffer, fields)
DCU_FIELDS(Experiment, file, kernelKey, launchKey, grid, block, dynamicSharedBytes, arguments,
           buffers, operation, callPath, subjectBuffer, subjectName, isWrite, spareElements,
           descends, assumptions, guesses, obstacle)
DCU_FIELDS(Finding, check, severity, confidence, place, message, explanation, advice, kernel,
           witness, notes, fixes, launch, unlessLaunched, holdsForUnreadLaunch, unlessStreamsBlock,
           fault, isInReserve, experiment, cause, effect, targets, laneArms)
DCU_FIELDS(Gift, outcome, unwaitedWork, isTimer)
DCU_FIELDS(Definition, isKernel, launches, isCalledHere, callees, lastCallee, gift)
DCU_FIELDS(Calls, encoded, hasOthers, areAll)
DCU_FIELDS(Use, calls, isFromMain, losesArguments, needsOutcome, isBesideLaunch, isTimed,
           mayChangeObject)
DCU_FIELDS(FileSummary, hasMain, definitions, uses, writtenVariables, assumedVariables)
DCU_FIELDS(Imports, calls, gifts, changedVariables, isCutShort, isAlone)
DCU_FIELDS(MacroUse, use, definition)
DCU_FIELDS(HeaderSearch, folder, name)
DCU_FIELDS(Doubt, reason, place, message, accesses)
DCU_FIELDS(AccessVerdict, place, bounds, gap, isFaultyUnlessLaunched)
DCU_FIELDS(KernelVerdict, name, place, firstLine, isCompiledOut, isLaunched, accesses, requirements,
           assumptions)
DCU_FIELDS(LibraryUse, name, counterpart, place)
DCU_FIELDS(LaunchedBlock, launch, kernel, threads, wavefront)
DCU_FIELDS(RunPlan::DataUse, access, buffer)
DCU_FIELDS(RunPlan, kernel, place, launch, values, experiment, dataUses)
DCU_FIELDS(FileReport, path, status, kernels, launches, lostLaunches, compileErrors, undecided,
           reasons, warnings, libraries, findings, kernelVerdicts, blocks, plans, summary,
           launchedKernels, makesBlockingStream, makesNonBlockingStream, filesRead, filesAbsent,
           headerSearches, macroUses)
DCU_FIELDS(CacheEntry, report, contents)
DCU_FIELDS(Target, name, vendor, wavefront, maxThreadsPerBlock, sharedBytesPerBlock, banks,
           chosenByUser)
DCU_FIELDS(CompileOptions, target, otherTargets, flags, buildDirectory, sdkDirectory,
           cacheDirectory, usePrecompiledHeaders)
DCU_FIELDS(AnalysisRequest, path, compile, checks, imports, plansRuns)

std::string serialize(const AnalysisRequest &request) { return pack(request); }
std::string serialize(const CacheEntry &entry) { return pack(entry); }
std::string serialize(const FileReport &report) { return pack(report); }

bool deserialize(llvm::StringRef bytes, CacheEntry &entry) {
  return !llvm::errorToBool(unpack<CacheEntry>(bytes).moveInto(entry));
}

bool deserialize(llvm::StringRef bytes, FileReport &report) {
  return !llvm::errorToBool(unpack<FileReport>(bytes).moveInto(report));
}

} // namespace dcu
