package dev.anabranch.sqllogic.faults;

import dev.anabranch.storage.object.ObjectStore;
import java.util.Arrays;
import java.util.Random;

/** What can become of a stored file. */
enum Damage {
  MISSING,
  EMPTY,
  TRUNCATED,
  ONE_BIT,
  ZEROED_RUN;

  void inflict(ObjectStore store, String key, Random random) {
    byte[] content = store.read(key);
    int at = random.nextInt(content.length);
    switch (this) {
      case MISSING -> store.delete(key);
      case EMPTY -> store.put(key, new byte[0]);
      case TRUNCATED -> store.put(key, Arrays.copyOf(content, at));
      case ONE_BIT -> {
        content[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        store.put(key, content);
      }
      case ZEROED_RUN -> {
        Arrays.fill(content, at, Math.min(content.length, at + 64), (byte) 0);
        store.put(key, content);
      }
    }
  }
}
