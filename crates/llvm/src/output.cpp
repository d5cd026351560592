// Two writers that the C interface lacks. output.rs declares the same functions.

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

extern "C" MemoryBuffer *rhipcc_write_bitcode(const Module *module) {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  WriteBitcodeToFile(*module, stream, /*ShouldPreserveUseListOrder=*/true);
  return MemoryBuffer::getMemBufferCopy(bytes).release();
}

// Takes over `source`. Gives the object file, or null; `log` gets the messages either way.
extern "C" MemoryBuffer *rhipcc_assemble(const TargetMachine *machine, MemoryBuffer *source, MemoryBuffer **log) {
  SmallString<0> bytes, messages;
  raw_svector_ostream stream(bytes), message_stream(messages);
  SourceMgr sources;
  sources.AddNewSourceBuffer(std::unique_ptr<MemoryBuffer>(source), SMLoc());
  auto print = [](const SMDiagnostic &message, void *to) { message.print(nullptr, *static_cast<raw_ostream *>(to), false); };
  sources.setDiagHandler(print, &message_stream);

  const Target &target = machine->getTarget();
  const Triple &triple = machine->getTargetTriple();
  const MCSubtargetInfo &subtarget = *machine->getMCSubtargetInfo();
  const MCTargetOptions &options = machine->Options.MCOptions;
  MCContext context(triple, machine->getMCAsmInfo(), machine->getMCRegisterInfo(), &subtarget, &sources, &options);
  context.setDiagnosticHandler([&](const SMDiagnostic &message, auto &&...) { print(message, &message_stream); });
  std::unique_ptr<MCObjectFileInfo> sections(target.createMCObjectFileInfo(context, /*PIC=*/true));
  context.setObjectFileInfo(sections.get());

  std::unique_ptr<MCAsmBackend> backend(target.createMCAsmBackend(subtarget, *machine->getMCRegisterInfo(), options));
  std::unique_ptr<MCObjectWriter> writer = backend->createObjectWriter(stream);
  std::unique_ptr<MCCodeEmitter> emitter(target.createMCCodeEmitter(*machine->getMCInstrInfo(), context));
  std::unique_ptr<MCStreamer> streamer(
      target.createMCObjectStreamer(triple, context, std::move(backend), std::move(writer), std::move(emitter), subtarget));
  std::unique_ptr<MCAsmParser> parser(createMCAsmParser(sources, context, *streamer, *machine->getMCAsmInfo()));
  std::unique_ptr<MCTargetAsmParser> syntax(target.createMCAsmParser(subtarget, *parser, *machine->getMCInstrInfo(), options));
  parser->setTargetParser(*syntax);
  bool failed = parser->Run(/*NoInitialTextSection=*/false) || context.hadError();
  *log = MemoryBuffer::getMemBufferCopy(messages).release();
  return failed ? nullptr : MemoryBuffer::getMemBufferCopy(bytes).release();
}
