#include "tool/options/CommandLine.h"

#include "support/Files.h"
#include "tool/options/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

#include <cmath>

namespace dcu {
namespace {

using namespace llvm::opt;

// NOLINTBEGIN(readability-identifier-naming): the table generator chooses these names.
enum OptionId {
  OPT_INVALID = 0,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};
// NOLINTEND(readability-identifier-naming)

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

constexpr OptTable::Info OptionRows[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

struct OptionTable : GenericOptTable {
  OptionTable() : GenericOptTable(OptionStrTable, OptionPrefixesTable, OptionRows) {}
};

constexpr OptionId VerifyGroup = OPT_grp6;
constexpr unsigned LargestTypo = 2;
constexpr unsigned HelpColumn = 24;

constexpr llvm::StringLiteral Usage = R"(Finds bugs in HIP and CUDA kernels and in their launches.

Usage:
  dcu-lint [options] PATH... [-- compiler flags]          lint files and folders
  dcu-lint verify [options] PATH... [-- compiler flags]   lint, then run what is flagged
  dcu-lint port [options] PATH... [-- compiler flags]     list the work of a port from CUDA
  dcu-lint init [options] [PATH...]                       write a starting configuration
  dcu-lint server [options]                               be a language server for an editor
  dcu-lint explain CHECK                                  describe a check
)";

constexpr llvm::StringLiteral Closing = R"(
Examples:
  dcu-lint src/
  dcu-lint --target=K100_AI --checks='-*,out-of-bounds' add.hip -- -std=c++17
  dcu-lint verify --set n=1000 add.hip

Exit status: 0 clean, 1 findings, 2 bad usage or a file that could not be analysed.
)";

llvm::Error unknownOption(const OptTable &table, llvm::StringRef spelling) {
  const llvm::StringRef name = spelling.split('=').first;
  std::string nearest;
  if (table.findNearest(name, nearest) > LargestTypo)
    return llvm::createStringError("unknown option '" + name +
                                   "'; compiler flags go after '--', and --help lists the options");
  if (nearest == name)
    return llvm::createStringError("option '" + name + "' does not take '='");
  return llvm::createStringError("unknown option '" + name + "'; did you mean '" +
                                 llvm::StringRef(nearest).rtrim('=') + "'?");
}

llvm::Error badValue(const Arg &argument, llvm::StringRef expected) {
  const Arg &written = argument.getAlias() ? *argument.getAlias() : argument;
  return llvm::createStringError(written.getSpelling().rtrim('=') + " needs " + expected +
                                 ", not '" + argument.getValue() + "'");
}

template <typename Number> llvm::Error parsePositive(const Arg &argument, Number &result) {
  uint32_t value = 0;
  if (llvm::StringRef(argument.getValue()).getAsInteger(10, value) || value == 0)
    return badValue(argument, "a whole number above 0");
  result = value;
  return llvm::Error::success();
}

llvm::Error parseFolder(const Arg &argument, std::string &result) {
  if (!llvm::sys::fs::is_directory(argument.getValue()))
    return badValue(argument, "a folder that exists");
  result = absolutePath(argument.getValue());
  return llvm::Error::success();
}

llvm::Error parseBuildFolder(const Arg &argument, std::string &result) {
  const llvm::StringRef database = "compile_commands.json";
  result = absolutePath(argument.getValue());
  if (llvm::sys::path::filename(result) == database)
    result = llvm::sys::path::parent_path(result).str();
  if (!llvm::sys::fs::exists(result + "/" + database))
    return badValue(argument, "a folder that holds compile_commands.json");
  return llvm::Error::success();
}

llvm::Error parseAssignment(const Arg &argument, Witness &values) {
  const auto sides = llvm::StringRef(argument.getValue()).split('=');
  int64_t value = 0;
  if (sides.first.empty() || sides.second.getAsInteger(0, value))
    return badValue(argument, "NAME=INTEGER");
  llvm::erase_if(values, [&](const auto &known) { return known.first == sides.first; });
  values.emplace_back(sides.first, value);
  return llvm::Error::success();
}

llvm::Error parseInput(const Arg &argument, VerifyOptions &options) {
  using Kind = Experiment::Contents::Kind;
  auto [name, data] = llvm::StringRef(argument.getValue()).split('=');
  Experiment::Contents &contents = options.inputs[name.str()];
  const auto [low, high] = data.split("..");
  if (data == "iota")
    contents = {Kind::Iota};
  else if (data.consume_front("@"))
    contents = {.kind = Kind::File, .path = absolutePath(data)};
  else if (!low.getAsDouble(contents.low) &&
           !(data.contains("..") ? high : low).getAsDouble(contents.high) &&
           contents.low <= contents.high && std::isfinite(contents.high - contents.low))
    contents.kind = Kind::Range;
  else
    name = "";
  if (name.empty())
    return badValue(argument, "NAME=LO..HI, NAME=iota or NAME=@FILE.npy");
  return contents.kind != Kind::File || kindOf(contents.path) == FileKind::Regular
             ? llvm::Error::success()
             : badValue(argument, "a file that exists");
}

/// Formats that programs read do not follow the locale.
Language languageOfLocale(const Options &options) {
  if (options.format != Format::Text && options.format != Format::Html)
    return Language::English;
  for (const char *variable : {"LC_ALL", "LC_MESSAGES", "LANG"})
    if (const std::string locale = llvm::sys::Process::GetEnv(variable).value_or("");
        !locale.empty())
      return locale.starts_with("zh") ? Language::Chinese : Language::English;
  return Language::English;
}

llvm::Error parseFailOn(llvm::StringRef name, std::optional<Severity> &result) {
  result.reset();
  if (name == "never")
    return llvm::Error::success();
  if (name != "warning" && name != "error")
    return unknownName("level", name, {"error", "warning", "never"});
  return parseSeverity(name, result.emplace());
}

llvm::Error parseTargetList(llvm::StringRef list, CompileOptions &compile) {
  std::vector<Target> targets;
  llvm::Error error = parseTargets(list, targets);
  setTargets(compile, targets);
  return error;
}

llvm::Error parseBackend(llvm::StringRef name, std::string &result) {
  const std::string backends[] = {"auto", "hip", "cuda", "sim"};
  result = name;
  return llvm::is_contained(backends, name) ? llvm::Error::success()
                                            : unknownName("back end", name, backends);
}

/// Applies an option whose value has to be checked.
llvm::Error applyChecked(const Arg &argument, Options &options) {
  switch (argument.getOption().getID()) {
  case OPT_checks:
    return parseCheckList(argument.getValue(), options.checks);
  case OPT_target:
    return parseTargetList(argument.getValue(), options.compile);
  case OPT_p:
    return parseBuildFolder(argument, options.compile.buildDirectory);
  case OPT_sdk:
    return parseFolder(argument, options.compile.sdkDirectory);
  case OPT_format:
    return parseChoice("format", argument.getValue(),
                       {"text", "json", "sarif", "github", "gitlab", "html"}, options.format);
  case OPT_color:
    return parseChoice("colour mode", argument.getValue(), {"auto", "always", "never"},
                       options.color);
  case OPT_lang:
    return parseChoice("language", llvm::StringRef(argument.getValue()).take_while(llvm::isAlpha),
                       {"en", "zh"}, options.language);
  case OPT_input:
    return parseInput(argument, options.verify);
  case OPT_kernel:
    return llvm::errorToBool(llvm::GlobPattern::create(argument.getValue()).takeError())
               ? badValue(argument, "a name or a glob")
               : llvm::Error::success();
  case OPT_fail_on:
    return parseFailOn(argument.getValue(), options.failOn);
  case OPT_j:
    return parsePositive(argument, options.jobs);
  case OPT_time_limit:
    return parsePositive(argument, options.limits.seconds);
  case OPT_memory_limit:
    return parsePositive(argument, options.limits.megabytes);
  case OPT_run_limit:
    return parsePositive(argument, options.verify.runSeconds);
  case OPT_backend:
    return parseBackend(argument.getValue(), options.verify.backend);
  case OPT_set:
    return parseAssignment(argument, options.verify.values);
  default:
    return llvm::Error::success();
  }
}

std::string cacheDirectory(const ArgList &arguments) {
  if (const Arg *argument = arguments.getLastArg(OPT_cache_dir))
    return absolutePath(argument->getValue());
  if (const auto folder = llvm::sys::Process::GetEnv("DCU_LINT_CACHE_DIR"))
    return folder->empty() ? "" : absolutePath(*folder);
  llvm::SmallString<128> folder;
  const bool usable = llvm::sys::path::cache_directory(folder) && folder.starts_with("/");
  return usable ? absolutePath("dcu-lint", folder) : "";
}

std::vector<std::string> compilerFlags(const ArgList &arguments) {
  std::vector<std::string> flags;
  for (const Arg *argument : arguments.filtered(OPT_I, OPT_D))
    flags.push_back((argument->getSpelling() + argument->getValue()).str());
  llvm::append_range(flags, arguments.getAllArgValues(OPT_compiler_flags));
  return flags;
}

void applyPlain(const ArgList &arguments, Options &options) {
  options.paths = arguments.getAllArgValues(OPT_INPUT);
  options.compile.flags = compilerFlags(arguments);
  options.compile.cacheDirectory = cacheDirectory(arguments);
  options.excludes = arguments.getAllArgValues(OPT_exclude);
  options.configFile = arguments.getLastArgValue(OPT_config);
  options.useConfig = !arguments.hasArg(OPT_no_config);
  options.subset = arguments.hasArg(OPT_subset, OPT_staged);
  options.staged = arguments.hasArg(OPT_staged);
  options.strict = arguments.hasArg(OPT_strict);
  options.outputFile = arguments.getLastArgValue(OPT_output);
  options.quiet = arguments.hasArg(OPT_quiet);
  options.failOnUndecided = arguments.hasArg(OPT_fail_on_undecided);
  options.coverage = arguments.hasArg(OPT_coverage);
  options.failOnPartial = arguments.hasArg(OPT_fail_on_partial);
  options.diffRevision = arguments.getLastArgValue(OPT_diff);
  options.baselineFile = arguments.getLastArgValue(OPT_baseline);
  options.newBaselineFile = arguments.getLastArgValue(OPT_write_baseline);
  if (arguments.hasArg(OPT_fix, OPT_fix_preview))
    options.fix = arguments.hasArg(OPT_fix_preview) ? FixMode::Preview : FixMode::Apply;
  options.unsafeFixes = arguments.hasArg(OPT_unsafe_fixes);
  options.jobs = llvm::hardware_concurrency().compute_thread_count();
  options.cacheResults = !arguments.hasArg(OPT_no_cache);
  options.verify.emitDirectory = arguments.getLastArgValue(OPT_emit);
  options.verify.importDirectory = arguments.getLastArgValue(OPT_import);
  options.statistics = arguments.hasArg(OPT_statistics);
  options.verify.kernels = arguments.getAllArgValues(OPT_kernel);
  options.verify.runsUndecided = arguments.hasArg(OPT_undecided);
  options.verify.comparesWaves = arguments.hasArg(OPT_compare_waves);
  options.verify.dumpDirectory = arguments.getLastArgValue(OPT_dump_dir);
  if (arguments.hasArg(OPT_all_kernels) ||
      (!options.verify.runsKernels() && arguments.hasArg(OPT_compare_waves, OPT_dump_dir)))
    options.verify.kernels.emplace_back("*");
  options.verify.launcher = arguments.getLastArgValue(OPT_launcher);
}

/// Takes the subcommand's word, if there is one, off `paths`.
Command takeCommand(const ArgList &arguments, std::vector<std::string> &paths) {
  constexpr std::pair<OptionId, Command> Questions[] = {{OPT_help, Command::Help},
                                                        {OPT_version, Command::Version},
                                                        {OPT_list_checks, Command::ListChecks},
                                                        {OPT_list_targets, Command::ListTargets}};
  for (const auto &[option, command] : Questions)
    if (arguments.hasArg(option))
      return command;
  const std::string word = paths.empty() ? "" : paths.front();
  // As in `ruff check`, unless it is a path.
  if (word == "check" && !llvm::sys::fs::exists(word))
    paths.erase(paths.begin());
  // These came later, so a file or a folder of that name is still linted. An editor starts the
  // server in a project's root, whatever that holds, and talks to it through a pipe or a socket.
  llvm::sys::fs::file_status input;
  const bool isFromEditor = word == "server" && paths.size() == 1 &&
                            !llvm::sys::fs::status(0, input) &&
                            (input.type() == llvm::sys::fs::file_type::fifo_file ||
                             input.type() == llvm::sys::fs::file_type::socket_file);
  for (const auto &[name, command] :
       {std::pair("port", Command::Port), std::pair("server", Command::Server),
        std::pair("init", Command::Init)})
    if (word == name && (!llvm::sys::fs::exists(word) || isFromEditor)) {
      paths.erase(paths.begin());
      return command;
    }
  if (word != "verify" && word != "explain")
    return Command::Lint;
  paths.erase(paths.begin());
  return word == "verify" ? Command::Verify : Command::Explain;
}

llvm::Error checkConflicts(const OptTable &table, const ArgList &arguments) {
  constexpr std::pair<OptionId, OptionId> Conflicts[] = {
      {OPT_config, OPT_no_config},       {OPT_write_baseline, OPT_diff},
      {OPT_write_baseline, OPT_fix},     {OPT_write_baseline, OPT_fix_preview},
      {OPT_fix_preview, OPT_format},     {OPT_emit, OPT_import},
      {OPT_statistics, OPT_fix_preview}, {OPT_staged, OPT_fix},
      {OPT_staged, OPT_write_baseline}};
  for (const auto &[one, other] : Conflicts)
    if (arguments.hasArg(one) && arguments.hasArg(other))
      return llvm::createStringError(table.getOptionPrefixedName(one) + " and " +
                                     table.getOptionPrefixedName(other) + " do not go together");
  return llvm::Error::success();
}

llvm::Error checkCommand(const ArgList &arguments, const Options &options) {
  if (options.command == Command::Explain && options.paths.size() != 1)
    return llvm::createStringError("explain needs the name of one check; see --list-checks");
  const bool verifies = options.command == Command::Verify;
  if (options.command == Command::Server && !options.paths.empty())
    return llvm::createStringError("server takes no files: the editor opens them");
  if (!verifies && options.command != Command::Lint && options.command != Command::Port)
    return llvm::Error::success();
  const Arg *misplaced = verifies
                             ? arguments.getLastArg(OPT_fix, OPT_fix_preview, OPT_write_baseline)
                             : arguments.getLastArg(VerifyGroup);
  if (misplaced)
    return llvm::createStringError(misplaced->getSpelling() +
                                   (verifies ? " does not go with" : " needs") +
                                   " 'dcu-lint verify'");
  if (options.paths.empty() && !options.staged && llvm::sys::fs::exists(options.diffRevision))
    return llvm::createStringError("--diff needs a revision; to preview fixes, use --fix-preview");
  if (options.paths.empty() && options.verify.importDirectory.empty() && !options.staged)
    return llvm::createStringError("no files given; try 'dcu-lint src/' or 'dcu-lint --help'");
  return llvm::Error::success();
}

llvm::Error applyEach(const OptTable &table, const ArgList &arguments, Options &options) {
  for (const Arg *argument : arguments) {
    const Option &option = argument->getOption();
    if (option.matches(OPT_UNKNOWN))
      return unknownOption(table, argument->getSpelling());
    // An unset variable in a script must not turn an option off.
    if (option.getGroup().isValid() && argument->containsValue("") && !option.matches(OPT_checks))
      return badValue(*argument, "a value");
    if (llvm::Error error = applyChecked(*argument, options))
      return error;
  }
  return llvm::Error::success();
}

void printOption(const OptTable &table, const OptTable::Info &row, llvm::raw_ostream &out) {
  std::string name = table.getOptionPrefixedName(row.ID).str();
  if (row.MetaVar)
    name += (name.starts_with("--") ? "=" : " ") + std::string(row.MetaVar);
  out << "  " << llvm::left_justify(name, HelpColumn) << row.HelpText << '\n';
}

} // namespace

