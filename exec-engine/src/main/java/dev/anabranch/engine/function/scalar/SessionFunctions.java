package dev.anabranch.engine.function.scalar;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.SessionCalls;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.stream.Stream;

/** Functions on sequences, settings and row locks, which the connection carries out. */
public final class SessionFunctions {
  /** The planner's own: true, having noted its row for a lock. */
  public static final String CLAIM_ROW = "claim row";

  /** The planner's own: whether nobody else holds a lock on its row. */
  public static final String ROW_IS_FREE = "row is free";

  private SessionFunctions() {}

  public static Family family() {
    Family family = new Family("Sequences and settings");
    family
        .scalar("nextval", "Draws the next value of a [sequence](sequences.md).")
        .shows("nextval('s')", "1")
        .callsSession()
        .differsEachCall()
        .kernel(
            "varchar -> bigint",
            (call, context) -> (arguments, out) -> draw(arguments[0], out, context.session()));
    family
        .scalar("currval", "The value that this connection last drew from a sequence.")
        .shows("currval('s')", "1")
        .callsSession()
        .differsEachCall()
        .row("varchar -> bigint", row -> session(row).currentValue(row.string(0)));
    family
        .scalar(
            "lastval", "The value that this connection last drew from any sequence or identity.")
        .shows("lastval()", "1")
        .callsSession()
        .differsEachCall()
        .row("-> bigint", row -> session(row).currentValue(null));
    family
        .scalar("setval", "Sets a sequence's last value or, with false, its next.")
        .shows("setval('s', 41)", "41")
        .callsSession()
        .differsEachCall()
        .row(
            "varchar, bigint, boolean? -> bigint",
            row -> {
              session(row).setValue(row.string(0), row.integer(1), row.integer(2, 1) != 0);
              return row.integer(1);
            });
    family
        .scalar(
            "pg_get_serial_sequence", "The name of the sequence behind a table's column, or null.")
        .shows("pg_get_serial_sequence('orders', 'id')", "public.orders_id_seq")
        .callsSession()
        .row(
            "varchar, varchar -> varchar",
            row -> session(row).sequenceOf(row.string(0), row.string(1)));
    family
        .scalar("current_setting", "A [setting](settings.md). With true, an unknown one is null.")
        .shows("current_setting('lock_timeout')", "0")
        .callsSession()
        .row(
            "varchar, boolean? -> varchar",
            row -> session(row).setting(row.string(0), row.integer(1, 0) != 0));
    family
        .scalar("set_config", "As `SET` or, with true, as `SET LOCAL`.")
        .shows("set_config('lock_timeout', '2000', false)", "2s")
        .callsSession()
        .differsEachCall()
        .row(
            "varchar, varchar, boolean -> varchar",
            row -> session(row).set(row.string(0), row.string(1), row.integer(2) != 0));
    onRows(
        family,
        CLAIM_ROW,
        (session, request, keys, out) -> {
          session.claimRows(request, keys);
          Arrays.fill(out, 0, keys.size(), 1);
        });
    onRows(
        family,
        ROW_IS_FREE,
        (session, request, keys, out) -> {
          boolean[] free = session.areFree(request, keys);
          for (int row = 0; row < keys.size(); row++) {
            out[row] = free[row] ? 1 : 0;
          }
        });
    return family;
  }

  private static SessionCalls session(Row row) {
    return row.context().session();
  }

  /** Draws for each run of rows that name one sequence at once. */
  private static void draw(Vector names, Vector out, SessionCalls session) {
    for (int start = 0, end; start < out.size(); start = end) {
      end = start + 1;
      if (!out.isNull(start)) {
        while (end < out.size() && Ordering.compare(names, start, names, end) == 0) {
          end++;
        }
        long[] values =
            session.nextValues((String) requireNonNull(Values.get(names, start)), end - start);
        System.arraycopy(values, 0, out.longs(), start, values.length);
      }
    }
  }

  private interface RowTest {
    void apply(SessionCalls session, String request, Batch keys, long[] out);
  }

  private static void onRows(Family family, String name, RowTest test) {
    family
        .scalar(name, "")
        .seesNulls()
        .callsSession()
        .differsEachCall()
        .kernel(
            "varchar, any... -> boolean",
            (call, context) ->
                (arguments, out) -> {
                  if (out.size() > 0) {
                    Vector[] keys =
                        Stream.of(arguments).skip(1).map(Vector::flat).toArray(Vector[]::new);
                    String request = (String) requireNonNull(Values.get(arguments[0], 0));
                    test.apply(
                        context.session(), request, new Batch(keys, out.size()), out.longs());
                  }
                });
  }
}
