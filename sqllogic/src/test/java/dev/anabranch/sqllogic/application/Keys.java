package dev.anabranch.sqllogic.application;

import java.util.SplittableRandom;
import java.util.UUID;

/** The primary key of the row with a given number. */
enum Keys {
  RISING("BIGINT", "a rising key"),
  RANDOM("VARCHAR", "a random text key");

  final String type;
  final String title;

  Keys(String type, String title) {
    this.type = type;
    this.title = title;
  }

  Object of(long row) {
    if (this == RISING) {
      return row;
    }
    SplittableRandom random = new SplittableRandom(row);
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }
}
