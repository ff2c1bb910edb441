package dev.anabranch.jdbc.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpServiceTest {
  private static final String GET = "GET / HTTP/1.1\r\n\r\n";
  private static final String LAST_GET = "GET / HTTP/1.1\r\nConnection: close\r\n\r\n";
  private static final Duration PATIENT = Duration.ofMinutes(1);

  private final List<Socket> sockets = new ArrayList<>();
  private HttpService service;

  private void start(int queue, Duration patience, HttpService.Handler handler) throws IOException {
    service =
        new HttpService(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            handler,
            new HttpService.Limits(1, queue, patience));
  }

  @AfterEach
  void stop() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    service.close();
  }

  private static HttpService.Reply echo(HttpExchange request, HttpService.Body body)
      throws IOException {
    return body.read(4).map(bytes -> reply(200, bytes)).orElse(reply(413, new byte[0]));
  }

  private static HttpService.Reply reply(int status, byte[] body) {
    return new HttpService.Reply(status, "text/plain", body);
  }

  private static String post(String body) {
    return "POST / HTTP/1.1\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
  }

  private Socket send(String text) throws IOException {
    URI address = URI.create(service.url());
    Socket socket = new Socket(address.getHost(), address.getPort());
    sockets.add(socket);
    socket.setSoTimeout((int) PATIENT.toMillis());
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  /** All that the server sends until it closes the connection. */
  private static String rest(Socket socket) throws IOException {
    try {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    } catch (SocketException reset) {
      return "";
    }
  }

  @Test
  void oneConnectionServesManyRequestsAndOutlivesARefusedBody() throws IOException {
    start(4, PATIENT, HttpServiceTest::echo);
    String answers = rest(send(post("rook") + post("x".repeat(200_000)) + LAST_GET));
    assertThat(answers).containsSubsequence(" 200 ", "timeout=20", "rook", " 413 ", " 200 ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"GET / HT", "POST / HTTP/1.1\r\nContent-Length: 3\r\n\r\nab"})
  void aClientThatStopsSendingIsCutOff(String start) throws IOException {
    start(4, Duration.ofMillis(50), HttpServiceTest::echo);
    assertThat(rest(send(start))).isEmpty();
  }

  @Test
  void aClientThatStopsReadingGivesUpItsThread() throws Exception {
    Semaphore handled = new Semaphore(0);
    start(
        4,
        Duration.ofMillis(500),
        (request, body) -> {
          handled.release();
          return reply(200, new byte[32 << 20]);
        });
    send(GET);
    handled.acquire();
    send(GET);
    assertThat(handled.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
  }

  @Test
  void theHandlersOwnWorkIsNeverInterrupted() throws Exception {
    CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
    start(
        4,
        Duration.ofMillis(500),
        (request, body) -> {
          body.read(0);
          try {
            Thread.sleep(700);
            interrupted.complete(false);
          } catch (InterruptedException e) {
            interrupted.complete(true);
          }
          return reply(204, new byte[0]);
        });
    send(GET);
    assertThat(interrupted.get(1, TimeUnit.MINUTES)).isFalse();
  }

  @Test
  void requestsWaitForAThreadUntilTheQueueIsFull() throws Exception {
    Semaphore entered = new Semaphore(0);
    Semaphore mayLeave = new Semaphore(0);
    start(
        1,
        PATIENT,
        (request, body) -> {
          entered.release();
          mayLeave.acquireUninterruptibly();
          return reply(204, new byte[0]);
        });
    Socket running = send(LAST_GET);
    entered.acquire();
    ExecutorService readers = Executors.newFixedThreadPool(2);
    CompletionService<String> answers = new ExecutorCompletionService<>(readers);
    for (Socket waiting : List.of(send(LAST_GET), send(LAST_GET))) {
      answers.submit(() -> rest(waiting));
    }
    readers.shutdown();
    assertThat(answers.take().get()).isEmpty();
    mayLeave.release(2);
    assertThat(answers.take().get()).startsWith("HTTP/1.1 204");
    assertThat(rest(running)).startsWith("HTTP/1.1 204");
  }
}
