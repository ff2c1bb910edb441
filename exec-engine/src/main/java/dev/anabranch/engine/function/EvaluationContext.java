package dev.anabranch.engine.function;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a function may know besides its arguments. It is fixed for one statement.
 *
 * @param parameters the values of {@code ?}, each already of its parameter's type
 */
public record EvaluationContext(
    ZoneId zone,
    Instant statementTime,
    String user,
    String catalog,
    String schema,
    String branch,
    List<? extends @Nullable Object> parameters,
    Cancellation cancellation,
    SessionCalls session) {

  /** A context outside any session: UTC, now, and no parameters. */
  public static EvaluationContext standalone() {
    return standalone(ZoneOffset.UTC);
  }

  public static EvaluationContext standalone(ZoneId zone) {
    return new EvaluationContext(
        zone, Instant.now(), "", "", "", "", List.of(), new Cancellation(), SessionCalls.NONE);
  }

  public @Nullable Object parameter(int index) {
    if (index >= parameters.size()) {
      throw SqlState.MISSING_PARAMETER.error("Parameter %d has no value. Set it.", index + 1);
    }
    return parameters.get(index);
  }

  public EvaluationContext withParameters(List<? extends @Nullable Object> values) {
    return new EvaluationContext(
        zone, statementTime, user, catalog, schema, branch, values, cancellation, session);
  }
}
