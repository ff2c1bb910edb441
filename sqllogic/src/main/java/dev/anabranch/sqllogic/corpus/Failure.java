package dev.anabranch.sqllogic.corpus;

/**
 * A query or statement that did not do what the corpus expects.
 *
 * @param outcome a SQLSTATE and its message, or what happened instead
 */
record Failure(String file, String sql, boolean isQuery, String outcome) {
  static final String OTHER_ANSWER = "another answer";
}
