#include "tool/fix/FixPlan.h"

#include "support/Files.h"
#include "tool/fix/UnifiedDiff.h"
#include "tool/lint/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace dcu {
namespace {

namespace fs = llvm::sys::fs;

/// Root may write any file, but one with no write bit is not meant to be changed.
bool isWritable(const std::string &path) {
  const llvm::ErrorOr<fs::perms> mode = fs::getPermissions(path);
  return mode && (*mode & fs::all_write) != fs::no_perms && fs::can_write(path) &&
         fs::can_write(llvm::sys::path::parent_path(realPath(path)));
}

/// The diff has to hold the file's own bytes to apply. UTF-16 has no such diff, and is shown.
std::string inFileEncoding(const std::string &hunks, const SourceText &file) {
  if (file.encoding == Encoding::Utf16Little || file.encoding == Encoding::Utf16Big)
    return hunks;
  return llvm::expectedToOptional(encodeSource({hunks, file.encoding})).value_or(hunks);
}

} // namespace

llvm::Expected<std::string> FixPlan::File::encodeWith(const std::vector<Splice> &edits) const {
  return encodeSource(
      {applySplices(source.text, edits), decoded.encoding, decoded.hasByteOrderMark});
}

llvm::Expected<FixPlan::File> FixPlan::open(const std::string &path) {
  for (const std::string &name : {path, realPath(path)}) {
    llvm::Expected<Settings> own = settings->forFile(name);
    if (!own)
      return own.takeError();
    if (own->excluded)
      return llvm::createStringError("it is excluded");
  }
  llvm::Expected<std::string> bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  if (modifiedSince(path, linted))
    return llvm::createStringError("it changed while it was being linted");
  if (!isWritable(path))
    return llvm::createStringError("it is read-only");
  llvm::Expected<SourceText> decoded = decodeSource(*bytes);
  if (!decoded)
    return decoded.takeError();
  File file{*bytes, *decoded, Source(decoded->text)};
  if (llvm::expectedToOptional(file.encodeWith({})) != file.bytes)
    return llvm::createStringError("its encoding would not survive");
  return file;
}

FixPlan::File *FixPlan::find(const std::string &path) {
  const auto [entry, isNew] = files.try_emplace(realPath(path));
  if (isNew)
    if (llvm::Error error = open(path).moveInto(entry->second))
      refused.push_back("cannot fix " + shortPath(path) + ": " + toString(std::move(error)));
  return entry->second ? &*entry->second : nullptr;
}

bool FixPlan::add(const Fix &fix) {
  std::map<File *, std::vector<Splice>> fresh;
  for (const Edit &edit : fix.edits) {
    File *file = find(edit.place.file);
    const std::optional<Splice> splice = file ? spliceOf(edit, file->source) : std::nullopt;
    if (!splice)
      return false;
    // Two findings may ask for the same guard.
    if (llvm::is_contained(file->splices, *splice))
      continue;
    const auto collides = [&](const Splice &other) { return collide(*splice, other); };
    const auto overlaps = [&](const Splice &other) {
      return splice->begin < other.end && other.begin < splice->end;
    };
    if (llvm::any_of(file->splices, collides) || llvm::any_of(fresh[file], overlaps) ||
        llvm::errorToBool(encodeSource({splice->text, file->decoded.encoding}).takeError()))
      return false;
    fresh[file].push_back(*splice);
  }
  for (const auto &[file, splices] : fresh)
    llvm::append_range(file->splices, splices);
  return !fix.edits.empty();
}

llvm::Expected<Overlay::Files> FixPlan::contents() const {
  Overlay::Files changed;
  for (const auto &[path, file] : files)
    if (file && !file->splices.empty())
      if (llvm::Error error = file->encodeWith(file->splices).moveInto(changed[path]))
        return error;
  return changed;
}

Place FixPlan::startBefore(const Place &place) const {
  const auto entry = files.find(realPath(place.file));
  if (entry == files.end() || !entry->second)
    return {place.file, place.line, place.column};
  const Source &source = entry->second->source;
  std::vector<Splice> splices = entry->second->splices;
  sortSplices(splices);
  size_t offset =
      LineTable(applySplices(source.text, splices)).startOf(place.line) + place.column - 1;
  for (const Splice &splice : splices) {
    if (offset < splice.begin + splice.text.size()) {
      offset = std::min(offset, splice.begin);
      break;
    }
    offset = offset - splice.text.size() + (splice.end - splice.begin);
  }
  const unsigned line = source.lines.lineAt(offset);
  return {place.file, line, static_cast<unsigned>(offset - source.lines.startOf(line) + 1)};
}

llvm::Error FixPlan::apply() const {
  llvm::Expected<Overlay::Files> changed = contents();
  if (!changed)
    return changed.takeError();
  std::vector<Replacement> replacements;
  for (const auto &[path, bytes] : *changed) {
    // Trying the fixes took time, in which an editor may have saved.
    if (llvm::expectedToOptional(readFile(path)) != files.at(path)->bytes)
      return llvm::createStringError("cannot fix " + shortPath(path) + ": it has just changed");
    replacements.push_back({path, files.at(path)->bytes, *bytes});
  }
  return replaceFiles(replacements);
}

std::string FixPlan::diff() const {
  std::string patch;
  for (const auto &[path, file] : files) {
    if (!file || file->splices.empty())
      continue;
    // The first line of the file starts with its byte order mark.
    const bool marked = file->decoded.hasByteOrderMark && file->decoded.encoding == Encoding::Utf8;
    const std::string mark = marked ? "\xEF\xBB\xBF" : "";
    std::vector<Splice> splices = file->splices;
    for (Splice &splice : splices) {
      splice.begin += mark.size();
      splice.end += mark.size();
    }
    // A tab after the name lets it hold spaces.
    const std::string name = relativePath(path, realPath(".")) + "\t\n";
    patch.append("--- a/").append(name).append("+++ b/").append(name);
    patch += inFileEncoding(diffHunks(mark + file->source.text, splices), file->decoded);
  }
  return patch;
}

} // namespace dcu
