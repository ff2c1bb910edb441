package dev.anabranch.jdbc.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.anabranch.jdbc.tool.ToolSession;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A {@code COPY ... FROM stdin} of a script, and the lines of rows that follow it. */
record CopyBlock(String table, String columns, String options) {
  private static final Pattern START =
      Pattern.compile(
          "(?is)COPY\\s+(?<table>(?:\"[^\"]*\"|[^\\s(\"])+)\\s*(?<columns>\\(.*\\))?\\s*FROM\\s+STDIN\\b(?<options>[^;]*);\\s*");
  private static final Pattern ESCAPE =
      Pattern.compile("(?s)(?:\\\\(?:[0-7]{1,3}|x\\p{XDigit}{1,2}))+|\\\\.");
  private static final String END = "\\.";
  private static final int BATCH_ROWS = 50_000;
  private static final int BATCH_CHARACTERS = 16 << 20;

  static Optional<CopyBlock> startedBy(String statement) {
    Matcher copy = START.matcher(statement);
    return copy.matches()
        ? Optional.of(
            new CopyBlock(
                copy.group("table"),
                requireNonNullElse(copy.group("columns"), ""),
                copy.group("options").strip()))
        : Optional.empty();
  }

  /**
   * Loads all the rows or none, and reads to the end of the block either way. Returns their number.
   */
  long load(ScriptLines lines, ToolSession session, Cancellation cancellation) throws IOException {
    boolean own = session.session().autoCommit();
    Consumer<String> run =
        sql -> session.session().prepare(sql).get(0).execute(List.of(), cancellation);
    Rows rows = new Rows(lines);
    run.accept(own ? "BEGIN" : "SAVEPOINT copy_block");
    boolean loaded = false;
    try {
      long count = insert(rows, session, cancellation);
      loaded = true;
      run.accept(own ? "COMMIT" : "RELEASE copy_block");
      return count;
    } finally {
      if (!loaded) {
        run.accept(own ? "ROLLBACK" : "ROLLBACK TO copy_block");
        rows.skipRest();
      }
    }
  }

  private long insert(Rows rows, ToolSession session, Cancellation cancellation)
      throws IOException {
    if (!options.matches("(?i)(WITH)?\\s*(\\(\\s*FORMAT\\s+text\\s*\\))?")) {
      throw SqlState.NOT_SUPPORTED.error(
          "COPY FROM stdin is supported only in the text format, with no options. Load a file with COPY INTO.");
    }
    long count = 0;
    for (List<List<@Nullable Object>> batch = rows.next(); !batch.isEmpty(); batch = rows.next()) {
      String sql =
          "INSERT INTO %s %s OVERRIDING SYSTEM VALUE VALUES (?%s)"
              .formatted(table, columns, ", ?".repeat(batch.get(0).size() - 1));
      session.session().prepare(sql).get(0).executeBatch(batch, cancellation);
      count += batch.size();
    }
    return count;
  }

  private static final class Rows {
    private final ScriptLines lines;
    private boolean ended;
    private int width;

    Rows(ScriptLines lines) {
      this.lines = lines;
    }

    List<List<@Nullable Object>> next() throws IOException {
      List<List<@Nullable Object>> batch = new ArrayList<>();
      for (int size = 0; !ended && batch.size() < BATCH_ROWS && size < BATCH_CHARACTERS; ) {
        String line = nextLine();
        ended = line == null || line.equals(END);
        if (line == null) {
          throw SqlState.BAD_VALUE.error(
              "The script ends within the rows of a COPY, with no line %s. It may have been cut short.",
              END);
        } else if (!ended) {
          batch.add(valuesOf(line));
          size += line.length();
        }
      }
      return batch;
    }

    private @Nullable String nextLine() throws IOException {
      String line = lines.next();
      return line == null ? null : ScriptLines.withoutEnd(line);
    }

    private List<@Nullable Object> valuesOf(String line) {
      List<@Nullable Object> values = new ArrayList<>();
      for (String field : line.split("\t", -1)) {
        values.add(
            field.equals("\\N")
                ? null
                : field.indexOf('\\') < 0
                    ? field
                    : ESCAPE
                        .matcher(field)
                        .replaceAll(found -> Matcher.quoteReplacement(unescape(found.group()))));
      }
      width = width == 0 ? values.size() : width;
      if (values.size() != width) {
        throw SqlState.BAD_VALUE.error(
            "A row of a COPY has %d values, and the first has %d.", values.size(), width);
      }
      return values;
    }

    void skipRest() throws IOException {
      while (!ended) {
        String line = nextLine();
        ended = line == null || line.equals(END);
      }
    }
  }

  /** One escape, or a run of those that give bytes by their numbers. */
  private static String unescape(String escape) {
    char first = escape.charAt(1);
    if (escape.length() == 2 && (first < '0' || first > '7')) {
      int named = "bfnrtv".indexOf(first);
      return String.valueOf(named < 0 ? first : "\b\f\n\r\t\013".charAt(named));
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String number : escape.substring(1).split("\\\\", -1)) {
      bytes.write(
          number.startsWith("x")
              ? Integer.parseInt(number.substring(1), 16)
              : Integer.parseInt(number, 8));
    }
    return bytes.toString(UTF_8);
  }
}
