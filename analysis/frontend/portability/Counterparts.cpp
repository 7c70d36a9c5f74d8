#include "analysis/frontend/portability/Counterparts.h"

#include "analysis/frontend/evaluate/source/NameTable.h"

#include "llvm/Support/GlobPattern.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral Matrices = "rocWMMA, or __builtin_hcu_mmac_* on a DCU that has it";
constexpr llvm::StringLiteral PlainCopy = "plain loads and stores, then __syncthreads()";
constexpr llvm::StringLiteral PlainAccess =
    "a plain access, or __builtin_nontemporal_load and _store";
constexpr llvm::StringLiteral PlainCode = "the same in C++";
constexpr llvm::StringLiteral Shuffles = "a loop of __shfl_xor, or hipcub::WarpReduce";
constexpr llvm::StringLiteral SeparateLaunch = "a second launch from the host";

constexpr Library Libraries[] = {
    {"cublasLt.h", "cuBLASLt", "hipBLASLt"},
    {"cublas{,_v2,_api,Xt}.h", "cuBLAS", "hipBLAS, rocBLAS"},
    {"cufft{,Xt,w}.h", "cuFFT", "hipFFT, rocFFT"},
    {"curand{,_kernel}.h", "cuRAND", "hipRAND, rocRAND"},
    {"cusparse{,_v2,Lt}.h", "cuSPARSE", "hipSPARSE, rocSPARSE"},
    {"cusolver{Dn,Sp,Rf}*.h", "cuSOLVER", "hipSOLVER, rocSOLVER"},
    {"cudnn{,_frontend}.h", "cuDNN", "MIOpen"},
    {"nccl.h", "NCCL", "RCCL"},
    {"cub/*", "CUB", "hipCUB, rocPRIM"},
    {"thrust/*", "Thrust", "rocThrust"},
    {"{nvToolsExt*.h,nvtx3/*}", "NVTX", "ROCTX"},
    {"nvrtc.h", "NVRTC", "hipRTC"},
    {"nvml.h", "NVML", "ROCm SMI"},
    {"mma.h", "WMMA", "rocWMMA"},
    {"{cutlass,cute}/*", "CUTLASS", "Composable Kernel"},
    {"cuda/{std/*,atomic,barrier,pipeline,functional}", "libcu++", "libhipcxx"},
    {"npp{,i*,s*,defs}.h", "NPP", ""},
    {"nvjpeg.h", "nvJPEG", ""},
    {"NvInfer*.h", "TensorRT", "MIGraphX"},
};

/// The patterns are compiled for each question, so most headers are ruled out by their start.
bool matches(llvm::StringRef glob, llvm::StringRef header) {
  return header.starts_with(glob.take_front(glob.find_first_of("{*"))) &&
         llvm::cantFail(llvm::GlobPattern::create(glob, /*MaxSubPatterns=*/16)).match(header);
}

} // namespace

llvm::StringRef replacementOfAssembly(llvm::StringRef assembly) {
  static const NameTable<llvm::StringRef> Instructions{
      {"mma wmma wgmma ldmatrix stmatrix", Matrices},
      {"cp mbarrier", PlainCopy},
      {"ld ldu st prefetch", PlainAccess},
      {"bar barrier", "__syncthreads()"},
      {"membar fence", "__threadfence()"},
      {"shfl", "__shfl"},
      {"vote", "__ballot"},
      {"atom red", "atomicAdd and the other atomic functions"},
      {"bfe", "__bitextract_u32"},
      {"bfi", "__bitinsert_u32"},
      {"prmt", "__byte_perm"},
      {"tanh ex2 lg2 rcp rsqrt sqrt sin cos", "the function of the maths library"},
      {"trap exit", "__builtin_trap()"}};
  constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> Registers[] = {
      {"%laneid", "__lane_id()"},
      {"%lanemask_", "__lanemask_lt()"},
      {"%smid", "__smid()"},
      {"%clock", "clock64()"},
      {"%globaltimer", "wall_clock64()"}};
  const llvm::StringRef instruction = assembly.take_until(
      [](char letter) { return letter == ' ' || letter == ';' || letter == '\\'; });
  // AMD's instructions are words with underscores, and a host's have no dots.
  if (!instruction.contains('.') && !Instructions.find(instruction))
    return "";
  for (const auto &[name, replacement] : Registers)
    if (assembly.contains(name))
      return replacement;
  const llvm::StringRef *known = Instructions.find(instruction.split('.').first);
  return known ? *known : PlainCode;
}

