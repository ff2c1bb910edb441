package dev.anabranch.sqllogic.packaging;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * A program that loads a jar as desktop clients do: in a class loader of its own, which is not the
 * thread's, and past {@code DriverManager}. It prints nothing unless something is wrong.
 */
public final class SqlClient {
  private SqlClient() {}

  /** Takes the jar, and then the URLs of empty warehouses. */
  public static void main(String[] arguments) throws Exception {
    JvmState before = JvmState.now();
    URL[] jar = {Path.of(arguments[0]).toUri().toURL()};
    URLClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader());
    Driver driver =
        loader
            .loadClass("dev.anabranch.jdbc.AnabranchDriver")
            .asSubclass(Driver.class)
            .getConstructor()
            .newInstance();
    Properties blankLogin = new Properties();
    blankLogin.setProperty("user", "");
    blankLogin.setProperty("password", "");
    for (String url : List.of(arguments).subList(1, arguments.length)) {
      Checks.same(driver.acceptsURL(url), true);
      Checks.same(driver.getPropertyInfo(url, blankLogin)[0].name, "branch");
      try (Connection navigator = driver.connect(url, blankLogin);
          Connection editor = driver.connect(url, blankLogin)) {
        BranchingStory.tell(editor);
        new DbeaverReplay(navigator, editor).run();
      }
    }
    before.checkUnchanged();
    // Hadoop's client registers a shutdown hook, which loads classes as the JVM ends.
    if (Stream.of(arguments).noneMatch(url -> url.contains(":hdfs:"))) {
      loader.close();
    }
  }
}
