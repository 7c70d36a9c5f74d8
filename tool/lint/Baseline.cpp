#include "tool/lint/Baseline.h"

#include "support/Files.h"
#include "tool/lint/Paths.h"

#include "llvm/Support/Path.h"

namespace dcu {
namespace {

namespace json = llvm::json;

constexpr int64_t FormatVersion = 1;
constexpr llvm::StringLiteral VersionKey = "dcu-lint-baseline";

struct Entry {
  Identity identity;
  int64_t count = 0;
};

bool fromJSON(const json::Value &value, Entry &entry, json::Path where) {
  json::ObjectMapper object(value, where);
  return object && object.map("file", entry.identity.file) &&
         object.map("check", entry.identity.check) && object.map("kernel", entry.identity.kernel) &&
         object.map("code", entry.identity.code) && object.map("count", entry.count);
}

llvm::Expected<std::vector<Entry>> parseEntries(llvm::StringRef text) {
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value)
    return value.takeError();
  json::Path::Root root("the file");
  json::ObjectMapper object(*value, root);
  int64_t version = 0;
  if (!object || !object.map(VersionKey, version))
    return root.getError();
  if (version != FormatVersion)
    return llvm::createStringError("it has version " + llvm::Twine(version) +
                                   ", and this dcu-lint reads " + llvm::Twine(FormatVersion));
  std::vector<Entry> entries;
  if (!object.map("findings", entries))
    return root.getError();
  return entries;
}

} // namespace

Baseline::Baseline(llvm::StringRef path)
    : path(path), folder(llvm::sys::path::parent_path(absolutePath(path))) {}

llvm::Error Baseline::load() {
  llvm::Expected<std::string> text = readFile(path);
  if (!text)
    return text.takeError();
  if (text->empty())
    return llvm::Error::success();
  llvm::Expected<std::vector<Entry>> entries = parseEntries(*text);
  if (!entries)
    return llvm::createStringError(path + " is not a baseline: " + toString(entries.takeError()));
  for (const Entry &entry : *entries)
    counts[entry.identity] += entry.count;
  return llvm::Error::success();
}

llvm::Error Baseline::save() const {
  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream out(stream, /*IndentSize=*/2);
  out.object([&] {
    out.attribute(VersionKey, FormatVersion);
    out.attributeArray("findings", [&] {
      for (const auto &entry : counts)
        out.object([&] {
          out.attribute("file", entry.first.file);
          out.attribute("check", entry.first.check);
          out.attribute("kernel", entry.first.kernel);
          out.attribute("code", entry.first.code);
          out.attribute("count", entry.second);
        });
    });
  });
  return replaceFile(path, text + "\n");
}

Identity Baseline::identify(const Finding &finding, Sources &sources) const {
  return identityOf(finding, relativePath(finding.place.file, folder), sources);
}

void Baseline::add(const Finding &finding, Sources &sources) {
  ++counts[identify(finding, sources)];
}

bool Baseline::take(const Finding &finding, Sources &sources) {
  const auto entry = counts.find(identify(finding, sources));
  return entry != counts.end() && entry->second-- > 0;
}

void Baseline::forget(llvm::function_ref<bool(const std::string &, llvm::StringRef)> isStale) {
  std::erase_if(counts, [&](const auto &entry) {
    return isStale(absolutePath(entry.first.file, folder), entry.first.check);
  });
}

} // namespace dcu