llvm::StringRef replacementOfName(llvm::StringRef name, bool isCuda) {
  static const NameTable<llvm::StringRef> Missing{
      {"__pipeline_{memcpy_async,commit,wait_prior} __mbarrier_{init,arrive,test_wait}", PlainCopy},
      {"__v{absdiffs,absdiffu,add,addss,addus,avgs,avgu,cmpeq,cmpne,cmpges,cmpgeu,cmpgts,cmpgtu,"
       "cmples,cmpleu,cmplts,cmpltu,maxs,maxu,mins,minu,sads,sadu,seteq,setne,sub,subss,subus}{2,"
       "4}",
       "the same arithmetic on each part of the word"},
      {"__dp4a __dp2a_{lo,hi}", "__builtin_amdgcn_sdot4, or a sum of products"},
      {"__nanosleep", "__builtin_amdgcn_s_sleep"},
      {"__trap __brkpt", "__builtin_trap()"},
      {"__cvta_generic_to_{shared,global} __is{Shared,Global}", "the pointer itself"},
      {"atomic{Add,Sub,Exch,Min,Max,And,Or,Xor,Inc,Dec,CAS}_block", "the function without _block"},
      {"__nv_atomic_{load,store,exchange,compare_exchange}{,_n} "
       "__nv_atomic_fetch_{add,sub,and,or,xor,min,max}",
       "__hip_atomic_fetch_add and its kin"},
      {"__st{wb,cg,cs,wt}", PlainAccess},
      {"cudaGridDependencySynchronize cudaTriggerProgrammaticLaunchCompletion this_cluster",
       SeparateLaunch},
      {"__{f,d}{add,sub,mul,div,rcp,sqrt}_r{d,u,z} __fma{,f}_r{d,u,z}",
       "the _rn form, or -DOCML_BASIC_ROUNDED_OPERATIONS"}};
  static const NameTable<llvm::StringRef> Late{
      {"wmma", Matrices},
      {"memcpy_async", PlainCopy},
      {"__syncwarp", "__builtin_amdgcn_wave_barrier()"},
      {"__ld{ca,cg,cs,cv,lu}", PlainAccess},
      {"__reduce_{add,min,max,and,or,xor}_sync {labeled,binary}_partition "
       "cooperative_groups::{reduce,inclusive_scan,exclusive_scan}",
       Shuffles}};
  const llvm::StringRef *known = Missing.find(name);
  known = known || !isCuda ? known : Late.find(name);
  return known ? *known : "";
}

llvm::StringRef replacementOfHeader(llvm::StringRef header) {
  static const NameTable<llvm::StringRef> Headers{
      {"mma.h", Matrices},
      {"cuda/{barrier,pipeline} cuda_{pipeline,pipeline_primitives,awbarrier}.h "
       "cooperative_groups/memcpy_async.h",
       PlainCopy},
      {"cooperative_groups/{reduce,scan}.h", Shuffles},
      {"cuda/atomic cuda/std/atomic", "__hip_atomic_fetch_add and its kin"},
      {"cuda/ptx", PlainCode}};
  if (const llvm::StringRef *known = Headers.find(header))
    return *known;
  // Code for these has to be written anew.
  const Library *library = libraryOf(header);
  if (!library || !llvm::is_contained<llvm::StringRef>(
                      {"CUTLASS", "NVML", "NPP", "nvJPEG", "TensorRT", "libcu++"}, library->name))
    return "";
  return library->counterpart.empty() ? "kernels of your own"
                                      : llvm::StringRef(library->counterpart);
}

const Library *libraryOf(llvm::StringRef header) {
  const auto *found = llvm::find_if(
      Libraries, [&](const Library &library) { return matches(library.headers, header); });
  return found == std::end(Libraries) ? nullptr : found;
}

} // namespace dcu
