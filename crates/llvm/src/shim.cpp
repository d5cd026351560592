// The parts of LLVM that have no C interface. shim.rs declares the same functions and structs.

#include <llvm/ADT/SmallString.h>
#include <llvm/FileCheck/FileCheck.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

struct Text {
  const char *data;
  size_t length;
  operator StringRef() const { return {data, length}; }
};

struct Texts {
  const Text *data;
  size_t length;
  operator std::vector<StringRef>() const { return {data, data + length}; }
};

struct Request {
  Text checks_name, checks, input_name, input;
  Texts prefixes, comment_prefixes, forbidden, definitions;
  bool strict_whitespace, full_lines, ignore_case, scoped_variables, allow_unused_prefixes, overlapping_dag;
};

// 0 is a match, 1 a mismatch and 2 a fault in the checks. `line` is where in the input the first mismatch is.
extern "C" int rhipcc_file_check(const Request *given, unsigned *line) {
  FileCheckRequest request;
  request.CheckPrefixes = given->prefixes;
  request.CommentPrefixes = given->comment_prefixes;
  request.ImplicitCheckNot = given->forbidden;
  request.GlobalDefines = given->definitions;
  request.NoCanonicalizeWhiteSpace = given->strict_whitespace;
  request.MatchFullLines = given->full_lines;
  request.IgnoreCase = given->ignore_case;
  request.EnableVarScope = given->scoped_variables;
  request.AllowUnusedPrefixes = given->allow_unused_prefixes;
  request.AllowDeprecatedDagOverlap = given->overlapping_dag;

  FileCheck checker(request);
  SourceMgr sources;
  auto load = [&](Text name, Text text, SmallVectorImpl<char> &storage) {
    StringRef canonical = checker.CanonicalizeFile(*MemoryBuffer::getMemBufferCopy(text), storage);
    sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(canonical, name), SMLoc());
    return canonical;
  };
  SmallString<0> checks, input;
  if (!checker.ValidateCheckPrefixes() || checker.readCheckFile(sources, load(given->checks_name, given->checks, checks)))
    return 2;
  std::vector<FileCheckDiag> events;
  if (checker.checkInput(sources, load(given->input_name, given->input, input), &events))
    return 0;
  *line = events.empty() ? 1 : events.front().InputStartLine;
  return 1;
}

// LLVM itself only warns of a processor or a feature that it does not know.
extern "C" bool rhipcc_amdgpu_knows(Text name, bool is_feature) {
  Triple triple("amdgcn");
  std::string error;
  std::unique_ptr<MCSubtargetInfo> info(TargetRegistry::lookupTarget(triple, error)->createMCSubtargetInfo(triple, "", ""));
  auto is_named = [&](const SubtargetFeatureKV &feature) { return StringRef(name) == feature.Key; };
  return is_feature ? any_of(info->getAllProcessorFeatures(), is_named) : info->isCPUStringValid(name);
}
