#include "tool/options/Config.h"

#include "support/Files.h"
#include "tool/options/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/YAMLParser.h"

namespace dcu {
namespace {

namespace yaml = llvm::yaml;

constexpr llvm::StringLiteral FormatVersion = "1";
constexpr llvm::StringLiteral PathFlags[] = {"-I", "-isystem", "-iquote", "-idirafter"};

/// Makes the paths in compiler flags start at `folder`, so that they hold from anywhere.
void anchorPaths(std::vector<std::string> &flags, llvm::StringRef folder) {
  for (size_t index = 0; index < flags.size(); ++index) {
    const bool hasNext = index + 1 < flags.size();
    if (hasNext && llvm::is_contained(PathFlags, flags[index])) {
      ++index;
      flags[index] = absolutePath(flags[index], folder);
    } else if (hasNext && flags[index] == "-include") {
      // One that is not here is for the include path.
      ++index;
      const std::string header = absolutePath(flags[index], folder);
      flags[index] = pathExists(header) ? header : flags[index];
    } else {
      for (const llvm::StringRef name : PathFlags)
        if (llvm::StringRef value = flags[index]; value.consume_front(name))
          flags[index] = name.str() + absolutePath(value, folder);
    }
  }
}

/// Walks the YAML tree, and keeps the first fault.
class ConfigReader {
public:
  ConfigReader(llvm::StringRef text, llvm::StringRef path)
      : path(path), folder(llvm::sys::path::parent_path(absolutePath(path))),
        stream(text, sources, /*ShowColors=*/false) {
    sources.setDiagHandler(keepFault, this);
  }

  llvm::Expected<Config> read() {
    Config config;
    for (yaml::Document &document : stream) {
      forEachKey(document.getRoot(), [&](yaml::Node *value) { readTopLevel(value, config); });
      if (!fault.empty())
        return llvm::createStringError(fault);
    }
    if (!fault.empty())
      return llvm::createStringError(fault);
    return config;
  }

private:
  static void keepFault(const llvm::SMDiagnostic &diagnostic, void *context) {
    auto &reader = *static_cast<ConfigReader *>(context);
    if (!reader.fault.empty())
      return;
    llvm::raw_string_ostream out(reader.fault);
    out << reader.path << ':' << diagnostic.getLineNo() << ':' << diagnostic.getColumnNo() + 1
        << ": ";
    if (!reader.keys.empty())
      out << "in '" << llvm::join(reader.keys, ".") << "': ";
    out << diagnostic.getMessage();
  }

  /// A missing value has no place of its own, so its key stands for it.
  void fail(yaml::Node *node, const llvm::Twine &message) {
    stream.printError(node && !llvm::isa<yaml::NullNode>(node) ? node : keyNode, message);
  }

  void check(yaml::Node *node, llvm::Error error) {
    if (error)
      fail(node, toString(std::move(error)));
  }

  void failOnKey(std::vector<std::string> valid) {
    const std::string key = keys.pop_back_val();
    llvm::append_values(valid, "checks", "severity", "target", "flags", "strict");
    check(keyNode, unknownName("key", key, valid));
    keys.push_back(key);
  }

  std::string scalar(yaml::Node *node) {
    llvm::SmallString<64> storage;
    if (auto *plain = llvm::dyn_cast_or_null<yaml::ScalarNode>(node))
      return plain->getValue(storage).str();
    if (auto *block = llvm::dyn_cast_or_null<yaml::BlockScalarNode>(node))
      return block->getValue().str();
    if (llvm::isa_and_nonnull<yaml::AliasNode>(node))
      fail(keyNode, "text that starts with '*' needs quotes");
    fail(node, "expected one value");
    return "";
  }

  void forEachKey(yaml::Node *node, llvm::function_ref<void(yaml::Node *value)> use) {
    if (!node || llvm::isa<yaml::NullNode>(node))
      return;
    auto *mapping = llvm::dyn_cast<yaml::MappingNode>(node);
    if (!mapping)
      return fail(node, "expected 'key: value' lines");
    llvm::StringSet<> seen;
    for (yaml::KeyValueNode &entry : *mapping) {
      keyNode = entry.getKey();
      keys.push_back(scalar(keyNode));
      if (!seen.insert(keys.back()).second)
        fail(keyNode, "the key is given twice");
      if (fault.empty())
        use(entry.getValue());
      keys.pop_back();
      // Going on would skip the faulty value, by a recursion as deep as it is nested.
      if (!fault.empty())
        return;
    }
  }

