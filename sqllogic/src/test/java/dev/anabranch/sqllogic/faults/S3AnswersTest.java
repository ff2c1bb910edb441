package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.faults.MockS3.Answer;
import dev.anabranch.sqllogic.faults.MockS3.Meddler;
import dev.anabranch.storage.object.MemoryStore;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What S3 can say to a commit, through the real SDK with its own retries. */
class S3AnswersTest {
  private static final Answer EXPIRED = Answer.error(400, "ExpiredToken");
  private static final Workload WORKLOAD = Workload.TRANSACTION;

  private final MemoryStore objects = new MemoryStore();
  private final AtomicBoolean struck = new AtomicBoolean();
  private MockS3 s3;

  @BeforeEach
  void start() throws IOException {
    s3 = new MockS3(objects);
  }

  @AfterEach
  void stop() {
    s3.close();
  }

  /** Checks the warehouse against what the caller was told, and returns that. */
  private String outcomeWith(Meddler meddler) throws SQLException {
    Workload.start().restore(objects);
    try (Client client = new Client(MockS3.LOCATION, s3.properties())) {
      s3.meddle(meddler);
      SQLException failure = Sweep.attempt(WORKLOAD, client);
      s3.behave();
      Sweep.verify(WORKLOAD, objects, client, failure, "on S3");
      return failure == null ? "done" : failure.getSQLState();
    }
  }

  /** Where the record lands all the same, the next try meets a 412 of its own making. */
  @ParameterizedTest
  @CsvSource({
    "409, ConditionalRequestConflict, false",
    "409, ConditionalRequestConflict, true",
    "412, PreconditionFailed, false",
    "412, PreconditionFailed, true",
    "500, InternalError, true",
    "503, ServiceUnavailable, false",
    "503, ServiceUnavailable, true"
  })
  void oneBadAnswerToTheRecordIsHidden(int status, String code, boolean lands) throws SQLException {
    Meddler once =
        (request, proper) -> {
          if (!request.publishes() || struck.getAndSet(true)) {
            return proper.get();
          }
          if (lands) {
            assertThat(proper.get().status()).isEqualTo(200);
          }
          return Answer.error(status, code);
        };
    assertThat(outcomeWith(once)).isEqualTo("done");
    assertThat(struck).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void lostAnswerAndThenAnExpiredTokenLeaveTheOutcomeUnknown(boolean lands) throws SQLException {
    Meddler lose =
        (request, proper) -> {
          if (struck.get()) {
            return EXPIRED;
          }
          struck.set(request.publishes());
          Answer answer = !request.publishes() || lands ? proper.get() : Answer.NONE;
          return request.publishes() ? Answer.NONE : answer;
        };
    assertThat(outcomeWith(lose)).isEqualTo("40003");
  }

  @Test
  void aPoolFullOfClosedConnectionsIsHidden() throws SQLException {
    AtomicInteger closed = new AtomicInteger(5);
    Meddler hangUp =
        (request, proper) ->
            request.method().equals("PUT")
                    && request.key().startsWith("tables/")
                    && closed.getAndDecrement() > 0
                ? Answer.NONE
                : proper.get();
    assertThat(outcomeWith(hangUp)).isEqualTo("done");
  }

  @Test
  void tokenThatExpiresAtTheRecordIsNoDoubt() throws SQLException {
    assertThat(outcomeWith((request, proper) -> request.publishes() ? EXPIRED : proper.get()))
        .isEqualTo("28000");
  }

  @Test
  void notFoundFromAProxyIsNotTheEndOfTheLog() throws SQLException {
    Answer page = new Answer(404, new byte[] {'?'});
    assertThat(
            outcomeWith(
                (request, proper) -> request.key().startsWith("log/") ? page : proper.get()))
        .isEqualTo("58030");
  }

  @Test
  @Tag("servers")
  void tokenMayExpireAtAnyRequest() throws SQLException {
    for (int good = 0; ; good++) {
      AtomicInteger left = new AtomicInteger(good);
      String outcome =
          outcomeWith((request, proper) -> left.getAndDecrement() > 0 ? proper.get() : EXPIRED);
      if (outcome.equals("done")) {
        assertThat(good).isPositive();
        return;
      }
      assertThat(outcome).isEqualTo("28000");
    }
  }

  @Test
  @Tag("servers")
  void lastingThrottlingEndsInAnError() throws SQLException {
    Answer slowDown = Answer.error(503, "SlowDown");
    assertThat(
            outcomeWith(
                (request, proper) -> request.method().equals("GET") ? slowDown : proper.get()))
        .isEqualTo("58030");
  }
}
