#include "analysis/frontend/parse/GpuSource.h"
#include "analysis/frontend/parse/SourceText.h"
#include "analysis/frontend/parse/Spelling.h"
#include "test/parse/Project.h"

#include <filesystem>
#include <random>

namespace dcu::test {
namespace {

using namespace std::string_literals;
using Text = Project;

constexpr const char *Program = "__global__ void k(int *p) { p[threadIdx.x] = 1; }\n"
                                "void run(int *p) { k<<<1, 64>>>(p); }\n";

SourceText decoded(const std::string &bytes) { return llvm::cantFail(decodeSource(bytes)); }
std::string respelled(const std::string &text) { return respellForClang({text}); }

TEST_F(Text, DecodesEachEncoding) {
  EXPECT_EQ(decoded("\xEF\xBB\xBFint a;").text, "int a;");
  EXPECT_EQ(decoded("\xFF\xFE/\0/\0\x2D\x4E"s).text, "//中");
  EXPECT_EQ(decoded("\xFE\xFF\0/\0/\x4E\x2D"s).text, "//中");
  EXPECT_EQ(decoded("i\0n\0t\0"s).text, "int");
  EXPECT_EQ(decoded("// \xD6\xD0\xCE\xC4\r\n").text, "// 中文\r\n");
  EXPECT_EQ(decoded("// caf\xE9 noir").text, "// café noir");
  EXPECT_EQ(decoded("// M\xFCller, Gr\xF6\xDFt, \xE0 la").text, "// Müller, Größt, à la");
  EXPECT_TRUE(has(decoded(std::string(9000, ' ') + "a *= 2; // \xB3\xCB\n").text, "// 乘\n"));
}

TEST_F(Text, EncodesWhateverItDecodedBackToTheSameBytes) {
  const Strings pieces = {"int a;",   "\n",       "\r\n", " ",  "\\",
                          "\xD6\xD0", "\xD5\x5C", "\xE9", "中", "\x81\x30\x81\x30"};
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): repeatable on purpose.
  for (int round = 0; round < 500; ++round) {
    std::string bytes = round % 5 == 0 ? "\xEF\xBB\xBF" : "";
    for (size_t count = random() % 6; count > 0; --count)
      bytes += pieces[random() % pieces.size()];
    EXPECT_EQ(llvm::cantFail(encodeSource(decoded(bytes))), bytes);
  }
  for (const std::string &bytes : {"\xFF\xFE/\0\x3D\xD8\0\xDE"s, "\xFE\xFF\0/\x4E\x2D"s, "\0i\0f"s})
    EXPECT_EQ(llvm::cantFail(encodeSource(decoded(bytes))), bytes);
  EXPECT_TRUE(llvm::errorToBool(encodeSource({"中", Encoding::Latin1}).takeError()));
}

TEST_F(Text, ReadsTheSameProgramInEveryEncoding) {
  const std::string expected = parse("plain.hip", Program).hostCode;
  for (const Encoding encoding :
       {Encoding::Utf8, Encoding::Utf16Little, Encoding::Utf16Big, Encoding::Gb18030}) {
    const SourceText source{"// 向量加法\r\n"s + Program, encoding, encoding != Encoding::Gb18030};
    write("核 函数/k.h", llvm::cantFail(encodeSource(source)));
    EXPECT_EQ(parse("核 函数/A.CU", "#include \"k.h\"\n").hostCode, expected);
  }
}

TEST_F(Text, ASecondByteThatIsABackslashDoesNotContinueAComment) {
  expectClean("gbk.hip", "// \xD5\x5C\n"s + Program, 1);
  expectClean("broken-gbk.hip", "/* \xD6 */ // \xD5\x5C\r\n"s + Program, 1);
}

TEST_F(Text, JoinsSplitChevronsAndMovesNothingElse) {
  EXPECT_EQ(respelled("k << <a, b >> > (p);"), "k <<< a, b >>>  (p);");
  EXPECT_EQ(respelled("k< < <(n >> 1), f<int>()> > >(p);"), "k<<<  (n >> 1), f<int>()>>>  (p);");
  EXPECT_EQ(respelled("k<<<a, size<T>>> >(p);"), "k<<<a, size<T>>>> (p);");
  const std::string untouched = "friend S &operator<< <T>(S &, V<V<V<T>> >);";
  EXPECT_EQ(respelled(untouched), untouched);
  expectClean("a.cu", "__global__ void k() {}\nvoid f() { k << <1, 64 >> > (); }\x1A", 1);
}

TEST_F(Text, SaysInOneLineWhyAFileCannotBeRead) {
  EXPECT_TRUE(has(parse("absent.hip").failure, "No such file"));
  EXPECT_TRUE(has(parse("a.hip", "\177ELF\2\1\0\0\0\0\0\0"s).failure, "binary"));
  EXPECT_TRUE(has(parse(".git").failure, "not a regular file"));
  std::filesystem::resize_file(write("large.hip", ""), MaxSourceBytes + 1);
  EXPECT_TRUE(has(parse("large.hip").failure, "limit of 64 MiB"));
  const std::string deep = "int a = " + std::string(300, '(') + "1" + std::string(300, ')') + ";";
  EXPECT_TRUE(has(parse("deep.hip", deep).failure, "limit of 256"));
  EXPECT_TRUE(has(parse("self.hip", "#include \"self.hip\"\n").failure, "limit of 200"));
  expectClean("empty.hip", "", 0);
}

TEST_F(Text, PicksGpuFilesOutOfAFolder) {
  EXPECT_TRUE(looksLikeGpuCode(write("a.CU", "")));
  EXPECT_TRUE(looksLikeGpuCode(write("b.cpp", Program)));
  EXPECT_TRUE(looksLikeGpuCode(write("c.h", "inline void f() { k << <1, 2 >> > (); }")));
  EXPECT_FALSE(looksLikeGpuCode(write("d.cpp", "// <<<<<<< ours\nint a = 1 << 2 >> (1);")));
  EXPECT_FALSE(looksLikeGpuCode(write("e.md", Program)));
}

TEST_F(Text, TellsTheDialectByTheTextBeforeTheExtension) {
  EXPECT_EQ(guessDialect("a.cu", "hipMalloc(&p, 4);"), Dialect::Hip);
  EXPECT_EQ(guessDialect("a.cpp", "#include <cuda_runtime.h>"), Dialect::Cuda);
  EXPECT_EQ(guessDialect("a.cu", "int chipCount;"), Dialect::Cuda);
  write("common.h", "#include <hip/hip_runtime.h>");
  EXPECT_EQ(guessDialect(pathOf("a.cu"), "#include \"common.h\""), Dialect::Hip);
}

} // namespace
} // namespace dcu::test
