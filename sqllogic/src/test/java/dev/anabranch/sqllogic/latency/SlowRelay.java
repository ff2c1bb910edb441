package dev.anabranch.sqllogic.latency;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Passes connections on to an HTTP server on loopback, and each request through a traffic. */
public final class SlowRelay implements AutoCloseable {
  /** A client awaits each answer, so a request's first line comes at the start of a read. */
  private static final Pattern REQUEST =
      Pattern.compile("(GET|HEAD|PUT|POST|DELETE) (/\\S*) HTTP/1\\.1\r\n");

  private static final int LONGEST_FIRST_LINE = 2048;

  public final Traffic traffic = new Traffic();
  private final ServerSocket listener;
  private final int serverPort;

  private interface Transfer {
    void run() throws IOException;
  }

  public SlowRelay(int serverPort) throws IOException {
    this.listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
    this.serverPort = serverPort;
  }

  /** Returns the endpoint for clients. */
  public String start() {
    inBackground(this::accept);
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  private void accept() throws IOException {
    while (!listener.isClosed()) {
      Socket client = listener.accept();
      Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      inBackground(() -> copy(client, server));
      inBackground(() -> copy(server, client));
    }
  }

  private void copy(Socket from, Socket to) throws IOException {
    try (from;
        to) {
      InputStream in = from.getInputStream();
      byte[] buffer = new byte[1 << 16];
      for (int length = in.read(buffer); length > 0; length = in.read(buffer)) {
        Matcher request =
            REQUEST.matcher(
                new String(buffer, 0, Math.min(length, LONGEST_FIRST_LINE), ISO_8859_1));
        if (request.lookingAt()) {
          String target = request.group(2);
          traffic.pass(target.contains("list-type=") ? "LIST" : request.group(1), target);
        }
        to.getOutputStream().write(buffer, 0, length);
      }
    }
  }

  private static void inBackground(Transfer transfer) {
    Thread thread =
        new Thread(
            () -> {
              try {
                transfer.run();
              } catch (IOException expected) {
                // One end has hung up, and the other now sees that too.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
