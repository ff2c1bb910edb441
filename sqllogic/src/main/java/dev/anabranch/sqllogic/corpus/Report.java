package dev.anabranch.sqllogic.corpus;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Counts what ran and keeps what failed. Safe for many threads. */
final class Report {
  private final List<Failure> failures = new ArrayList<>();
  private long queries;
  private long statements;

  synchronized void countQuery() {
    queries++;
  }

  synchronized void countStatement() {
    statements++;
  }

  synchronized void add(Failure failure) {
    failures.add(failure);
  }

  /** Takes in a report that is finished. */
  synchronized void add(Report other) {
    failures.addAll(other.failures);
    queries += other.queries;
    statements += other.statements;
  }

  synchronized long queries() {
    return queries;
  }

  synchronized List<Failure> unexplained() {
    return failures.stream().filter(failure -> KnownDifference.explain(failure).isEmpty()).toList();
  }

  synchronized String text(int examples) {
    StringBuilder text = new StringBuilder();
    Map<String, List<Failure>> byCause = failures.stream().collect(groupingBy(Report::cause));
    byCause.entrySet().stream()
        .sorted(Comparator.comparing(entry -> -entry.getValue().size()))
        .forEach(entry -> describe(entry.getKey(), entry.getValue(), examples, text));
    long failed = failures.stream().filter(Failure::isQuery).count();
    return text
        + String.format(
            Locale.ROOT,
            "%,d of %,d queries passed (%.4f%%); %,d of %,d statements failed; %,d failures unexplained%n",
            queries - failed,
            queries,
            100.0 * (queries - failed) / queries,
            failures.size() - failed,
            statements,
            unexplained().size());
  }

  private static String cause(Failure failure) {
    return KnownDifference.explain(failure)
        .orElseGet(
            () -> "UNEXPLAINED " + failure.outcome().replaceAll("'[^']*'|(?<!^)\\b\\d+\\b", "_"));
  }

  private static void describe(
      String cause, List<Failure> failures, int examples, StringBuilder text) {
    long queries = failures.stream().filter(Failure::isQuery).count();
    text.append(
        String.format(
            Locale.ROOT,
            "%,d queries, %,d statements: %s%n",
            queries,
            failures.size() - queries,
            cause));
    failures.stream()
        .sorted(Comparator.comparing(failure -> failure.sql().length()))
        .limit(examples)
        .forEach(
            failure -> text.append(String.format("    %s: %s%n", failure.file(), failure.sql())));
  }
}
