package dev.anabranch.storage.nessie;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.IoPool;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.client.auth.oauth2.OAuth2Exception;
import org.projectnessie.client.http.HttpClientException;
import org.projectnessie.client.http.HttpClientResponseException;
import org.projectnessie.client.rest.NessieBadResponseException;
import org.projectnessie.client.rest.NessieServiceException;
import org.projectnessie.error.BaseNessieClientServerException;
import org.projectnessie.error.NessieRuntimeException;

/**
 * Runs calls to Nessie's client, and turns their failures into errors that name the server. None
 * has a cause, since a cause's message may hold a secret.
 */
final class Requests {
  private static final int LONGEST_QUOTE = 400;

  private final NessieSettings settings;

  /**
   * A failed request.
   *
   * @param status the HTTP status; 0 if no usable answer came
   */
  private record Failure(int status, String text) {
    boolean isRefusal() {
      return status >= 400 && status < 500;
    }
  }

  Requests(NessieSettings settings) {
    this.settings = settings;
  }

  NessieApiV2 newClient() {
    return run(
        "set up the client",
        SqlState.CANNOT_CONNECT,
        SqlState.CANNOT_CONNECT,
        "Check the nessie.authentication properties.",
        settings::newClient);
  }

  <T> T connecting(Callable<T> call) {
    return run(
        "connect",
        SqlState.CANNOT_CONNECT,
        SqlState.CANNOT_CONNECT,
        "Check nessie.uri, which ends in /api/v2, and that the server is running.",
        call);
  }

  /** For a call that changes nothing at all, so that a stopped statement need not wait for it. */
  <T> T reading(String action, Callable<T> call) {
    return IoPool.cancellably(() -> withoutRefChange(action, call));
  }

  /** For a call that moves no real ref, so that its failure leaves nothing in doubt. */
  <T> T withoutRefChange(String action, Callable<T> call) {
    return run(action, SqlState.IO_ERROR, SqlState.IO_ERROR, "Nothing was changed.", call);
  }

  <T> T changingRef(String action, Callable<T> call) {
    return run(
        action,
        SqlState.IO_ERROR,
        SqlState.OUTCOME_UNKNOWN,
        "It may have happened or not. Look at SHOW BRANCHES and SHOW LOG before trying again.",
        call);
  }

  private <T> T run(
      String action, SqlState refused, SqlState unanswered, String advice, Callable<T> call) {
    // The client loads its services through the context class loader, which may not see the driver.
    Thread thread = Thread.currentThread();
    ClassLoader callers = thread.getContextClassLoader();
    thread.setContextClassLoader(Requests.class.getClassLoader());
    try {
      return call.call();
    } catch (AnabranchException e) {
      throw e;
    } catch (Exception e) {
      Failure failure = describe(e);
      String start = "Cannot %s: %s %s.".formatted(action, settings.parties(), failure.text());
      if (failure.status() == 401) {
        throw SqlState.BAD_CREDENTIALS.error(
            "%s Check the nessie.authentication properties.", start);
      }
      if (failure.status() == 403) {
        throw SqlState.NOT_PERMITTED.error("%s Ask its administrator for the right.", start);
      }
      throw failure.isRefusal() && refused != unanswered
          ? refused.error("%s Nothing was changed.", start)
          : unanswered.error("%s %s", start, advice);
    } finally {
      thread.setContextClassLoader(callers);
    }
  }

  private Failure describe(Exception failure) {
    List<Throwable> causes =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause).toList();
    if (causes.stream().anyMatch(SocketTimeoutException.class::isInstance)) {
      return new Failure(0, "did not answer in time (see " + NessieSettings.READ_TIMEOUT + ")");
    }
    return causes.stream()
        .flatMap(cause -> answerIn(cause).stream())
        .findFirst()
        .orElseGet(
            () -> {
              Throwable root = causes.get(causes.size() - 1);
              boolean network = root instanceof IOException || root instanceof HttpClientException;
              String what = network ? "cannot be reached" : "cannot be used";
              return new Failure(0, "%s (%s)".formatted(what, quote(root.toString())));
            });
  }

  /** Only Nessie's own errors are quoted: a proxy's page may hold a part of a request's headers. */
  private Optional<Failure> answerIn(Throwable cause) {
    if (cause instanceof BaseNessieClientServerException answer) {
      return Optional.of(answered(answer.getStatus(), ": " + quote("" + answer.getMessage())));
    }
    if (cause instanceof NessieRuntimeException answer) {
      return Optional.of(
          answered(
              answer.getError().getStatus(), ": " + quote("" + answer.getError().getMessage())));
    }
    if (cause instanceof NessieBadResponseException) {
      return Optional.of(new Failure(0, "gave an answer that is not Nessie's"));
    }
    if (cause instanceof NessieServiceException answer) {
      return Optional.of(answered(answer.getError().getStatus(), ""));
    }
    if (cause instanceof OAuth2Exception answer && answer.getStatus().getCode() < 500) {
      return Optional.of(new Failure(401, "granted no token: " + quote(answer.getErrorCode())));
    }
    if (cause instanceof HttpClientResponseException answer) {
      return Optional.of(answered(answer.getStatus().getCode(), ""));
    }
    return Optional.empty();
  }

  private static Failure answered(int status, String detail) {
    return new Failure(status, "answered HTTP " + status + detail);
  }

  String quote(String text) {
    String line = settings.withoutSecrets(text).lines().findFirst().orElse("");
    return line.substring(0, Math.min(line.length(), LONGEST_QUOTE)).replaceFirst("\\.$", "");
  }
}
