#include "host/history.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_BYTES_LOADED = 256 << 10 };

static void unescape(char *text) {
  char *out = text;
  for (; *text; text++) {
    bool is_escape = text[0] == '\\' && (text[1] == 'n' || text[1] == '\\');
    text += is_escape;
    *out++ = (char)(is_escape && *text == 'n' ? '\n' : *text);
  }
  *out = '\0';
}

// libedit cannot step past an entry that is not text.
static void enter_lines(History *entries, char *text, size_t size, bool skips_first) {
  for (char *line = text, *end; (end = memchr(line, '\n', size - (size_t)(line - text)));
       line = end + 1) {
    *end = '\0';
    if (!*line || (skips_first && line == text) || mbstowcs(NULL, line, 0) == (size_t)-1) continue;
    unescape(line);
    history(entries, &(HistEvent){0}, H_ENTER, line);
  }
}

void history_load(History *entries, const char *path) {
  int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return;
  off_t size = lseek(file, 0, SEEK_END);
  off_t start = size > MOST_BYTES_LOADED ? size - MOST_BYTES_LOADED : 0;
  char *text = malloc(MOST_BYTES_LOADED);
  ssize_t length = text ? pread(file, text, MOST_BYTES_LOADED, start) : 0;
  if (length > 0) enter_lines(entries, text, (size_t)length, start > 0);
  free(text);
  close(file);
}

void history_append(const char *path, const char *entry) {
  int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0600);
  if (file < 0) return;
  char *line = malloc(2 * strlen(entry) + 1), *end = line;
  if (line) {
    for (; *entry; entry++) {
      if (*entry == '\n' || *entry == '\\') *end++ = '\\';
      *end++ = (char)(*entry == '\n' ? 'n' : *entry);
    }
    *end++ = '\n';
    __attribute__((unused)) ssize_t written = write(file, line, (size_t)(end - line));
  }
  free(line);
  close(file);
}
