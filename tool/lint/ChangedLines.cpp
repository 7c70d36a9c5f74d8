#include "tool/lint/ChangedLines.h"

#include "support/Files.h"
#include "tool/lint/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

#include <climits>

namespace dcu {
namespace {

/// What git prints when it is run in `root` with `arguments`.
llvm::Expected<std::string> git(llvm::StringRef root, llvm::ArrayRef<llvm::StringRef> arguments) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("git");
  if (!program)
    return llvm::createStringError("git is not on the PATH");
  llvm::SmallString<128> output;
  if (const std::error_code error = llvm::sys::fs::createTemporaryFile("dcu-lint", "out", output))
    return llvm::createStringError("cannot make a temporary file: " + error.message());
  const llvm::FileRemover outputRemover(output);
  llvm::SmallString<128> errors;
  std::ignore = llvm::sys::fs::createTemporaryFile("dcu-lint", "err", errors);
  const llvm::FileRemover errorsRemover(errors);

  // Not `git -C`, which CentOS 7's git lacks.
  std::vector<llvm::StringRef> command = {*program};
  llvm::append_range(command, arguments);
  const std::string here = absolutePath(".");
  if (const std::error_code error = llvm::sys::fs::set_current_path(root))
    return llvm::errorCodeToError(error);
  const int status =
      llvm::sys::ExecuteAndWait(*program, command, std::nullopt, {{""}, {output}, {errors}});
  std::ignore = llvm::sys::fs::set_current_path(here);
  if (status == 0)
    return readFile(output);
  const std::string message = llvm::expectedToOptional(readFile(errors)).value_or("");
  return llvm::createStringError("git says: " + llvm::StringRef(message).split('\n').first);
}

/// A path from a diff's header, where git may have written it as a C string.
std::string unquote(llvm::StringRef text) {
  text = text.rtrim('\t');
  if (!text.consume_front("\""))
    return text.str();
  constexpr llvm::StringLiteral Letters = "abtnvfr\"\\";
  constexpr llvm::StringLiteral Meanings = "\a\b\t\n\v\f\r\"\\";
  std::string path;
  for (text.consume_back("\""); !text.empty(); text = text.substr(1)) {
    unsigned octal = 0;
    if (!text.consume_front("\\")) {
      path += text.front();
    } else if (const size_t at = Letters.find(text.take_front()); at != llvm::StringRef::npos) {
      path += Meanings[at];
    } else if (!text.take_front(3).getAsInteger(8, octal)) {
      path += static_cast<char>(octal);
      text = text.substr(2);
    }
  }
  return path;
}

/// The new lines of `@@ -1,2 +3,4 @@`.
std::pair<unsigned, unsigned> hunkLines(llvm::StringRef header) {
  llvm::StringRef numbers = header.split('+').second;
  unsigned first = 0;
  unsigned count = 1;
  numbers.consumeInteger(10, first);
  if (numbers.consume_front(","))
    numbers.consumeInteger(10, count);
  return {first, count == 0 ? first + 1 : first + count - 1};
}

} // namespace

llvm::Expected<ChangedLines> ChangedLines::since(llvm::StringRef revision, llvm::StringRef folder) {
  const auto failure = [&](const llvm::Twine &cause) {
    return llvm::createStringError("--diff " + revision + ": " + cause);
  };
  if (revision.starts_with("-"))
    return failure("that is not a revision; to preview fixes, use --fix-preview");
  const std::optional<std::string> root = gitRoot(realPath(folder));
  if (!root)
    return failure(folder + " is not in a git work tree");
  llvm::Expected<std::string> diff =
      git(*root, {"diff", "--unified=0", "--inter-hunk-context=0", "--find-renames", "--text",
                  "--no-color", "--no-ext-diff", "--no-textconv", "--no-prefix", revision, "--"});
  if (!diff)
    return failure(toString(diff.takeError()));
  llvm::Expected<std::string> untracked =
      git(*root, {"ls-files", "-z", "--others", "--exclude-standard"});
  if (!untracked)
    return failure(toString(untracked.takeError()));

  ChangedLines changes;
  changes.readDiff(*diff, *root);
  for (const llvm::StringRef name : llvm::split(*untracked, '\0'))
    changes.ranges[absolutePath(name, *root)].emplace_back(1, UINT_MAX);
  return changes;
}

void ChangedLines::readDiff(llvm::StringRef diff, llvm::StringRef root) {
  std::string file;
  // An added line that starts with "++ " looks like a header, but comes after the first hunk's.
  bool inHeader = false;
  for (llvm::StringRef line : llvm::split(diff, '\n')) {
    if (line.starts_with("diff ")) {
      inHeader = true;
    } else if (inHeader && line.consume_front("+++ ")) {
      file = absolutePath(unquote(line), root);
    } else if (line.starts_with("@@ ")) {
      inHeader = false;
      ranges[file].push_back(hunkLines(line));
    }
  }
}

bool ChangedLines::touch(const Place &place) const {
  const auto file = place.valid() ? ranges.find(realPath(place.file)) : ranges.end();
  return file != ranges.end() && llvm::any_of(file->second, [&](const auto &range) {
           return range.first <= std::max(place.line, place.endLine) && place.line <= range.second;
         });
}

bool ChangedLines::touch(const Finding &finding) const {
  return touch(finding.place) || touch(finding.launch) ||
         llvm::any_of(finding.notes, [&](const Note &note) { return touch(note.place); });
}

} // namespace dcu
