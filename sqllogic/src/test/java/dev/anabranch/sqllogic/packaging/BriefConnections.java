package dev.anabranch.sqllogic.packaging;

import java.sql.DriverManager;
import java.sql.SQLException;

/** A program whose connections end while classes are still being preloaded. It prints nothing. */
public final class BriefConnections {
  private BriefConnections() {}

  public static void main(String[] arguments) throws Exception {
    try {
      DriverManager.getConnection("jdbc:anabranch:./absent?read_only=true").close();
      throw new AssertionError("A warehouse that is not there was opened.");
    } catch (SQLException expected) {
      checkNoPreloader();
    }
    DriverManager.getConnection("jdbc:anabranch:mem:").close();
    checkNoPreloader();
  }

  private static void checkNoPreloader() {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      Checks.same(thread.getName().equals("anabranch-preloader"), false);
    }
  }
}
