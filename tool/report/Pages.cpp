#include "tool/report/Pages.h"

#include "llvm/ADT/Twine.h"

namespace dcu {

llvm::StringRef embeddedFile(const llvm::Twine &path) {
  using Page = std::pair<llvm::StringRef, llvm::StringRef>;
  const std::initializer_list<Page> pages = {
#include "Pages.inc"
  };
  const std::string wanted = path.str();
  for (const auto &[name, text] : pages)
    if (name == wanted)
      return text;
  return "";
}

llvm::StringRef checkPage(const CheckInfo &check, Language language) {
  return embeddedFile(llvm::Twine("docs/checks/") +
                      (language == Language::Chinese ? "zh-CN/" : "") + check.name + ".md");
}

llvm::StringRef checkSummary(const CheckInfo &check, Language language) {
  const std::string link = "/" + check.name.str() + ".md) | ";
  const auto [english, rest] = embeddedFile("docs/checks.md").split(link).second.split(" | ");
  return language == Language::Chinese ? rest.split(" |").first : english;
}

} // namespace dcu
