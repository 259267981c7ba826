#include "host/keys.h"

#include <stdbool.h>
#include <string.h>

#include "host/terminal.h"

// The character that has come right behind a key, as in a paste, or 0.
static wchar_t peek(EditLine *editor) {
  wchar_t next[2] = {0};
  if (terminal_waiting() > 0 && el_wgetc(editor, next) == 1) el_wpush(editor, next);
  return next[0];
}

// completer(the text before the cursor, what `peek` gave) gives a text to insert, and one to show.
static int call_completer(lua_State *L) {
  EditLine *editor = lua_touserdata(L, 2);
  wchar_t next = peek(editor);
  const LineInfo *line = el_line(editor);
  lua_settop(L, 1);
  lua_pushlstring(L, line->buffer, (size_t)(line->cursor - line->buffer));
  lua_pushinteger(L, next);
  lua_call(L, 2, 2);
  return 2;
}

static unsigned char complete(EditLine *editor, int key) {
  (void)key;
  lua_State *L = NULL;
  FILE *out = NULL;
  el_get(editor, EL_CLIENTDATA, &L);
  el_get(editor, EL_GETFP, 1, &out);
  int top = lua_gettop(L);
  lua_pushcfunction(L, call_completer);
  lua_pushvalue(L, COMPLETER);
  lua_pushlightuserdata(L, editor);
  bool ok = lua_pcall(L, 2, 2, 0) == LUA_OK && lua_isstring(L, -2);
  if (ok) el_insertstr(editor, lua_tostring(L, -2));
  if (ok && lua_isstring(L, -1)) {
    fputs(lua_tostring(L, -1), out);
    el_set(editor, EL_REFRESH);
  }
  lua_settop(L, top);
  return ok ? CC_REFRESH : CC_ERROR;
}

// Takes all up to the closing bracket as text, whatever keys it has in it.
static unsigned char paste(EditLine *editor, int key) {
  (void)key;
  static const wchar_t closing[] = L"\033[201~";
  const int n_closing = (int)wcslen(closing);
  wchar_t character, last_break = 0;
  while (el_wgetc(editor, &character) == 1) {
    bool is_break = character == L'\n' || character == L'\r';
    bool ends_pair = is_break && last_break && character != last_break;
    last_break = is_break && !ends_pair ? character : 0;
    if (!ends_pair) el_winsertstr(editor, (wchar_t[]){is_break ? L'\n' : character, 0});
    const LineInfoW *line = el_wline(editor);
    if (line->cursor - line->buffer >= n_closing &&
        wmemcmp(line->cursor - n_closing, closing, (size_t)n_closing) == 0) {
      el_deletestr(editor, n_closing);
      break;
    }
  }
  return CC_REFRESH;
}

static unsigned char break_line(EditLine *editor, int key) {
  (void)key;
  el_winsertstr(editor, L"\n");
  return CC_REFRESH;
}

static bool has_break(const wchar_t *from, const wchar_t *to) {
  return wmemchr(from, L'\n', (size_t)(to - from)) != NULL;
}

// A recalled entry has the cursor at its end, from where Up goes on through the history.
static unsigned char go_up(EditLine *editor, int key) {
  (void)key;
  const LineInfoW *line = el_wline(editor);
  bool is_inside = line->cursor < line->lastchar && has_break(line->buffer, line->cursor);
  el_wpush(editor, is_inside ? L"\030\020" : L"\020");
  return CC_NORM;
}

static unsigned char go_down(EditLine *editor, int key) {
  (void)key;
  const LineInfoW *line = el_wline(editor);
  el_wpush(editor, has_break(line->cursor, line->lastchar) ? L"\030\016" : L"\016");
  return CC_NORM;
}

// libedit's search takes the Escape that ends it, and would leave the rest of an arrow key as text.
static int read_key(EditLine *editor, wchar_t *character) {
  int count = terminal_read(editor, character);
  if (count != 1 || *character != L'\033' || terminal_waiting() == 0) return count;
  const LineInfoW *line = el_wline(editor);
  const wchar_t *last = line->lastchar;
  while (last > line->buffer && *--last != L'\n') continue;
  bool is_searching = line->lastchar - last > 4 && wmemcmp(last, L"\nbck", 4) == 0 &&
                      (last[4] == L':' || last[4] == L'?');
  if (is_searching) el_wpush(editor, L"\033");
  return count;
}

void bind_keys(EditLine *editor) {
  static const char *const bindings[][2] = {
      {"^I", "wick-complete"},
      {"\\e[200~", "wick-paste"},
      {"\\e^J", "wick-break-line"},
      {"\\e^M", "wick-break-line"},
      {"\\e[A", "wick-up"},
      {"\\eOA", "wick-up"},
      {"\\e[B", "wick-down"},
      {"\\eOB", "wick-down"},
      {"^X^P", "ed-prev-line"},
      {"^X^N", "ed-next-line"},
      {"^R", "em-inc-search-prev"},
      {"^W", "ed-delete-prev-word"},
      {"\\e[1~", "ed-move-to-beg"},
      {"\\e[4~", "ed-move-to-end"},
      {"\\e[3~", "ed-delete-next-char"},
      {"\\e[1;5D", "ed-prev-word"},
      {"\\e[1;5C", "em-next-word"},
      {"\\e[1;3D", "ed-prev-word"},
      {"\\e[1;3C", "em-next-word"},
      {"\\e[5~", "ed-search-prev-history"},
      {"\\e[6~", "ed-search-next-history"},
      {"\\e[2~", "ed-ignore"},
  };
  el_set(editor, EL_EDITOR, "emacs");
  el_wset(editor, EL_GETCFN, read_key);
  el_wset(editor, EL_ADDFN, L"wick-complete", L"Complete a name", complete);
  el_wset(editor, EL_ADDFN, L"wick-paste", L"Insert a bracketed paste", paste);
  el_wset(editor, EL_ADDFN, L"wick-break-line", L"Insert a line break", break_line);
  el_wset(editor, EL_ADDFN, L"wick-up", L"Go to the previous line or entry", go_up);
  el_wset(editor, EL_ADDFN, L"wick-down", L"Go to the next line or entry", go_down);
  for (size_t i = 0; i < sizeof bindings / sizeof *bindings; i++) {
    el_set(editor, EL_BIND, bindings[i][0], bindings[i][1], NULL);
  }
}
