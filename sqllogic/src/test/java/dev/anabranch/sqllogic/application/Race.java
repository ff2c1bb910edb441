package dev.anabranch.sqllogic.application;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Times the same work in each engine, in turns, and prints a row. */
final class Race {
  private static final int WARM_UP_TURNS = 4;
  private static final int TIMED_TURNS = 4;

  /** One piece of work, which checks its own answer. */
  interface Work<T> {
    void run(T subject) throws SQLException;
  }

  private Race() {}

  static void heading(Setup setup, String caption) {
    Markdown.heading(
        caption + ". Median ms, and the mean in brackets.",
        "Work",
        setup.titles(),
        setup.titles().stream().skip(1).map(title -> "Ratio to " + title).toList());
  }

  /** There is a subject for each engine. */
  static <T> void run(Setup setup, String title, List<T> subjects, Work<T> work)
      throws SQLException {
    List<List<Double>> times = new ArrayList<>();
    subjects.forEach(subject -> times.add(new ArrayList<>()));
    for (int turn = -WARM_UP_TURNS; turn < TIMED_TURNS; turn++) {
      for (int engine = 0; engine < subjects.size(); engine++) {
        long end = System.nanoTime() + (long) (setup.seconds() * 1e9 / TIMED_TURNS);
        do {
          double millis = time(subjects.get(engine), work);
          if (turn >= 0) {
            times.get(engine).add(millis);
          }
        } while (System.nanoTime() < end);
      }
    }
    print(title, times);
  }

  static <T> double time(T subject, Work<T> work) throws SQLException {
    long start = System.nanoTime();
    work.run(subject);
    return (System.nanoTime() - start) / 1e6;
  }

  static void print(String title, List<List<Double>> times) {
    double ours = median(times.get(0));
    Markdown.row(
        title,
        times.stream().map(Race::summary).toList(),
        times.stream().skip(1).map(theirs -> ours / median(theirs)).toList());
  }

  private static String summary(List<Double> times) {
    double mean = times.stream().mapToDouble(time -> time).average().orElseThrow();
    return Markdown.figure(median(times)) + " (" + Markdown.figure(mean) + ")";
  }

  static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }
}
