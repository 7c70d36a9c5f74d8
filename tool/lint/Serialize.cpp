#include "tool/lint/Serialize.h"

#include "llvm/Support/xxhash.h"

#include <cstring>
#include <tuple>

namespace dcu {
namespace {

// A structured binding has to name every member, so a new field cannot be forgotten here.
#define DCU_FIELDS(Type, ...)                                                                      \
  template <typename T>                                                                            \
    requires std::is_same_v<std::remove_const_t<T>, Type>                                          \
  auto fields(T &value) {                                                                          \
    auto &[__VA_ARGS__] = value;                                                                   \
    return std::tie(__VA_ARGS__);                                                                  \
  }

DCU_FIELDS(Place, file, line, column, endLine, endColumn)
DCU_FIELDS(Note, place, message)
DCU_FIELDS(Edit, place, text)
DCU_FIELDS(Fix, message, edits)
DCU_FIELDS(Witness::value_type, name, number)
DCU_FIELDS(Experiment::Buffer, name, bytes, elementBytes, inferred)
DCU_FIELDS(Experiment::Argument, kind, name, integer, real, buffer, members)
DCU_FIELDS(Experiment, file, kernelKey, launchKey, grid, block, dynamicSharedBytes, arguments,
           buffers, operation, callPath, subjectBuffer, subjectName, isWrite, assumptions, obstacle)
DCU_FIELDS(Finding, check, severity, confidence, place, message, explanation, advice, kernel,
           witness, notes, fixes, launch, unlessLaunched, ifUnwaitedIn, experiment)
DCU_FIELDS(ExternalLaunch, kernelKey, encoded)
DCU_FIELDS(ExportedFunction, key, unwaitedWork)
DCU_FIELDS(FileReport, path, status, kernels, launches, lostLaunches, undecided, reasons, findings,
           exportedKernels, externalLaunches, exportedFunctions, launchedKernels, filesRead,
           filesAbsent)
DCU_FIELDS(CacheEntry, report, contents)
DCU_FIELDS(Target, name, vendor, wavefront, maxThreadsPerBlock, sharedBytesPerBlock, chosenByUser)
DCU_FIELDS(CompileOptions, target, flags, buildDirectory, sdkDirectory, cacheDirectory,
           usePrecompiledHeaders, keepTokens)
DCU_FIELDS(AnalysisRequest, path, compile, checks, foreignLaunches)

template <typename T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <typename T>
concept Optional = requires(T value) { value.has_value(); };
template <typename T>
concept Range = requires(T value) { value.begin(); };
template <typename T>
concept Resizable = requires(T value) { value.resize(0); };

struct Writer {
  std::string bytes;

  template <typename T> void write(const T &value) {
    if constexpr (Scalar<T>) {
      bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      write(value.size());
      bytes += value;
    } else if constexpr (Optional<T>) {
      write(value.has_value());
      if (value)
        write(*value);
    } else if constexpr (Range<T>) {
      write(value.size());
      for (const auto &element : value)
        write(element);
    } else {
      std::apply([this](const auto &...field) { (this->write(field), ...); }, fields(value));
    }
  }
};

struct Reader {
  llvm::StringRef bytes;
  bool intact = true;

  llvm::StringRef take(size_t count) {
    intact &= count <= bytes.size();
    const llvm::StringRef taken = bytes.take_front(count);
    bytes = bytes.substr(count);
    return taken;
  }

  size_t readSize() {
    size_t size = 0;
    read(size);
    intact &= size <= bytes.size();
    return intact ? size : 0;
  }

  template <typename T> void read(T &value) {
    if constexpr (Scalar<T>) {
      const llvm::StringRef taken = take(sizeof value);
      std::memcpy(&value, taken.data(), taken.size());
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = take(readSize());
    } else if constexpr (Optional<T>) {
      bool present = false;
      read(present);
      if (present)
        read(value.emplace());
    } else if constexpr (Range<T>) {
      [[maybe_unused]] const size_t size = readSize();
      if constexpr (Resizable<T>)
        value.resize(size);
      for (auto &element : value)
        read(element);
    } else {
      std::apply([this](auto &...field) { (this->read(field), ...); }, fields(value));
    }
  }
};

/// The value, then a checksum of it.
template <typename T> std::string seal(const T &value) {
  Writer writer;
  writer.write(value);
  writer.write(llvm::xxh3_64bits(writer.bytes));
  return std::move(writer.bytes);
}

template <typename T> bool unseal(llvm::StringRef bytes, T &value) {
  uint64_t checksum = 0;
  if (bytes.size() < sizeof checksum)
    return false;
  Reader{bytes.take_back(sizeof checksum)}.read(checksum);
  Reader reader{bytes.drop_back(sizeof checksum)};
  if (checksum != llvm::xxh3_64bits(reader.bytes))
    return false;
  reader.read(value);
  return reader.intact && reader.bytes.empty();
}

} // namespace

std::string serialize(const AnalysisRequest &request) { return seal(request); }
std::string serialize(const CacheEntry &entry) { return seal(entry); }
std::string serialize(const FileReport &report) { return seal(report); }

bool deserialize(llvm::StringRef bytes, CacheEntry &entry) { return unseal(bytes, entry); }
bool deserialize(llvm::StringRef bytes, FileReport &report) { return unseal(bytes, report); }

} // namespace dcu
