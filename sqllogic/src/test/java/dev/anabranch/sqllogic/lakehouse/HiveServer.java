package dev.anabranch.sqllogic.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;

/** A Hive Metastore on Derby, in a JVM of its own that ends with this one, on a loopback port. */
public final class HiveServer implements AutoCloseable {
  private static final int TRIES = 900;

  private final int port;
  private final Process process;

  /** What runs in that JVM, which has Hive's jars and this module's test classes alone. */
  public static final class Launcher {
    private Launcher() {}

    public static void main(String[] arguments) throws Exception {
      Thread watch =
          new Thread(
              () -> {
                try {
                  System.in.readAllBytes();
                } catch (IOException e) {
                  e.printStackTrace(System.err);
                }
                Runtime.getRuntime().halt(0);
              });
      watch.setDaemon(true);
      watch.start();
      Class.forName("org.apache.hadoop.hive.metastore.HiveMetaStore")
          .getMethod("main", String[].class)
          .invoke(null, (Object) arguments);
    }
  }

  /** Starts it, with its database, its warehouse and its log in an empty folder. */
  public HiveServer(Path folder) throws Exception {
    Path home = Path.of(System.getenv().getOrDefault("ANABRANCH_TOOLS", ""), "hive");
    assertThat(home.resolve("pom.xml"))
        .as("Set ANABRANCH_TOOLS, and run .ci/install.d/hive.sh")
        .exists();
    try (Stream<Path> files = Files.walk(home.resolve("database"))) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(home.relativize(file)));
      }
    }
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path classes =
        Path.of(Launcher.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path log = folder.resolve("hive.log");
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                home.resolve("jars") + "/*" + File.pathSeparator + classes,
                "-Dderby.system.durability=test",
                "-Djavax.jdo.option.ConnectionURL=jdbc:derby:database",
                "-Dmetastore.thrift.bind.host=127.0.0.1",
                "-Dmetastore.warehouse.dir=" + folder.resolve("warehouse").toUri(),
                "-Dmetastore.expression.proxy=org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
                "-Dmetastore.task.threads.always=org.apache.hadoop.hive.metastore.events.EventCleanerTask",
                "-Dmetastore.housekeeping.threads.on=false",
                Launcher.class.getName(),
                "-p",
                "" + port)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    for (int tries = 1; !listens(); tries++) {
      if (tries == TRIES || !process.isAlive()) {
        close();
        throw new IOException("The metastore did not start: " + Files.readString(log));
      }
      Thread.sleep(200);
    }
  }

  private boolean listens() {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }

  public String uri() {
    return "thrift://127.0.0.1:" + port;
  }

  public HiveMetaStoreClient client() throws Exception {
    Configuration configuration = new Configuration();
    configuration.set("metastore.thrift.uris", uri());
    return new HiveMetaStoreClient(configuration);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
