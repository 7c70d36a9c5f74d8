#include "analysis/frontend/evaluate/memory/Value.h"

#include "llvm/ADT/DenseMap.h"

namespace dcu {

struct Members::Log {
  struct Write {
    const Member *member;
    /// The position of the next write of the same member.
    size_t replacedAt = SIZE_MAX;
  };

  std::vector<Write> writes;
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
  return after == written->second.begin() ? nullptr : &log->writes[after[-1]].member->second;
}

void Members::set(Key key, const Value &value) { share(*Scratch::keep(Member{key, value})); }

void Members::share(const Member &member) {
  // Another copy has written on, or the log is mostly of values that were replaced.
  if (!log || length != log->writes.size() || length > 2 * log->positions.size() + 8) {
    const llvm::ArrayRef<const Member *> current = all();
    *this = {};
    log = Scratch::keep(Log());
    for (const Member *kept : current)
      share(*kept);
  }
  llvm::SmallVector<size_t, 1> &positions = log->positions[Log::identityOf(member.first)];
  if (!positions.empty())
    log->writes[positions.back()].replacedAt = length;
  positions.push_back(length++);
  log->writes.push_back({&member});
  listed = nullptr;
}

llvm::ArrayRef<const Members::Member *> Members::all() const {
  if (empty())
    return {};
  if (!listed) {
    std::vector<const Member *> current;
    for (const Log::Write &write : llvm::ArrayRef(log->writes).take_front(length))
      if (write.replacedAt >= length)
        current.push_back(write.member);
    listed = Scratch::keep(std::move(current));
  }
  return *listed;
}

} // namespace dcu
