package dev.anabranch.storage.attached;

import static java.util.Map.entry;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchIcebergTableException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * Turns the failures of one request into errors that name the server.
 *
 * @param changes whether the request is a change, whose outcome is unknown without a clear answer
 */
record ServerErrors(Attachment server, String action, boolean changes) {
  private static final int LONGEST_REASON = 400;

  /** The answers that say for certain that nothing was done, subclasses first. */
  private static final List<Map.Entry<Class<?>, SqlState>> REFUSALS =
      List.of(
          entry(CommitFailedException.class, SqlState.LOST_RACE),
          entry(NotAuthorizedException.class, SqlState.BAD_CREDENTIALS),
          entry(ForbiddenException.class, SqlState.NOT_PERMITTED),
          entry(AlreadyExistsException.class, SqlState.DUPLICATE_OBJECT),
          entry(NoSuchIcebergTableException.class, SqlState.WRONG_OBJECT_TYPE),
          entry(NoSuchTableException.class, SqlState.UNKNOWN_TABLE),
          entry(NoSuchNamespaceException.class, SqlState.UNKNOWN_OBJECT),
          entry(NamespaceNotEmptyException.class, SqlState.DEPENDENT_OBJECTS),
          entry(BadRequestException.class, SqlState.INVALID_STATEMENT),
          entry(ValidationException.class, SqlState.INVALID_STATEMENT),
          entry(UnsupportedOperationException.class, SqlState.NOT_SUPPORTED));

  AnabranchException of(CompletionException failed) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable cause = failed.getCause();
        cause != null && !chain.contains(cause);
        cause = cause.getCause()) {
      chain.add(cause);
    }
    Throwable failure = chain.get(0);
    boolean hasNoSecret =
        chain.stream()
            .map(Throwable::toString)
            .allMatch(text -> server.hideSecrets(text).equals(text));
    Throwable shown = hasNoSecret ? failure : null;
    for (Map.Entry<Class<?>, SqlState> refusal : REFUSALS) {
      if (refusal.getKey().isInstance(failure)) {
        return error(refusal.getValue(), reason(failure), shown);
      }
    }
    Throwable root = chain.get(chain.size() - 1);
    return chain.stream()
        .filter(
            cause ->
                cause instanceof AnabranchException
                    && !(failure instanceof CommitStateUnknownException))
        .map(AnabranchException.class::cast)
        .findFirst()
        .orElseGet(() -> unanswered(SqlState.IO_ERROR, reason(root), shown));
  }

  AnabranchException timedOut() {
    return unanswered(
        SqlState.IO_ERROR,
        "it gave no answer within %s s, the limit that %s sets"
            .formatted(server.timeout().toSeconds(), server.property("timeout")),
        null);
  }

  private AnabranchException unanswered(SqlState state, String reason, @Nullable Throwable cause) {
    return changes
        ? error(
            SqlState.OUTCOME_UNKNOWN,
            reason + ". The change may have been made all the same: look before you repeat it",
            cause)
        : error(state, reason, cause);
  }

  private AnabranchException error(SqlState state, String reason, @Nullable Throwable cause) {
    String format = "Cannot %s in %s: %s.";
    return cause == null
        ? state.error(format, action, server, reason)
        : state.error(cause, format, action, server, reason);
  }

  /** The message's first line only: Hive appends a stack trace. */
  private String reason(Throwable failure) {
    String text =
        Objects.requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    String line = server.hideSecrets(text).lines().findFirst().orElse("");
    return line.substring(0, Math.min(line.length(), LONGEST_REASON)).replaceFirst("[.\\s]+$", "");
  }
}
