#include "tool/options/Settings.h"

#include "support/Files.h"
#include "tool/options/Names.h"

#include "llvm/Support/Path.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral ConfigName = ".dcu-lint.yaml";

void apply(const Rules &rules, CheckSwitches &switches, Settings &settings) {
  for (const auto &[check, on] : rules.checks)
    switches[check] = on;
  for (const auto &[check, severity] : rules.severities)
    settings.severities[check] = severity;
  settings.compile.target = rules.target.value_or(settings.compile.target);
  llvm::append_range(settings.compile.flags, rules.flags);
  settings.strict = rules.strict.value_or(settings.strict);
}

Rules rulesOf(const Options &options) {
  Rules rules{.checks = options.checks, .flags = options.compile.flags};
  if (options.compile.target.chosenByUser)
    rules.target = options.compile.target;
  if (options.strict)
    rules.strict = true;
  return rules;
}

} // namespace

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
  llvm::Expected<Config> config = parseConfig(*text, file);
  if (!config)
    return config.takeError();
  return &(configs[file] = std::move(*config));
}

llvm::Expected<const Config *> SettingsFinder::configFor(llvm::StringRef path) {
  if (!options->configFile.empty())
    return load(options->configFile);
  if (!options->useConfig)
    return nullptr;
  const auto folder = findFolderWith(ConfigName, llvm::sys::path::parent_path(path));
  if (!folder)
    return nullptr;
  return load(absolutePath(ConfigName, *folder));
}

llvm::Expected<Settings> SettingsFinder::forFile(llvm::StringRef path) {
  const Config *config = nullptr;
  if (llvm::Error error = configFor(path).moveInto(config))
    return error;

  Settings settings{.compile = options->compile, .excluded = excludes.matches(path)};
  settings.compile.flags.clear();
  CheckSwitches switches;
  if (config) {
    settings.configured = true;
    settings.excluded |= config->exclude.matches(path);
    apply(config->rules, switches, settings);
    for (const Override &entry : config->overrides)
      if (entry.paths.matches(path))
        apply(entry.rules, switches, settings);
  }
  apply(rulesOf(*options), switches, settings);
  for (const std::string &check : checkNames())
    if (switches.try_emplace(check, true).first->second)
      settings.checks.push_back(check);
  return settings;
}

} // namespace dcu