llvm::Expected<Options> parseCommandLine(llvm::ArrayRef<const char *> words) {
  const OptionTable table;
  unsigned missingIndex = 0;
  unsigned missingCount = 0;
  const InputArgList arguments = table.ParseArgs(words, missingIndex, missingCount);
  if (missingCount)
    return llvm::createStringError(llvm::Twine(words[missingIndex]) + " needs a value");

  Options options;
  applyPlain(arguments, options);
  options.command = takeCommand(arguments, options.paths);
  if (llvm::Error error = applyEach(table, arguments, options))
    return error;
  if (!arguments.hasArg(OPT_lang))
    options.language = languageOfLocale(options);
  if (llvm::Error error = checkConflicts(table, arguments))
    return error;
  if (llvm::Error error = checkCommand(arguments, options))
    return error;
  return options;
}

void printHelp(llvm::raw_ostream &out) {
  const OptionTable table;
  out << Usage;
  for (const OptTable::Info &group : OptionRows) {
    if (group.Kind != Option::GroupClass)
      continue;
    out << '\n' << group.HelpText << ":\n";
    for (const OptTable::Info &row : OptionRows)
      if (row.GroupID == group.ID && row.HelpText)
        printOption(table, row, out);
  }
  out << Closing;
}

} // namespace dcu
