package dev.anabranch.sqllogic.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A proxy on a loopback port. It wants a password, and joins every tunnel to one loopback port. */
final class TunnelProxy implements AutoCloseable {
  private static final String LOGIN = "ada:hush";

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<String> targets = ConcurrentHashMap.newKeySet();

  TunnelProxy(int port) throws IOException {
    start(
        () -> {
          while (!server.isClosed()) {
            Socket client = server.accept();
            start(() -> serve(client, port));
          }
        });
  }

  private interface Work {
    void run() throws IOException;
  }

  private void start(Work work) {
    threads.execute(
        () -> {
          try {
            work.run();
          } catch (IOException ignored) {
            // One end has closed.
          }
        });
  }

  String url() {
    return "http://" + LOGIN + "@127.0.0.1:" + server.getLocalPort();
  }

  /** The hosts and ports that were asked for. */
  Set<String> targets() {
    return targets;
  }

  private void serve(Socket client, int port) throws IOException {
    try (client) {
      String head = readHead(client.getInputStream());
      if (!head.contains("Basic " + Base64.getEncoder().encodeToString(LOGIN.getBytes(UTF_8)))) {
        reply(
            client,
            "407 Who\r\nProxy-Authenticate: Basic realm=\"p\"\r\nConnection: close\r\nContent-Length: 0");
        return;
      }
      targets.add(head.split(" ")[1]);
      try (Socket origin = new Socket(InetAddress.getLoopbackAddress(), port)) {
        reply(client, "200 Joined");
        start(
            () -> {
              try (client) {
                origin.getInputStream().transferTo(client.getOutputStream());
              }
            });
        client.getInputStream().transferTo(origin.getOutputStream());
      }
    }
  }

  private static String readHead(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    for (int next = 0; head.indexOf("\r\n\r\n") < 0 && (next = in.read()) >= 0; ) {
      head.append((char) next);
    }
    return head.toString();
  }

  private static void reply(Socket client, String head) throws IOException {
    client.getOutputStream().write(("HTTP/1.1 " + head + "\r\n\r\n").getBytes(UTF_8));
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdownNow();
  }
}
