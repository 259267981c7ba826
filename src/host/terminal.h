// The terminal on standard input while a line is edited: its keys, its modes and its signals.
#ifndef WICK_HOST_TERMINAL_H
#define WICK_HOST_TERMINAL_H

#include <histedit.h>
#include <stdbool.h>

// Between these two the terminal is the editor's. Afterwards it is exactly as it was.
void terminal_take(EditLine *editor, const char *prompt, bool has_escapes);
void terminal_give_back(void);

// libedit's reader of characters: 1, or 0 at the end of the input, or -1 after Ctrl-C.
int terminal_read(EditLine *editor, wchar_t *character);

// Whether Ctrl-C was pressed since the terminal was taken.
bool terminal_was_cancelled(void);

// The count of bytes that can be read at once.
int terminal_waiting(void);

#endif
