#include "tool/Information.h"

#include "support/Files.h"
#include "tool/options/CommandLine.h"
#include "tool/options/Names.h"
#include "tool/options/Settings.h"
#include "tool/report/Language.h"
#include "tool/report/Pages.h"
#include "tool/report/Report.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"

namespace dcu {
namespace {

constexpr unsigned CheckColumn = 24;
constexpr unsigned TargetColumn = 10;

llvm::Error explain(llvm::StringRef name, Language language, llvm::raw_ostream &out) {
  const CheckInfo *check = checkNamed(name);
  if (!check)
    return unknownName("check", name, checkNames());
  out << checkPage(*check, language).rtrim() << '\n';
  return llvm::Error::success();
}

/// Those that are on for the first path, or else for a file in the working folder.
llvm::Error listChecks(const Options &options, llvm::raw_ostream &out) {
  std::string path = absolutePath(options.paths.empty() ? "." : options.paths.front());
  if (llvm::sys::fs::is_directory(path))
    path += "/file";
  llvm::Expected<SettingsFinder> finder = SettingsFinder::create(options);
  llvm::Expected<Settings> settings = finder ? finder->forFile(path) : finder.takeError();
  if (!settings)
    return settings.takeError();
  for (const CheckInfo &check : checkCatalog())
    if (llvm::is_contained(settings->checks, check.name))
      out << llvm::left_justify(check.name, CheckColumn) << checkSummary(check, options.language)
          << '\n';
  return llvm::Error::success();
}

void listTargets(Language language, llvm::raw_ostream &out) {
  for (const std::string &name : targetNames())
    if (const std::optional<Target> target = findTarget(name))
      out << llvm::left_justify(name, TargetColumn)
          << (target->name == name ? "" : target->name + ", ")
          << translate("wavefront " + std::to_string(target->wavefront), language) << '\n';
}

} // namespace

llvm::Error printInformation(const Options &options, llvm::raw_ostream &out) {
  if (options.command == Command::Explain)
    return explain(options.paths.front(), options.language, out);
  if (options.command == Command::ListChecks)
    return listChecks(options, out);
  if (options.command == Command::ListTargets)
    listTargets(options.language, out);
  else if (options.command == Command::Version)
    out << "dcu-lint " << toolVersion() << " (Clang " LLVM_VERSION_STRING ")\n";
  else
    printHelp(out);
  return llvm::Error::success();
}

} // namespace dcu
