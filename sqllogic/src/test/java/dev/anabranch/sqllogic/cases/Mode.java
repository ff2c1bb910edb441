package dev.anabranch.sqllogic.cases;

/** The settings that every case runs under. None may change an answer. */
enum Mode {
  PLAIN(""),
  UNOPTIMIZED("&debug.optimizer=false"),
  UNPRUNED("&debug.pruning=false"),
  TINY_BATCHES("&debug.batch_rows=2&threads=3"),
  SPILLING("&debug.spill=true&debug.batch_rows=3"),
  /**
   * On a folder, through a new connection for each statement outside a transaction. Each close
   * flushes, and so does each commit of a connection that stays open.
   */
  REOPENED("&cache_size=0&debug.tail_commits=1");

  final String properties;

  Mode(String properties) {
    this.properties = properties;
  }
}
