package dev.anabranch.database.session;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.statement.PlanCache;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A database's parsed statements with their plans, by text, for all its connections. Behind a pool,
 * an application prepares the same few texts again and again.
 *
 * <p>Connections with other credentials or restrictions have another database, and so another
 * cache. A plan holds no rows, and each run checks it against its own transaction.
 */
final class StatementCache {
  private static final int MOST_TEXTS = 2000;

  /** Longer texts are scripts and literal rows, which seldom come twice. */
  private static final int LONGEST_TEXT = 16_384;

  private static final int PARSED_BYTES_PER_CHARACTER = 64;

  /**
   * What a text's meaning depends on, besides the catalog.
   *
   * @param settings as {@link #settingsOf} spells them
   */
  record Key(String settings, String schema, String sql) {
    // Written out, since a record's own methods are slow until they are compiled.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key
          && sql.equals(key.sql)
          && schema.equals(key.schema)
          && settings.equals(key.settings);
    }

    @Override
    public int hashCode() {
      return 31 * (31 * sql.hashCode() + schema.hashCode()) + settings.hashCode();
    }
  }

  /** The statements of one text. */
  final class Script {
    private final Key key;
    private final List<SharedStatement> statements;
    private final boolean kept;
    private long planBytes;
    private int plans;

    private Script(Key key) {
      this.key = key;
      this.statements = Parser.script(key.sql()).stream().map(SharedStatement::new).toList();
      this.kept =
          key.sql().length() <= LONGEST_TEXT
              && statements.stream().allMatch(SharedStatement::isWorthKeeping);
    }

    List<SharedStatement> statements() {
      return statements;
    }

    /** Counts a new plan of about this size, which may have replaced an older one. */
    synchronized void addPlan(long bytes) {
      if (bytes > planBytes || plans < PlanCache.MOST_PLANS * statements.size()) {
        planBytes = Math.max(planBytes, bytes);
        plans++;
        keep();
      }
    }

    private synchronized void keep() {
      if (kept) {
        scripts.put(
            key,
            this,
            (long) PARSED_BYTES_PER_CHARACTER * key.sql().length() * (1 + plans)
                + plans * planBytes);
      }
    }
  }

  private final HeapCache<Key, Script> scripts = new HeapCache<>("plans", MOST_TEXTS);

  /** The settings that binding or planning may read. None of them is a secret. */
  static String settingsOf(Settings settings) {
    return Stream.of(
            Property.CATALOG,
            Property.USER,
            Property.TIME_ZONE,
            Property.THREADS,
            Property.MEMORY_LIMIT,
            Property.DEBUG_OPTIMIZER,
            Property.DEBUG_PRUNING,
            Property.DEBUG_SPILL,
            Property.DEBUG_BATCH_ROWS)
        .map(property -> Names.quote(settings.text(property)))
        .collect(Collectors.joining(","));
  }

  Script get(Key key) {
    Script script = key.sql().length() <= LONGEST_TEXT ? scripts.find(key) : null;
    if (script == null) {
      script = new Script(key);
      script.keep();
    }
    return script;
  }
}
