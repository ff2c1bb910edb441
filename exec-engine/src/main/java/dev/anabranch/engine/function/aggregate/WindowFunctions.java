package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Family;

/** Declares the functions that exist only over a window. The window operator computes them. */
public final class WindowFunctions {
  private WindowFunctions() {}

  public static Family family() {
    Family family = new Family("Window functions");
    declare(
        family, "row_number", "", "-> bigint", "4", "The row's number in its partition, from 1.");
    declare(family, "rank", "", "-> bigint", "4", "The row's rank, with gaps after ties.");
    declare(family, "dense_rank", "", "-> bigint", "3", "The row's rank, without gaps.");
    declare(family, "percent_rank", "", "-> double", "1.0", "(rank - 1) / (rows - 1).");
    declare(
        family,
        "cume_dist",
        "",
        "-> double",
        "1.0",
        "The fraction of rows up to this one, including its peers.");
    declare(
        family,
        "ntile",
        "2",
        "bigint -> bigint",
        "2",
        "The row's bucket, out of n buckets of about equal size.");
    declare(
        family, "lag", "x", "T, bigint?, T? -> T", "2", "The value n rows before, or the default.");
    declare(
        family,
        "lead",
        "x, 1, 0",
        "T, bigint?, T? -> T",
        "0",
        "The value n rows after, or the default.");
    declare(family, "first_value", "x", "T -> T", "1", "The value in the frame's first row.");
    declare(family, "last_value", "x", "T -> T", "7", "The value in the frame's last row.");
    declare(
        family, "nth_value", "x, 2", "T, bigint -> T", "2", "The value in the frame's nth row.");
    return family;
  }

  private static void declare(
      Family family,
      String name,
      String arguments,
      String signature,
      String lastResult,
      String doc) {
    String query = BasicAggregates.over(name + "(" + arguments + ") OVER (ORDER BY x)");
    family.window(name, doc).shows(query + " ORDER BY x DESC LIMIT 1", lastResult).takes(signature);
  }
}
