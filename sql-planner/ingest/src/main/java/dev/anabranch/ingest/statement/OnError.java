package dev.anabranch.ingest.statement;

import dev.anabranch.storage.config.Options;

/** What a bad row discards: the whole statement, only that row, or its file. */
enum OnError {
  ABORT_STATEMENT,
  CONTINUE,
  SKIP_FILE;

  static OnError of(Options options) {
    return options.choice("ON_ERROR", OnError.class).orElse(ABORT_STATEMENT);
  }
}
