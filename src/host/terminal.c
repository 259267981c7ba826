// libedit's own signal handlers pass a signal on to the whole process group, so they are not used.
#include "host/terminal.h"

#include <ctype.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static const int signals[] = {SIGINT, SIGWINCH, SIGTSTP, SIGTERM, SIGHUP, SIGQUIT};
enum { FIRST_STOPPING = 2, N_SIGNALS = sizeof signals / sizeof *signals };

static struct {
  EditLine *editor;
  const char *prompt;
  bool has_escapes;
  struct termios modes;
  struct sigaction actions[N_SIGNALS];
  sigset_t mask;
  atomic_bool has_come[NSIG];
  int typed_ahead; // the unread bytes that came before the terminal was taken
} terminal;

static void note_signal(int signal) { terminal.has_come[signal] = true; }

static void send(const char *escape) {
  FILE *out = NULL;
  el_get(terminal.editor, EL_GETFP, 1, &out);
  if (terminal.has_escapes) fputs(escape, out);
  fflush(out);
}

int terminal_waiting(void) {
  int count = 0;
  ioctl(STDIN_FILENO, FIONREAD, &count);
  return count;
}

// The signals are blocked except while a key is awaited.
void terminal_take(EditLine *editor, const char *prompt, bool has_escapes) {
  terminal.editor = editor;
  terminal.prompt = prompt;
  terminal.has_escapes = has_escapes;
  terminal.has_come[SIGINT] = false;
  sigset_t blocked;
  sigemptyset(&blocked);
  for (int i = 0; i < N_SIGNALS; i++) sigaddset(&blocked, signals[i]);
  pthread_sigmask(SIG_BLOCK, &blocked, &terminal.mask);
  for (int i = 0; i < N_SIGNALS; i++) {
    sigaction(signals[i], &(struct sigaction){.sa_handler = note_signal}, &terminal.actions[i]);
  }
  tcgetattr(STDIN_FILENO, &terminal.modes);
  el_set(editor, EL_PREP_TERM, 1);
  terminal.typed_ahead = terminal_waiting();
  send("\033[?2004h"); // pastes come in brackets
}

void terminal_give_back(void) {
  send("\033[?2004l\r"); // the return sets the driver's count of columns right, for tabs
  el_set(terminal.editor, EL_PREP_TERM, 0);
  tcsetattr(STDIN_FILENO, TCSADRAIN, &terminal.modes);
  for (int i = 0; i < N_SIGNALS; i++) sigaction(signals[i], &terminal.actions[i], NULL);
  pthread_sigmask(SIG_SETMASK, &terminal.mask, NULL);
}

bool terminal_was_cancelled(void) { return terminal.has_come[SIGINT]; }

static void redraw(void) {
  el_resize(terminal.editor);
  send("\r\033[J");
  el_set(terminal.editor, EL_REFRESH);
}

// The terminal has wrapped the line anew, to its new width.
static void redraw_resized(void) {
  struct winsize size = {0};
  ioctl(STDIN_FILENO, TIOCGWINSZ, &size);
  const LineInfoW *line = el_wline(terminal.editor);
  int column = (int)strlen(terminal.prompt);
  for (const wchar_t *at = line->buffer; at < line->cursor; at++) {
    column += wcwidth(*at) > 0 ? wcwidth(*at) : 0;
    if (*at != L'\n' && (size.ws_col == 0 || column < size.ws_col)) continue;
    column = 0;
    send("\033[A");
  }
  redraw();
}

// Lets a signal stop or end the process, and draws the line again if it goes on.
static void yield_to(int signal) {
  terminal_give_back();
  raise(signal);
  terminal_take(terminal.editor, terminal.prompt, terminal.has_escapes);
  redraw();
}

// Gives false after Ctrl-C.
static bool await_input(void) {
  struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  do {
    if (terminal_was_cancelled()) return false;
    if (atomic_exchange(&terminal.has_come[SIGWINCH], false)) redraw_resized();
    for (int i = FIRST_STOPPING; i < N_SIGNALS; i++) {
      if (atomic_exchange(&terminal.has_come[signals[i]], false)) yield_to(signals[i]);
    }
  } while (ppoll(&input, 1, NULL, &terminal.mask) < 0);
  return true;
}

// One byte at a time, which leaves the rest of the input to the user's io.read.
int terminal_read(EditLine *editor, wchar_t *character) {
  (void)editor;
  mbstate_t state = {0};
  for (;;) {
    char byte;
    if (!await_input()) return -1;
    if (read(STDIN_FILENO, &byte, 1) != 1) return 0;
    if (terminal.typed_ahead > 0) {
      terminal.typed_ahead--;
      if (byte == '\0') byte = CTRL('D'); // which is how Linux keeps it in a line
    }
    if (isascii(byte)) state = (mbstate_t){0}; // a broken sequence is dropped
    size_t length = mbrtowc(character, &byte, 1, &state);
    if (length == (size_t)-1) state = (mbstate_t){0};
    if (length <= 1) return 1;
  }
}
