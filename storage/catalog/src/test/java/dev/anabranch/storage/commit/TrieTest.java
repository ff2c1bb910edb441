package dev.anabranch.storage.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.MemoryStore;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class TrieTest {
  private final HashedObjects objects =
      NumberedLog.open(new MemoryStore(), "", "", IoPool.NONE).objects();
  private final TrieStore<String> store = TrieStore.ofText(objects);

  @Test
  void behavesAsAMapWhoseHashFollowsItsContent() {
    Random random = new Random(7);
    Map<String, String> model = new TreeMap<>();
    Trie<String> trie = store.empty();
    for (int round = 0; round < 30; round++) {
      Map<String, String> before = new TreeMap<>(model);
      Trie<String> old = trie;
      for (int edit = 0; edit < 300; edit++) {
        int number = random.nextInt(round < 15 ? 1500 : 40);
        String key = (number % 10 == 0 ? "#" : "") + number;
        boolean removes = random.nextInt(10) < (round < 15 ? 2 : 9) && !model.isEmpty();
        String chosen = removes && round >= 15 ? model.keySet().iterator().next() : key;
        String value = removes ? null : "v" + random.nextInt(3);
        trie = trie.with(chosen, value);
        model.compute(chosen, (same, unused) -> value);
      }
      trie = TrieStore.ofText(objects).at(save(trie));
      assertThat(trie.toMap()).isEqualTo(model);
      assertThat(trie.separateEntries().keySet())
          .containsExactlyElementsOf(
              model.keySet().stream().filter(k -> k.startsWith("#")).toList());
      assertThat(save(trie)).isEqualTo(save(build(model)));
      for (Trie.Difference<String> difference : old.diff(trie)) {
        assertThat(difference.before())
            .isEqualTo(before.get(difference.key()))
            .isNotEqualTo(difference.after());
        before.compute(difference.key(), (same, unused) -> difference.after());
      }
      assertThat(before).isEqualTo(model);
    }
  }

  private Hash save(Trie<String> trie) {
    ObjectBatch batch = new ObjectBatch();
    Hash root = trie.save(batch);
    objects.writeLoose(batch.objects());
    return root;
  }

  private Trie<String> build(Map<String, String> entries) {
    Trie<String> trie = store.empty();
    for (Map.Entry<String, String> entry : entries.entrySet()) {
      trie = trie.with(entry.getKey(), entry.getValue());
    }
    return trie;
  }
}
