package dev.anabranch.sqllogic.frameworks.jdbc;

import java.time.Instant;
import java.util.List;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.relational.core.mapping.Table;

@Table
record Recipe(
    @Id Long id,
    @Version Integer version,
    String name,
    Instant written,
    List<String> tags,
    List<Long> minutes,
    List<Step> steps) {
  record Step(String instruction) {}

  static Recipe named(String name) {
    return new Recipe(
        null,
        null,
        name,
        Instant.EPOCH,
        List.of("hot"),
        List.of(1L, 4L),
        List.of(new Step("boil"), new Step("pour")));
  }
}
