package dev.anabranch.sqllogic.packaging;

import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;

/** A program with a jar on its class path. It prints nothing unless something is wrong. */
public final class Application {
  private Application() {}

  /** Takes the URLs of empty warehouses. */
  public static void main(String[] urls) throws Exception {
    JvmState before = JvmState.now();
    for (String url : urls) {
      try (Connection connection = DriverManager.getConnection(url)) {
        BranchingStory.tell(connection);
      }
    }
    Checks.same(
        DriverManager.drivers().map(driver -> driver.getClass().getName()).toList(),
        List.of("dev.anabranch.jdbc.AnabranchDriver"));
    before.checkUnchanged();
  }
}
