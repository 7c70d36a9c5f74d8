#include "tool/options/Settings.h"

#include "analysis/frontend/parse/SourceText.h"
#include "support/Files.h"
#include "tool/options/Names.h"

#include "llvm/Support/Path.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral ConfigNames[] = {".dcu-lint.yaml", ".dcu-lint.yml"};

void apply(const Rules &rules, CheckSwitches &switches, Settings &settings) {
  for (const auto &[check, on] : rules.checks)
    switches[check] = on;
  for (const auto &[check, severity] : rules.severities)
    settings.severities[check] = severity;
  setTargets(settings.compile, rules.targets);
  llvm::append_range(settings.compile.flags, rules.flags);
  settings.strict = rules.strict.value_or(settings.strict);
}

Rules rulesOf(const Options &options) {
  Rules rules{.checks = options.checks, .flags = options.compile.flags};
  if (options.compile.target.chosenByUser) {
    rules.targets = options.compile.otherTargets;
    rules.targets.insert(rules.targets.begin(), options.compile.target);
  }
  if (options.strict)
    rules.strict = true;
  return rules;
}

} // namespace

bool isConfigPath(llvm::StringRef path) {
  return llvm::is_contained(ConfigNames, llvm::sys::path::filename(path));
}

llvm::Expected<SettingsFinder> SettingsFinder::create(const Options &options) {
  SettingsFinder finder(options);
  for (const std::string &pattern : options.excludes)
    if (llvm::Error error = finder.excludes.add(pattern, absolutePath(".")))
      return error;
  return finder;
}

llvm::Expected<const Config *> SettingsFinder::load(const std::string &file) {
  if (const auto known = configs.find(file); known != configs.end())
    return &known->second;
  llvm::Expected<std::string> text = readFile(file);
  if (!text)
    return text.takeError();
  llvm::Expected<Config> config = parseConfig(decodeText(*text).text, file);
  if (!config)
    return config.takeError();
  return &(configs[file] = std::move(*config));
}

llvm::Expected<const Config *> SettingsFinder::configFor(llvm::StringRef path) {
  if (!options->configFile.empty())
    return load(options->configFile);
  if (!options->useConfig)
    return nullptr;
  while (!(path = llvm::sys::path::parent_path(path)).empty())
    for (const llvm::StringRef name : ConfigNames)
      if (const std::string file = absolutePath(name, path); pathExists(file))
        return load(file);
  return nullptr;
}

std::vector<std::string> SettingsFinder::filesUsed() const {
  std::vector<std::string> files;
  for (const auto &[file, config] : configs)
    llvm::append_values(files, file, config.baseline);
  return files;
}

llvm::Expected<Settings> SettingsFinder::forFile(llvm::StringRef path) {
  const Config *config = nullptr;
  if (llvm::Error error = configFor(path).moveInto(config))
    return error;

  Settings settings{.compile = options->compile, .excluded = excludes.matches(path)};
  settings.compile.flags.clear();
  settings.plansRuns = options->verify.runsKernels();
  CheckSwitches switches;
  if (config) {
    settings.configured = true;
    settings.baseline = config->baseline;
    settings.excluded |= config->exclude.matches(path);
    apply(config->rules, switches, settings);
    for (const Override &entry : config->overrides)
      if (entry.paths.matches(path))
        apply(entry.rules, switches, settings);
  }
  apply(rulesOf(*options), switches, settings);
  if (!options->baselineFile.empty())
    settings.baseline = options->baselineFile;
  if (const std::string real = realPath(path); real != path) {
    llvm::Expected<Settings> target = forFile(real);
    if (!target)
      return target.takeError();
    settings.excluded |= target->excluded;
  }
  for (const std::string &check : checkNames())
    if (switches.try_emplace(check, true).first->second)
      settings.checks.push_back(check);
  return settings;
}

} // namespace dcu
