package dev.anabranch.sqllogic.corpus;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where the corpus records a habit of SQLite's that this dialect does not share. */
enum KnownDifference {
  TRIGGERS("Triggers are not supported", "droptrigger|createtrigger", "(?i)trigger", "42|0A"),
  OWN_SYNTAX(
      "REINDEX, REPLACE, an empty IN list and setting a column twice are SQLite's own syntax",
      "evidence",
      "REINDEX|REPLACE|IN \\(\\)|x=3, x=4",
      "42601"),
  AFTER_OWN_SYNTAX(
      "Reads what a statement in SQLite's own syntax would have written",
      "slt_lang_(replace|update)",
      "x, y FROM t1 WHERE x=[234]|count\\(\\*\\) FROM t1 WHERE x=[45]$",
      Failure.OTHER_ANSWER),
  MIXED_TYPES("Text or bytes are compared with integers", "evidence/in1", "'", "22018|42883"),
  DIVISION_BY_ZERO("Division by zero is an error, and NULL in SQLite", "random", "/", "22012"),
  AVERAGE_IN_A_CHOICE(
      "A CASE or COALESCE with an AVG in any arm is DOUBLE, so dividing it does not truncate",
      "random",
      "^(?=.*/).*(CASE|COALESCE|NULLIF).*AVG",
      Failure.OTHER_ANSWER);

  private final String explanation;
  private final Pattern file;
  private final Pattern sql;
  private final Pattern outcome;

  KnownDifference(String explanation, String file, String sql, String outcome) {
    this.explanation = explanation;
    this.file = Pattern.compile(file);
    this.sql = Pattern.compile(sql);
    this.outcome = Pattern.compile(outcome);
  }

  static Optional<String> explain(Failure failure) {
    return Arrays.stream(values())
        .filter(known -> known.covers(failure))
        .map(known -> known.explanation)
        .findFirst();
  }

  private boolean covers(Failure failure) {
    return file.matcher(failure.file()).find()
        && sql.matcher(failure.sql()).find()
        && outcome.matcher(failure.outcome()).lookingAt();
  }
}
