package dev.anabranch.sqllogic.cases;

import dev.anabranch.sqllogic.cases.Case.Failure;
import dev.anabranch.sqllogic.cases.Case.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a {@code .cases} file. The README beside those files gives the format. */
final class CaseFile {
  private static final Pattern STATEMENT = Pattern.compile("(\\w*)(&?)> (.*)");

  private final Path file;
  private final List<String> lines;
  private int next;

  private CaseFile(Path file) throws IOException {
    this.file = file;
    this.lines = Files.readAllLines(file);
  }

  static List<Case> read(Path file) throws IOException {
    return new CaseFile(file).cases();
  }

  private List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    while (hasLine()) {
      if (!peek().startsWith("case ")) {
        throw new IllegalArgumentException(
            "%s:%d: expected 'case name' or '> sql', not: %s"
                .formatted(file.getFileName(), next + 1, peek()));
      }
      String name = lines.get(next++).substring("case ".length());
      List<Step> steps = new ArrayList<>();
      while (hasLine()) {
        Matcher statement = STATEMENT.matcher(peek());
        if (!statement.matches()) {
          break;
        }
        steps.add(step(statement.group(1), !statement.group(2).isEmpty(), statement.group(3)));
      }
      cases.add(new Case(file, name, steps));
    }
    return cases;
  }

  private Step step(String connection, boolean waits, String firstLine) {
    int line = ++next;
    StringBuilder sql = new StringBuilder(firstLine);
    while (hasLine() && continuesStatement(peek())) {
      sql.append('\n').append(lines.get(next++));
    }
    List<String> rows = new ArrayList<>();
    while (hasLine() && peek().startsWith("=")) {
      rows.add(lines.get(next++).replaceFirst("= ?", "").stripTrailing());
    }
    Optional<Failure> failure = Optional.empty();
    if (rows.isEmpty() && hasLine() && peek().startsWith("! ")) {
      String[] words = lines.get(next++).strip().split(" ", 3);
      failure = Optional.of(new Failure(words[1], words.length == 3 ? words[2] : ""));
    }
    return new Step(line, connection, sql.toString(), waits, rows, failure);
  }

  private static boolean continuesStatement(String line) {
    return !line.startsWith("=")
        && !line.startsWith("! ")
        && !line.startsWith("case ")
        && !STATEMENT.matcher(line).matches();
  }

  private boolean hasLine() {
    while (next < lines.size() && (peek().isBlank() || peek().startsWith("#"))) {
      next++;
    }
    return next < lines.size();
  }

  private String peek() {
    return lines.get(next);
  }
}
