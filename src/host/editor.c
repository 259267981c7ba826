#include "host/editor.h"

#include <lauxlib.h>
#include <limits.h>
#include <locale.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "host/history.h"
#include "host/keys.h"
#include "host/terminal.h"

// It lasts as long as the process.
static struct {
  EditLine *line;
  History *entries;
  FILE *out;
  locale_t locale; // only the editor runs in it, so the user's code keeps the C locale
  bool has_escapes;
  const char *prompt;
} editor;

static const char *give_prompt(EditLine *line) {
  (void)line;
  return editor.prompt;
}

// The prompts stay out of an output that has been redirected.
static FILE *open_screen(void) {
  const char *name = isatty(STDOUT_FILENO) ? NULL : ttyname(STDIN_FILENO);
  FILE *screen = name ? fopen(name, "we") : NULL;
  return screen ? screen : stdout;
}

static void configure(const char *history_path) {
  history(editor.entries, &(HistEvent){0}, H_SETSIZE, INT_MAX);
  history(editor.entries, &(HistEvent){0}, H_SETUNIQUE, 1);
  if (history_path) history_load(editor.entries, history_path);
  el_set(editor.line, EL_HIST, history, editor.entries);
  el_set(editor.line, EL_PROMPT, give_prompt);
  bind_keys(editor.line);
  el_source(editor.line, NULL);
}

// open_editor(has_escapes, history_path)
static int open_editor(lua_State *L) {
  editor.has_escapes = lua_toboolean(L, 1);
  const char *history_path = luaL_optstring(L, 2, NULL);
  editor.out = open_screen();
  editor.locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
  locale_t usual = uselocale(editor.locale);
  struct termios modes;
  tcgetattr(STDIN_FILENO, &modes);
  editor.line = el_init("wick", stdin, editor.out, stderr);
  tcsetattr(STDIN_FILENO, TCSADRAIN, &modes);
  editor.entries = history_init();
  bool ok = editor.line && editor.entries;
  if (ok) configure(history_path);
  uselocale(usual);
  return ok ? 0 : luaL_error(L, "not enough memory for the line editor");
}

// edit_line(prompt, completer) gives the line, or false after Ctrl-C, or nil at the input's end.
static int edit_line(lua_State *L) {
  editor.prompt = luaL_checkstring(L, 1);
  luaL_checktype(L, COMPLETER, LUA_TFUNCTION);
  fflush(stdout);
  locale_t usual = uselocale(editor.locale);
  el_set(editor.line, EL_CLIENTDATA, L);
  terminal_take(editor.line, editor.prompt, editor.has_escapes);
  const char *text = el_gets(editor.line, &(int){0});
  bool was_cancelled = terminal_was_cancelled();
  if (was_cancelled && editor.has_escapes) fputs("^C\033[J", editor.out);
  if (was_cancelled || !text) fputc('\n', editor.out);
  terminal_give_back();
  uselocale(usual);
  if (was_cancelled) {
    lua_pushboolean(L, false);
  } else if (text) {
    size_t length = strlen(text);
    lua_pushlstring(L, text, length - (length > 0 && text[length - 1] == '\n'));
  } else {
    lua_pushnil(L);
  }
  return 1;
}

// remember(entry, history_path)
static int remember(lua_State *L) {
  const char *entry = luaL_checkstring(L, 1), *history_path = luaL_optstring(L, 2, NULL);
  bool is_new = history(editor.entries, &(HistEvent){0}, H_ENTER, entry) > 0;
  if (is_new && history_path) history_append(history_path, entry);
  return 0;
}

void add_editor_functions(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"open_editor", open_editor}, {"edit_line", edit_line}, {"remember", remember}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
