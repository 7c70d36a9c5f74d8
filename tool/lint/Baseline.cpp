#include "tool/lint/Baseline.h"

#include "analysis/frontend/parse/SourceText.h"
#include "support/Files.h"
#include "support/Json.h"
#include "tool/lint/Paths.h"

#include "llvm/Support/Path.h"

namespace dcu {
namespace {

constexpr int64_t FormatVersion = 1;
constexpr const char *VersionKey = "dcu-lint-baseline";

struct Entry {
  std::string file;
  std::string check;
  std::string kernel;
  std::string code;
  int64_t count = 0;
};
DCU_FIELDS(Entry, file, check, kernel, code, count)

llvm::Expected<std::vector<Entry>> parseEntries(llvm::StringRef bytes) {
  llvm::Expected<SourceText> source = decodeSource(bytes);
  llvm::Expected<Json> json = source ? parseJson(source->text) : source.takeError();
  if (!json)
    return json.takeError();
  int64_t version = 0;
  if (llvm::Error error = catchJsonFault([&] { readField(*json, VersionKey, version); }))
    return error;
  if (version != FormatVersion)
    return llvm::createStringError("it has version " + llvm::Twine(version) +
                                   ", and this dcu-lint reads " + llvm::Twine(FormatVersion));
  std::vector<Entry> entries;
  if (llvm::Error error = catchJsonFault([&] { readField(*json, "findings", entries); }))
    return error;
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
    counts[{entry.file, entry.check, entry.kernel, entry.code}] += entry.count;
  return llvm::Error::success();
}

llvm::Error Baseline::save() const {
  std::vector<Entry> entries;
  entries.reserve(counts.size());
  for (const auto &[identity, count] : counts)
    entries.push_back({identity.file, identity.check, identity.kernel, identity.code, count});
  return replaceFile(path,
                     printJson(OrderedJson{{VersionKey, FormatVersion}, {"findings", entries}}));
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

void Baseline::forget(llvm::function_ref<bool(const std::string &, const Identity &)> isStale) {
  std::erase_if(counts, [&](const auto &entry) {
    return isStale(absolutePath(entry.first.file, folder), entry.first);
  });
}

} // namespace dcu