  /// A single value counts as a list of one.
  void forEachItem(yaml::Node *node, llvm::function_ref<void(yaml::Node *item)> use) {
    if (auto *sequence = llvm::dyn_cast_or_null<yaml::SequenceNode>(node)) {
      for (yaml::Node &item : *sequence) {
        use(&item);
        if (!fault.empty())
          return;
      }
    } else if (!llvm::isa_and_nonnull<yaml::NullNode>(node)) {
      use(node);
    }
  }

  void readPatterns(yaml::Node *value, PathPatterns &patterns) {
    forEachItem(value, [&](yaml::Node *item) { check(item, patterns.add(scalar(item), folder)); });
  }

  void readSeverity(yaml::Node *value, Rules &rules) {
    std::vector<std::string> names;
    check(keyNode, checksMatching(keys.back()).moveInto(names));
    Severity severity{};
    check(value, parseSeverity(scalar(value), severity));
    for (const std::string &name : names)
      rules.severities[name] = severity;
  }

  /// A list has a word an item; a single string is split as a shell would.
  void readFlags(yaml::Node *value, Rules &rules) {
    const bool isList = llvm::isa_and_nonnull<yaml::SequenceNode>(value);
    forEachItem(value, [&](yaml::Node *item) {
      if (isList)
        return rules.flags.push_back(scalar(item));
      llvm::BumpPtrAllocator allocator;
      llvm::StringSaver saver(allocator);
      llvm::SmallVector<const char *> words;
      llvm::cl::TokenizeGNUCommandLine(scalar(item), saver, words);
      llvm::append_range(rules.flags, words);
    });
    anchorPaths(rules.flags, folder);
  }

  /// False if the current key is not one of the rules.
  bool readRule(yaml::Node *value, Rules &rules) {
    const std::string key = keys.back();
    if (key == "checks") {
      forEachItem(value, [&](yaml::Node *item) {
        check(item, parseCheckList(scalar(item), rules.checks));
      });
    } else if (key == "severity") {
      forEachKey(value, [&](yaml::Node *level) { readSeverity(level, rules); });
    } else if (key == "target") {
      forEachItem(
          value, [&](yaml::Node *item) { check(item, parseTargets(scalar(item), rules.targets)); });
      if (rules.targets.empty())
        fail(value, "expected one value");
    } else if (key == "flags") {
      readFlags(value, rules);
    } else if (key == "strict") {
      rules.strict = yaml::parseBool(scalar(value));
      if (!rules.strict)
        fail(value, "expected true or false");
    } else {
      return false;
    }
    return true;
  }

  Override readOverride(yaml::Node *item) {
    Override result;
    forEachKey(item, [&](yaml::Node *value) {
      if (keys.back() == "paths")
        readPatterns(value, result.paths);
      else if (!readRule(value, result.rules))
        failOnKey({"paths"});
    });
    if (result.paths.empty())
      fail(keyNode, "an override needs 'paths'");
    return result;
  }

  void readTopLevel(yaml::Node *value, Config &config) {
    if (keys.back() == "version") {
      if (scalar(value) != FormatVersion)
        fail(value, "this dcu-lint reads only version " + FormatVersion);
    } else if (keys.back() == "exclude") {
      readPatterns(value, config.exclude);
    } else if (keys.back() == "baseline") {
      const std::string name = scalar(value);
      config.baseline = name.empty() ? "" : absolutePath(name, folder);
    } else if (keys.back() == "overrides") {
      forEachItem(value, [&](yaml::Node *item) { config.overrides.push_back(readOverride(item)); });
    } else if (!readRule(value, config.rules)) {
      failOnKey({"version", "exclude", "baseline", "overrides"});
    }
  }

  std::string path;
  std::string folder;
  llvm::SourceMgr sources;
  yaml::Stream stream;
  /// The keys that lead to the value being read, and the last of them in the text.
  llvm::SmallVector<std::string> keys;
  yaml::Node *keyNode = nullptr;
  std::string fault;
};

} // namespace

llvm::Expected<Config> parseConfig(llvm::StringRef text, llvm::StringRef path) {
  return ConfigReader(text, path).read();
}

} // namespace dcu
