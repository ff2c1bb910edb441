package dev.anabranch.jdbc.shell;

import static java.util.stream.Collectors.joining;

import dev.anabranch.jdbc.review.CellText;
import dev.anabranch.jdbc.review.Markup;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ways to print a review. */
enum ReviewFormat implements Markup {
  TEXT {
    @Override
    public String quoted(String text) {
      return CellText.visible(text);
    }

    @Override
    public String strong(String markup) {
      return "*" + markup + "*";
    }

    @Override
    public String nothing() {
      return "NULL";
    }

    @Override
    public String heading(int level, String markup) {
      return markup + "\n" + (level == 1 ? "=" : "-").repeat(TerminalText.width(markup));
    }

    @Override
    public String table(List<String> header, List<List<String>> rows) {
      List<List<String>> lines = Stream.concat(Stream.of(header), rows.stream()).toList();
      int[] widths = new int[header.size()];
      Arrays.setAll(
          widths,
          i -> lines.stream().mapToInt(line -> TerminalText.width(line.get(i))).max().orElse(0));
      return lines.stream()
          .map(
              line ->
                  IntStream.range(0, widths.length)
                      .mapToObj(
                          i ->
                              line.get(i) + " ".repeat(widths[i] - TerminalText.width(line.get(i))))
                      .collect(joining(" | "))
                      .stripTrailing())
          .collect(joining("\n"));
    }

    @Override
    public String block(List<String> lines) {
      return lines.stream().map(CellText::visible).collect(joining("\n"));
    }
  },

  /**
   * GitHub's and GitLab's. Stored text is always code: escapes alone would not stop links, mentions
   * or emoji.
   */
  MARKDOWN {
    /** A bar would end a table's cell even inside code, so it goes between two spans. */
    @Override
    public String quoted(String text) {
      return Arrays.stream(CellText.visible(text).split("\\|", -1))
          .map(ReviewFormat::codeSpan)
          .collect(joining("\\|"));
    }

    @Override
    public String strong(String markup) {
      return "**" + markup + "**";
    }

    @Override
    public String nothing() {
      return "_null_";
    }

    @Override
    public String heading(int level, String markup) {
      return "#".repeat(level + 1) + " " + markup;
    }

    @Override
    public String table(List<String> header, List<List<String>> rows) {
      return Stream.concat(
              Stream.of(header, Collections.nCopies(header.size(), "---")), rows.stream())
          .map(line -> "| " + String.join(" | ", line) + " |")
          .collect(joining("\n"));
    }

    @Override
    public String block(List<String> lines) {
      String body = TEXT.block(lines);
      String fence = "`".repeat(Math.max(3, longestBackticks(body) + 1));
      return fence + "diff\n" + body + "\n" + fence;
    }
  };

  private static final Pattern BACKTICKS = Pattern.compile("`+");

  /** A renderer takes one space off each end, if there is one at both. */
  private static String codeSpan(String text) {
    String fence = "`".repeat(longestBackticks(text) + 1);
    String space = !text.isBlank() && (fence.length() > 1 || text.startsWith(" ")) ? " " : "";
    return text.isEmpty() ? "" : fence + space + text + space + fence;
  }

  private static int longestBackticks(String text) {
    return BACKTICKS.matcher(text).results().mapToInt(run -> run.group().length()).max().orElse(0);
  }

  /** As the user writes it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
