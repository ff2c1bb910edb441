package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Kernels;
import dev.anabranch.engine.function.Row;
import dev.anabranch.storage.config.Product;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Functions that choose among their arguments, and those that describe the session. */
public final class ConditionalFunctions {
  /** The planner's own: fails, for a value that breaks a domain's rule. */
  public static final String OUTSIDE_DOMAIN = "outside domain";

  private ConditionalFunctions() {}

  public static Family family() {
    Family family = new Family("Conditional and session functions");
    family
        .scalar("nullif", "Null if the two are equal; otherwise the first.")
        .shows("nullif(1, 1)", "NULL")
        .seesNulls()
        .neverFails()
        .batch("T, T -> T", ConditionalFunctions::nullIf);
    family
        .scalar("greatest", "The greatest argument that is not null.")
        .shows("greatest(1, NULL, 3)", "3")
        .seesNulls()
        .neverFails()
        .batch("T... -> T", (arguments, out) -> best(arguments, 1, out));
    family
        .scalar("least", "The least argument that is not null.")
        .shows("least('b', 'a')", "a")
        .seesNulls()
        .neverFails()
        .batch("T... -> T", (arguments, out) -> best(arguments, -1, out));
    family
        .scalar("num_nulls", "How many arguments are null.")
        .shows("num_nulls(1, NULL, 3)", "1")
        .seesNulls()
        .neverFails()
        .row("any... -> int", ConditionalFunctions::nulls);
    family
        .scalar("num_nonnulls", "How many arguments are not null.")
        .shows("num_nonnulls(1, NULL, 3)", "2")
        .seesNulls()
        .neverFails()
        .row("any... -> int", row -> row.count() - nulls(row));
    family
        .scalar("typeof,pg_typeof", "The argument's type.")
        .shows("typeof(1.50)", "DECIMAL(3,2)")
        .seesNulls()
        .neverFails()
        .row("any -> varchar", row -> row.type(0).toString());
    context(
        family,
        "current_user,session_user",
        "The author of this connection's commits.",
        EvaluationContext::user);
    context(
        family,
        "current_catalog,current_database",
        "The catalog's name.",
        EvaluationContext::catalog);
    context(
        family, "current_schema", "The schema of unqualified names.", EvaluationContext::schema);
    context(
        family, "current_branch", "The ref that the connection is on.", EvaluationContext::branch);
    context(
        family,
        "current_timezone",
        "The connection's time zone.",
        context -> context.zone().getId());
    context(
        family,
        "version",
        "The product's name and version.",
        context -> Product.NAME + " " + Product.VERSION);
    family
        .scalar(OUTSIDE_DOMAIN, "")
        .seesNulls()
        .row(
            "T, varchar, varchar -> T",
            row -> {
              throw (row.isNull(0) ? SqlState.NULL_VIOLATION : SqlState.CHECK_VIOLATION)
                  .error(
                      "%s breaks the rule '%s' of the domain %s.",
                      Failures.shorten(String.valueOf(row.text(0))), row.string(2), row.string(1));
            });
    return family;
  }

  private static void context(
      Family family, String names, String doc, Function<EvaluationContext, String> value) {
    family
        .scalar(names, doc)
        .shows(example(names), "false")
        .neverFails()
        .differsEachStatement()
        .row("-> varchar", row -> value.apply(row.context()));
  }

  /** Those that standard SQL defines are keywords, and take no parentheses. */
  private static String example(String names) {
    String name = names.split(",", -1)[0];
    return name + (name.matches(".*(user|catalog|schema)") ? "" : "()") + " IS NULL";
  }

  private static int nulls(Row row) {
    return (int) IntStream.range(0, row.count()).filter(row::isNull).count();
  }

  private static void nullIf(Vector[] arguments, Vector out) {
    Kernels.copy(arguments, out);
    for (int row = 0; row < out.size(); row++) {
      if (!out.isNull(row)
          && !arguments[1].isNull(row)
          && Ordering.compare(out, row, arguments[1], row) == 0) {
        out.setNull(row);
      }
    }
  }

  private static void best(Vector[] arguments, int sign, Vector out) {
    int[] one = new int[1];
    for (int row = 0; row < out.size(); row++) {
      Vector best = arguments[0];
      for (Vector argument : arguments) {
        if (best.isNull(row)
            || (!argument.isNull(row) && sign * Ordering.compare(argument, row, best, row) > 0)) {
          best = argument;
        }
      }
      one[0] = row;
      Vectors.copy(best.flat(), one, 1, out, row);
    }
  }
}
