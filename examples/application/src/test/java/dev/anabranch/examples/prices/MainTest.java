package dev.anabranch.examples.prices;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  @Test
  void aDraftLastsFromOneCommandToTheNext(@TempDir Path folder) throws Exception {
    String url = "jdbc:anabranch:" + folder;
    assertEquals(List.of("pot 24.00"), Main.run(url, "add", "pot", "15", "24"));
    assertEquals(List.of("pot 24.00 -> 19.00"), Main.run(url, "propose", "spring", "pot", "19"));
    assertEquals(List.of("pot 24.00"), Main.run(url, "prices"));
    assertEquals(List.of("pot 19.00"), Main.run(url, "publish", "spring"));
  }
}
