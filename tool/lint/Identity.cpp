#include "tool/lint/Identity.h"

#include "tool/lint/Digest.h"
#include "tool/lint/Paths.h"
#include "tool/lint/Text.h"

namespace dcu {

std::string codeOf(llvm::StringRef line) {
  std::string code;
  while (!line.empty() && !line.starts_with("//")) {
    if (line.consume_front("/*")) {
      line = line.split("*/").second;
      continue;
    }
    if (!llvm::isSpace(line.front()))
      code += line.front();
    line = line.drop_front();
  }
  return validUtf8(code);
}

llvm::StringRef checkFamily(llvm::StringRef check) {
  return check == "missing-bounds-check" ? "out-of-bounds" : check;
}

Identity identityOf(const Finding &finding, llvm::StringRef file, Sources &sources) {
  return {.file = validUtf8(file),
          .check = checkFamily(finding.check).str(),
          .kernel = validUtf8(llvm::StringRef(finding.kernel).split('<').first),
          .code = codeOf(sources.get(finding.place.file).line(finding.place.line))};
}

std::string Fingerprints::next(const Finding &finding, Sources &sources) {
  const Identity identity = identityOf(finding, repositoryPath(finding.place.file), sources);
  return digest({identity.file, identity.check, identity.kernel, identity.code,
                 std::to_string(seen[identity]++)});
}

} // namespace dcu
