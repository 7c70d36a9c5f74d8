#include "analysis/frontend/evaluate/memory/Value.h"
#include "analysis/model/Arena.h"

#include "llvm/ADT/DenseMap.h"

namespace dcu {

struct Members::Log {
  struct Write {
    Member member;
    /// The position of the next write of the same member.
    size_t replacedAt = SIZE_MAX;
  };

  std::vector<Write *> writes;
  llvm::SmallDenseMap<const void *, llvm::SmallVector<size_t, 1>, 4> positions;

  static const void *identityOf(Key key) {
    return key.field ? static_cast<const void *>(key.field) : key.index.get();
  }
};

const Value *Members::find(Key key) const {
  if (!log)
    return nullptr;
  const auto written = log->positions.find(Log::identityOf(key));
  if (written == log->positions.end())
    return nullptr;
  const size_t *after = llvm::lower_bound(written->second, length);
  return after == written->second.begin() ? nullptr : &log->writes[after[-1]]->member.second;
}

void Members::set(Key key, const Value &value) {
  // Another copy has written on, or the log is mostly of values that were replaced.
  if (!log || length != log->writes.size() || length > 2 * log->positions.size() + 8) {
    const llvm::ArrayRef<Member> current = all();
    *this = {};
    log = Arena::keep(Log());
    for (const Member &member : current)
      set(member.first, member.second);
  }
  llvm::SmallVector<size_t, 1> &positions = log->positions[Log::identityOf(key)];
  if (!positions.empty())
    log->writes[positions.back()]->replacedAt = length;
  positions.push_back(length++);
  log->writes.push_back(Arena::keep(Log::Write{{key, value}}));
  listed = nullptr;
}

llvm::ArrayRef<Members::Member> Members::all() const {
  if (empty())
    return {};
  if (!listed) {
    std::vector<Member> current;
    for (const Log::Write *write : llvm::ArrayRef(log->writes).take_front(length))
      if (write->replacedAt >= length)
        current.push_back(write->member);
    listed = Arena::keep(std::move(current));
  }
  return *listed;
}

} // namespace dcu
