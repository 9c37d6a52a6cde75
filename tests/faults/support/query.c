// query DATABASE SQL: prints the first column of each row.

#include <stdio.h>

// Declared here, because the build keeps SQLite's library and not its header.
int sqlite3_open(const char *file, void **db);
int sqlite3_busy_timeout(void *db, int milliseconds);
int sqlite3_exec(void *db, const char *sql, int (*row)(void *, int, char **, char **), void *context, char **error);
const char *sqlite3_errmsg(void *db);

static int print(void *context, int count, char **values, char **names) {
  return puts(values[0] ? values[0] : "NULL") < 0;
}

int main(int count, char **arguments) {
  void *db;
  if (sqlite3_open(arguments[1], &db) || sqlite3_busy_timeout(db, 30000) ||
      sqlite3_exec(db, arguments[2], print, NULL, NULL)) {
    fprintf(stderr, "%s\n", sqlite3_errmsg(db));
    return 1;
  }
}
