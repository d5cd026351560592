// Leaves work that cannot go on, by a long jump. recovery.rs declares the same functions.

#include <llvm/Support/ErrorHandling.h>

#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <pthread.h>
#include <unistd.h>

namespace {

// The first use of a `thread_local` in a shared library allocates, which a signal handler must not do.
pthread_key_t attempt_key;

struct Attempt {
  sigjmp_buf exit;
  char *reason;
  size_t reason_size;
};

Attempt *running() { return static_cast<Attempt *>(pthread_getspecific(attempt_key)); }

void on_fatal_error(void *, const char *reason, bool) {
  if (Attempt *attempt = running()) {
    snprintf(attempt->reason, attempt->reason_size, "%s", reason);
    siglongjmp(attempt->exit, -1);
  }
  fprintf(stderr, "LLVM error: %s\n", reason);
}

void prepare() {
  static std::once_flag once;
  std::call_once(once, [] {
    pthread_key_create(&attempt_key, nullptr);
    llvm::install_fatal_error_handler(on_fatal_error);
  });
}

struct Trap {
  int signal;
  // Ours is the program's handler, or one that the program's handler passes signals on to.
  bool is_set;
  struct sigaction before;
} traps[] = {{SIGSEGV}, {SIGBUS}, {SIGILL}, {SIGFPE}, {SIGABRT}};

std::mutex traps_lock;
size_t trap_users;

void on_signal(int signal, siginfo_t *info, void *context) {
  bool is_fault = info->si_code > 0, is_raised = info->si_code == SI_TKILL && info->si_pid == getpid();
  if (Attempt *attempt = running(); attempt && (is_fault || is_raised))
    siglongjmp(attempt->exit, signal);

  Trap *trap = traps;
  while (trap->signal != signal)
    ++trap;
  const struct sigaction &before = trap->before;
  if (before.sa_handler == SIG_DFL || (before.sa_handler == SIG_IGN && is_fault)) {
    sigaction(signal, &before, nullptr);
    // A fault comes again by itself.
    if (!is_fault)
      raise(signal);
  } else if (before.sa_handler != SIG_IGN) {
    before.sa_flags & SA_SIGINFO ? before.sa_sigaction(signal, info, context) : before.sa_handler(signal);
  }
}

} // namespace

// 0 if `work` returns, -1 after a fatal error, whose text is then in `reason`, or else the number of a signal.
extern "C" int rhipcc_attempt(void (*work)(void *), void *argument, char *reason, size_t reason_size) {
  prepare();
  Attempt attempt{{}, reason, reason_size}, *const outer = running();
  int ending = sigsetjmp(attempt.exit, false);
  if (ending == 0) {
    pthread_setspecific(attempt_key, &attempt);
    work(argument);
  }
  pthread_setspecific(attempt_key, outer);
  return ending;
}

extern "C" void rhipcc_set_traps() {
  prepare();
  std::lock_guard guard(traps_lock);
  ++trap_users;
  struct sigaction ours = {};
  ours.sa_sigaction = on_signal;
  // The jump out of the handler would leave the signal blocked.
  ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (Trap &trap : traps)
    trap.is_set = trap.is_set || sigaction(trap.signal, &ours, &trap.before) == 0;
}

extern "C" void rhipcc_clear_traps() {
  std::lock_guard guard(traps_lock);
  if (--trap_users > 0)
    return;
  for (Trap &trap : traps) {
    // A handler that came meanwhile may pass signals on to ours, so setting ours over it would make a loop.
    struct sigaction now;
    if (sigaction(trap.signal, nullptr, &now) == 0 && now.sa_sigaction == on_signal)
      trap.is_set = sigaction(trap.signal, &trap.before, nullptr) != 0;
  }
}
