package dev.anabranch.sqllogic.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import dev.anabranch.jdbc.AnabranchDriver;
import org.junit.jupiter.api.Test;

/** The tests of this module prove something only while the class path is this one. */
class NeighboursIT {
  private static String jarOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation().getPath();
  }

  @Test
  void thePackagedJarRunsBesideAnOldGuavaAndAnOldJackson() {
    assertThat(jarOf(AnabranchDriver.class)).endsWith("/anabranch.jar");
    assertThat(jarOf(ImmutableList.class)).endsWith("/guava-16.0.1.jar");
    assertThat(new ObjectMapper().version().toString()).startsWith("2.9.");
  }
}
